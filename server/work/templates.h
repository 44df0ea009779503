/* A job's input and output templates, from the patterns that are installed in the project. */
#ifndef OC_TEMPLATES_H
#define OC_TEMPLATES_H

#include "server/record.h"

/* `kind` is "in" or "out". `name` is the template's path from the project's root, and follows from
 * its content, so that editing a pattern leaves the jobs under way alone. */
oc_status oc_make_template(const char *project, const char *kind, const oc_record *record,
                           bool writes, oc_path *name);

#endif
