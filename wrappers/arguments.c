#include "wrappers/arguments.h"

#include "wrappers/log.h"
#include "wrappers/memory.h"
#include "wrappers/process.h"

#include <assert.h>
#include <ctype.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 64, FIRST_LONG_CODE = 256, OPERAND_CODE = 1 };

typedef struct {
    const oc_option *options[MAX_OPTIONS];
    struct option long_options[MAX_OPTIONS + 1];
    char letters[2 * MAX_OPTIONS + 3];
    unsigned count;
} option_index;

static void add_table(option_index *index, const oc_option *table) {
    for (const oc_option *option = table; option && option->name; option++) {
        assert(index->count < MAX_OPTIONS);
        const int code = option->letter ? option->letter : FIRST_LONG_CODE + (int)index->count;
        index->long_options[index->count] = (struct option){
            option->name, option->flag ? no_argument : required_argument, NULL, code};
        index->options[index->count++] = option;
        if (option->letter)
            snprintf(strchr(index->letters, 0), 3, "%c%s", option->letter, option->flag ? "" : ":");
    }
}

static const oc_option *find(const option_index *index, int code) {
    for (unsigned place = 0; place < index->count; place++)
        if (index->long_options[place].val == code)
            return index->options[place];
    return NULL;
}

static void print_help(const oc_command *command, const option_index *index) {
    printf("%s\n\nOptions:\n", command->usage);
    for (unsigned place = 0; place < index->count; place++) {
        const oc_option *option = index->options[place];
        if (!option->help)
            continue;
        char spelling[80];
        snprintf(spelling, sizeof spelling, "--%s %s", option->name,
                 option->flag ? "" : option->value_name);
        if (option->letter)
            printf("  -%c, %-30s %s\n", option->letter, spelling, option->help);
        else
            printf("      %-30s %s\n", spelling, option->help);
    }
}

static void print_version(void) {
    printf("Orbitcomb %s\n", OC_VERSION);
}

oc_status oc_parse_number(const char *name, const char *text, double least, double most,
                          double *value) {
    char *end;
    *value = strtod(text, &end);
    if (end == text || *end || !(*value >= least && *value <= most))
        return OC_FAIL(OC_ERROR_VALUE, "--%s takes a number from %.10g to %.10g, not \"%s\"", name,
                       least, most, text);
    return OC_OK;
}

static oc_status append(oc_text_list *list, const char *text, int capacity) {
    if (!list->items)
        OC_NEW(list->items, (size_t)capacity);
    list->items[list->count++] = text;
    return OC_OK;
}

static oc_status store_number(const oc_option *option, const char *text) {
    double value;
    OC_TRY(oc_parse_number(option->name, text, option->least, option->most, &value));
    if (option->count && value != trunc(value))
        return OC_FAIL(OC_ERROR_VALUE, "--%s takes a whole number, not \"%s\"", option->name, text);
    if (option->count)
        *option->count = (uint32_t)value;
    else if (option->single)
        *option->single = (float)value;
    else
        *option->real = value;
    return OC_OK;
}

static oc_status store_choice(const oc_option *option, const char *text) {
    char names[256] = "";
    for (uint32_t place = 0; option->choices[place]; place++) {
        if (strcmp(text, option->choices[place]) == 0) {
            *option->count = place;
            return OC_OK;
        }
        const char *joint = place == 0 ? "" : option->choices[place + 1] ? ", " : " or ";
        snprintf(strchr(names, 0), sizeof names - strlen(names), "%s%s", joint,
                 option->choices[place]);
    }
    return OC_FAIL(OC_ERROR_VALUE, "--%s takes %s, not \"%s\"", option->name, names, text);
}

static oc_status needs_value(const oc_option *option) {
    if (option->letter)
        return OC_FAIL(OC_ERROR_VALUE, "-%c (--%s) needs a value", option->letter, option->name);
    return OC_FAIL(OC_ERROR_VALUE, "--%s needs a value", option->name);
}

static oc_status store(const oc_option *option, int argc, char **argv) {
    if (option->is_given)
        *option->is_given = true;
    if (option->flag) {
        *option->flag = true;
        return OC_OK;
    }
    const bool took_next_option = optarg == argv[optind - 1] && optarg[0] == '-' &&
                                  (optarg[1] == '-' || isalpha((unsigned char)optarg[1]));
    if (took_next_option || !*optarg)
        return needs_value(option);
    if (option->list)
        return append(option->list, optarg, argc);
    if (option->choices)
        return store_choice(option, optarg);
    if (!option->text)
        return store_number(option, optarg);
    *option->text = optarg;
    return OC_OK;
}

static oc_status store_operand(const oc_command *command, const char *text, int argc) {
    if (!command->operands)
        return OC_FAIL(OC_ERROR_VALUE, "\"%s\" belongs to no option; see --help", text);
    return append(command->operands, text, argc);
}

static void use_hyphens(char *word) {
    if (strncmp(word, "--", 2) == 0)
        for (; *word && *word != '='; word++)
            if (*word == '_')
                *word = '-';
}

oc_status oc_parse_arguments(const oc_command *command, int argc, char **argv, bool *answered) {
    oc_use_plain_locale(); /* every program starts here */
    bool help = false, version = false;
    const oc_option common[] = {
        {'h', "help", .help = "print this text", .flag = &help},
        {'v', "version", .help = "print the version", .flag = &version},
        {0},
    };
    option_index index = {.letters = "-:"};
    for (size_t table = 0; table < OC_COUNT_OF(command->tables); table++)
        add_table(&index, command->tables[table]);
    add_table(&index, common);

    *answered = false;
    optind = 0; /* restarts getopt */
    for (int next = 1; next < argc; next = optind) {
        use_hyphens(argv[next]);
        const int code = getopt_long(argc, argv, index.letters, index.long_options, NULL);
        if (code == -1)
            break;
        const oc_option *option = find(&index, code == ':' ? optopt : code);
        if (code == OPERAND_CODE)
            OC_TRY(store_operand(command, optarg, argc));
        else if (!option)
            return OC_FAIL(OC_ERROR_VALUE, "unknown option in \"%s\"; see --help", argv[next]);
        else
            OC_TRY(code == ':' ? needs_value(option) : store(option, argc, argv));
    }
    for (int rest = optind; rest > 0 && rest < argc; rest++) /* after `--` */
        OC_TRY(store_operand(command, argv[rest], argc));

    if (help)
        print_help(command, &index);
    else if (version)
        print_version();
    *answered = help || version;
    return OC_OK;
}

int oc_run_subcommand(const char *program, const oc_subcommand *subcommands, unsigned count,
                      int argc, char **argv) {
    const char *word = argc > 1 ? argv[1] : "";
    for (unsigned place = 0; place < count; place++)
        if (strcmp(word, subcommands[place].name) == 0)
            return oc_log_exit(subcommands[place].run(argc - 1, argv + 1));
    if (strcmp(word, "--version") == 0 || strcmp(word, "-v") == 0) {
        print_version();
        return OC_OK;
    }
    const bool asked = strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
    if (!asked && *word)
        oc_log(OC_LOG_ERROR, "unknown command \"%s\"", word);
    FILE *stream = asked ? stdout : stderr;
    fprintf(stream, "Usage: %s COMMAND [options]; each command takes --help\n\n", program);
    for (unsigned place = 0; place < count; place++)
        fprintf(stream, "  %-12s %s\n", subcommands[place].name, subcommands[place].summary);
    return asked ? OC_OK : OC_ERROR_VALUE;
}
