#include "followup/origin.h"

#include "demod/job/job_outputs.h"
#include "demod/outputs/finished_file.h"
#include "demod/outputs/result.h"
#include "wrappers/log.h"
#include "wrappers/memory.h"
#include "wrappers/paths.h"

#include <stdlib.h>

static void take_text(const char *line, const char *key, char *text) {
    const char *value = oc_header_value(line, key);
    if (value) {
        snprintf(text, OC_HEADER_VALUE_BYTES, "%s", value);
        oc_make_printable(text);
    }
}

static oc_status take_header_line(const char *line, void *context) {
    oc_result_header *header = context;
    take_text(line, "Options", header->options);
    take_text(line, "Input", header->input);
    take_text(line, "Bank", header->bank);
    take_text(line, "Zap list", header->zaplist);
    const char *hash = oc_header_value(line, "Search");
    if (hash)
        header->search_hash = strtoull(hash, NULL, 16);
    const char *templates = oc_header_value(line, "Templates");
    if (templates && (sscanf(templates, "%9u from %9u of %9u", &header->template_count,
                             &header->first_template_id, &header->bank_count) != 3 ||
                      header->template_count == 0 ||
                      header->first_template_id + header->template_count > header->bank_count))
        return OC_FAIL(OC_ERROR_VALUE, "the templates are no part of a bank");
    return OC_OK;
}

static oc_status read_header(oc_origin *origin) {
    const oc_status status = oc_read_finished_file(origin->result_path, OC_RESULT_LIMIT_BYTES,
                                                   take_header_line, &origin->header);
    if (status == OC_ERROR_FILE_KIND) /* most likely the time series */
        return OC_FAIL(status,
                       "%s: it is not plain text, so it is no result; name the file that orbitcomb "
                       "wrote with -o",
                       origin->result_path);
    return status;
}

/* The name may be from the result's folder or from this one, or the files may have moved together.
 */
static const char *find_file(const char *result_path, const char *name, char *path) {
    const int folder_bytes = (int)(oc_base_name(result_path) - result_path);
    const struct {
        int folder_bytes;
        const char *name;
    } tries[] = {
        {*name == '/' ? 0 : folder_bytes, name}, {0, name}, {folder_bytes, oc_base_name(name)}};
    for (size_t place = 0; place < OC_COUNT_OF(tries); place++) {
        snprintf(path, OC_FOUND_PATH_BYTES, "%.*s%s", tries[place].folder_bytes, result_path,
                 tries[place].name);
        if (oc_file_exists(path))
            return path;
    }
    return NULL;
}

static oc_status find_files(oc_origin *origin) {
    oc_job_request *request = &origin->request;
    const oc_result_header *header = &origin->header;
    const char *result_path = origin->result_path;
    if (request->bank_path)
        request->binaries = (oc_bank_request){0};
    else if (strcmp(header->bank, "none") != 0)
        request->bank_path = find_file(result_path, header->bank, origin->found_paths[0]);
    if (!request->zaplist_path)
        request->zaplist_path = find_file(result_path, header->zaplist, origin->found_paths[1]);
    if (request->inputs.count > 1)
        return OC_FAIL(OC_ERROR_FILE_KIND, "a result has one input, but -i names %u",
                       request->inputs.count);
    if (request->inputs.count == 1)
        return OC_OK;
    if (!*header->input)
        return OC_FAIL(OC_ERROR_FILE_KIND,
                       "%s: it does not name its input; add the search's -i, -t, -l and options",
                       result_path);
    const char *input_path = find_file(result_path, header->input, origin->found_paths[2]);
    if (!input_path)
        return OC_FAIL(OC_ERROR_IO, "%s: its input %s is not found; name it with -i", result_path,
                       header->input);
    OC_NEW(request->inputs.items, 1);
    request->inputs.items[request->inputs.count++] = input_path;
    return OC_OK;
}

static oc_status parse(oc_command command, int argc, char **argv, oc_origin *origin,
                       bool *answered) {
    oc_job_request_free(&origin->request);
    oc_job_options search = oc_job_request_options(&origin->request);
    oc_option *kept = search.options;
    for (const oc_option *option = search.options; option->name; option++) {
        *kept = *option;
        if (option->letter == 'i')
            kept->help = "the workunit, .dat or .tim that was searched";
        kept += option->letter != 'o' && option->letter != 'c';
    }
    *kept = (oc_option){0};
    oc_text_list results = {0};
    command.tables[1] = search.options;
    command.operands = &results;
    const oc_status status = oc_parse_arguments(&command, argc, argv, answered);
    origin->result_path = results.count == 1 ? results.items[0] : "";
    free(results.items);
    if (status == OC_OK && !*answered && results.count != 1)
        return OC_FAIL(OC_ERROR_FILE_KIND,
                       "name one result, as a word of its own and not after -i; see --help");
    return status;
}

/* A result may come from a stranger, and so gets no say in files or this command's own options. */
static oc_status check_header_words(int count, char **words, oc_origin *origin) {
    bool answered;
    OC_TRY(parse((oc_command){""}, count, words, origin, &answered));
    const oc_job_request *request = &origin->request;
    if (answered || request->inputs.count > 0 || request->witness_paths.count > 0 ||
        request->bank_path || request->zaplist_path)
        return OC_FAIL(OC_ERROR_VALUE, "it asks for help, or names a file");
    if (strcmp(words[count - 1], "--") == 0) /* the user's options would become operands */
        return OC_FAIL(OC_ERROR_VALUE, "it ends with --");
    return OC_OK;
}

/* The header's options come first, so that the user's override them. */
static oc_status parse_with_header(oc_command command, int argc, char **argv, char **words,
                                   oc_origin *origin) {
    const char *result_path = origin->result_path;
    int count = 0;
    words[count++] = argv[0];
    words[count++] = (char[]){"RESULT"};
    char unnamed_method[] = "--method=brp4"; /* a header names only the other one */
    if (*origin->header.options)
        words[count++] = unnamed_method;
    char *rest = memcpy(origin->option_words, origin->header.options, OC_HEADER_VALUE_BYTES);
    for (char *word; (word = strtok_r(rest, " ", &rest));)
        words[count++] = word;
    const oc_status status = check_header_words(count, words, origin);
    if (status == OC_ERROR_MEMORY)
        return status;
    if (status != OC_OK)
        return OC_FAIL(OC_ERROR_VALUE, "%s: its Options line is not a search's: %s", result_path,
                       oc_error_message());
    bool answered;
    words[1] = argv[0];
    memcpy(words + count, argv + 1, (size_t)(argc - 1) * sizeof *words);
    return parse(command, count + argc - 2, words + 1, origin, &answered);
}

oc_status oc_origin_parse(const char *usage, const oc_option *own_options, int argc, char **argv,
                          oc_origin *origin, bool *answered) {
    *origin = (oc_origin){0};
    const oc_command command = {usage, {own_options}};
    OC_TRY(parse(command, argc, argv, origin, answered));
    if (*answered)
        return OC_OK;
    OC_TRY(read_header(origin));
    char **words;
    OC_NEW(words, (size_t)argc + OC_HEADER_VALUE_BYTES);
    const oc_status status = parse_with_header(command, argc, argv, words, origin);
    free(words);
    return status == OC_OK ? find_files(origin) : status;
}

void oc_origin_free(oc_origin *origin) {
    oc_job_request_free(&origin->request);
}

oc_status oc_origin_check_output(const oc_origin *origin, const char *path) {
    if (oc_same_file(path, origin->result_path))
        return OC_FAIL(OC_ERROR_FILE_KIND, "%s: it is the result, and would be overwritten", path);
    oc_job_request request = origin->request;
    request.outputs = (oc_text_list){&path, 1};
    return oc_job_check_outputs(&request);
}
