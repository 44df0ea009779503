#include "formats/results/merge.h"

#include "demod/candidates/ties.h"
#include "formats/results/result.h"
#include "formats/results/result_reader.h"
#include "wrappers/os/clock.h"
#include "wrappers/os/files.h"
#include "wrappers/os/memory.h"

#include <inttypes.h>
#include <stdlib.h>

static oc_status read_parts(oc_text_list paths, const char *output_path, oc_result_file *files) {
    for (uint32_t index = 0; index < paths.count; index++) {
        const char *path = paths.items[index];
        if (oc_same_file(path, output_path))
            return OC_FAIL(OC_ERROR_FILE_KIND, "%s: it is an input, and would be overwritten",
                           path);
        OC_TRY(oc_result_read_with_peaks(path, &files[index]));
        const oc_part *part = &files[index].part, *first = &files[0].part;
        if (part->template_count == 0)
            return OC_FAIL(OC_ERROR_FILE_KIND,
                           "%s: it is no part; parts are searched with --no-of-templates", path);
        if (!oc_same_search(part, first))
            return OC_FAIL(OC_ERROR_VALUE, "%s: its inputs or options are not those of %s", path,
                           files[0].path);
    }
    return OC_OK;
}

static int by_first_template(const void *first, const void *second) {
    const uint32_t a = ((const oc_result_file *)first)->part.first_template_id,
                   b = ((const oc_result_file *)second)->part.first_template_id;
    return (a > b) - (a < b);
}

static oc_status gap(uint32_t first_id, uint32_t end_id, const char *side, const char *path) {
    return OC_FAIL(OC_ERROR_VALUE, "%s: templates %u to %u, %s it, are in no part", path, first_id,
                   end_id - 1, side);
}

static oc_status check_coverage(const oc_result_file *files, uint32_t count) {
    uint32_t next_id = 0;
    for (uint32_t index = 0; index < count; index++) {
        const oc_part *part = &files[index].part;
        if (part->first_template_id > next_id)
            return gap(next_id, part->first_template_id, "before", files[index].path);
        if (part->first_template_id < next_id)
            return OC_FAIL(OC_ERROR_VALUE, "%s: template %u is also in %s", files[index].path,
                           part->first_template_id, files[index - 1].path);
        next_id += part->template_count;
    }
    const uint32_t bank_count = files[0].part.bank_count;
    return next_id < bank_count ? gap(next_id, bank_count, "after", files[count - 1].path) : OC_OK;
}

static oc_overflow overflow_of(const oc_result_file *whole) {
    return oc_find_overflow(whole->part.template_peaks, &whole->part.sizes,
                            whole->part.template_count, whole->candidates.rows,
                            whole->candidates.count);
}

static void print_whole(FILE *stream, const void *content) {
    const oc_result_file *whole = content;
    const oc_result_header *header = &whole->header;
    const char *const kept[][2] = {{"Options", header->options},
                                   {"Threshold", header->threshold},
                                   {"Input", header->input},
                                   {"Bank", header->bank},
                                   {"Zap list", header->zaplist}};
    fprintf(stream, "%% Date: %s\n%% Exec: orbitcomb-tool merge\n%% Version: %s\n%% Format: %d\n",
            oc_date_now().text, OC_VERSION, whole->format->number);
    for (size_t index = 0; index < OC_COUNT_OF(kept); index++)
        if (*kept[index][1])
            fprintf(stream, "%% %s: %s\n", kept[index][0], kept[index][1]);
    fprintf(stream, "%% Templates: %u from 0 of %u\n%% Search: %016" PRIx64 "\n",
            whole->part.template_count, whole->part.bank_count, whole->part.whole_hash);
    oc_print_remarks(stream, &whole->part.sizes, &header->remarks, overflow_of(whole));
    oc_result_print_rows(stream, whole->format, &whole->candidates);
}

static oc_status join(oc_text_list paths, const char *output_path, oc_result_file *files) {
    OC_TRY(read_parts(paths, output_path, files));
    qsort(files, paths.count, sizeof *files, by_first_template);
    OC_TRY(check_coverage(files, paths.count));
    oc_result_file *whole = &files[0];
    for (uint32_t index = 1; index < paths.count; index++)
        OC_TRY(oc_part_append(&whole->part, &files[index].part));
    OC_TRY(oc_rank_candidates(whole->part.template_peaks, &whole->part.sizes,
                              whole->part.settings.false_alarm, 1, &whole->candidates));
    oc_log_overflow(output_path, &whole->part.sizes, overflow_of(whole));
    return oc_replace_file_printing(output_path, print_whole, whole);
}

oc_status oc_merge_parts(oc_text_list paths, const char *output_path, oc_row_list *rows) {
    oc_result_file *files;
    OC_NEW(files, paths.count);
    oc_status status = join(paths, output_path, files);
    const oc_part *whole = &files[0].part;
    if (status == OC_OK && rows)
        status =
            oc_list_rows(whole->template_peaks, &whole->sizes, whole->settings.false_alarm, rows);
    for (uint32_t index = 0; index < paths.count; index++)
        free(files[index].part.template_peaks.items);
    free(files);
    return status;
}
