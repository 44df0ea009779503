/* Command lines from a table, over getopt_long. In long names `-` and `_` are alike. */
#ifndef OC_ARGUMENTS_H
#define OC_ARGUMENTS_H

#include "wrappers/status.h"

#include <stdbool.h>
#include <stdint.h>

/* Release `items` with free(); the texts themselves are the command line's. */
typedef struct {
    const char **items;
    uint32_t count;
} oc_text_list;

/* Exactly one target is set. A table ends with an entry that has no name. */
typedef struct {
    char letter; /* or 0 */
    const char *name, *value_name;
    const char *help; /* NULL hides another spelling of an option */
    bool *flag;
    const char **text;
    oc_text_list *list; /* the option may repeat */
    uint32_t *count;
    double *real;
    float *single;
    double least, most;         /* for numbers */
    const char *const *choices; /* names that end with NULL; `count` gets the named one's place */
    bool *is_given;             /* set, unless NULL, when the option appears */
} oc_option;

typedef struct {
    const char *usage;          /* printed by --help above the options */
    const oc_option *tables[4]; /* any may be NULL */
    oc_text_list *operands;     /* NULL if the command takes none */
} oc_command;

/* Also answers -h, --help, -v and --version, after which `*answered` is true. */
oc_status oc_parse_arguments(const oc_command *command, int argc, char **argv, bool *answered);

/* Reads one number, and all of `text`. `name` is the option's long name. */
oc_status oc_parse_number(const char *name, const char *text, double least, double most,
                          double *value);

/* Runs the subcommand that argv[1] names, or prints the list. Returns the exit code. */
typedef struct {
    const char *name, *summary;
    oc_status (*run)(int argc, char **argv);
} oc_subcommand;
int oc_run_subcommand(const char *program, const oc_subcommand *subcommands, unsigned count,
                      int argc, char **argv);

#endif
