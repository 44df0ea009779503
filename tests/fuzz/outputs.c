/* What a search writes, and a later run or a server reads: checkpoints, results and witnesses. */
#include "demod/candidates/ties.h"
#include "demod/method.h"
#include "demod/methods/brp4/brp4.h"
#include "demod/methods/precise/precise.h"
#include "formats/results/checkpoint.h"
#include "formats/results/merge.h"
#include "formats/results/result_reader.h"
#include "formats/results/witness_file.h"
#include "library/stored_search.h"
#include "tests/fuzz/targets.h"
#include "validator/check.h"
#include "validator/compare.h"
#include "wrappers/hash.h"
#include "wrappers/os/memory.h"

#include <stdlib.h>

/* As in seeds.py. */
enum { TEMPLATE_COUNT = 6, SAMPLE_COUNT = 512 };
enum { JOB_HASH_OFFSET = 12, HASH_BYTES = sizeof(uint64_t) };

static void check_rows(const oc_candidates *candidates) {
    assert(candidates->count <= OC_MAX_CANDIDATES);
    for (const oc_candidate *row = candidates->rows; row < candidates->rows + candidates->count;
         row++)
        assert(isfinite(row->frequency_hz) && isfinite(row->power) && isfinite(row->significance));
}

static void rank(const oc_toplist *toplist) {
    oc_template *orbits = oc_allocate(TEMPLATE_COUNT, sizeof *orbits);
    for (uint32_t id = 0; id < TEMPLATE_COUNT; id++)
        orbits[id] = oc_orbit_template((oc_orbit){100 + id, 0.01 * id, id});
    oc_settings settings = oc_precise_method.defaults;
    settings.box_bins = 20;
    settings.method =
        toplist->length > OC_SHORT_TOPLIST_LENGTH ? &oc_precise_method : &oc_brp4_method;
    oc_sizes sizes;
    oc_template_peaks template_peaks;
    oc_candidates candidates;
    assert(oc_compute_sizes(&settings, SAMPLE_COUNT, 128, &sizes) == OC_OK);
    assert(oc_list_template_peaks(toplist, orbits, &template_peaks) == OC_OK);
    assert(oc_rank_candidates(template_peaks, &sizes, 1, 1, &candidates) == OC_OK);
    check_rows(&candidates);
    free(template_peaks.items);
    free(orbits);
}

/* The checksum is mended, and the job is the one that the file names. */
void fuzz_checkpoint(const uint8_t *data, size_t size) {
    oc_checkpoint_scope scope = {.member_count = 2, .template_count = TEMPLATE_COUNT};
    uint8_t *file = memcpy(oc_allocate(size, 1), data, size);
    if (size >= JOB_HASH_OFFSET + HASH_BYTES) {
        const uint64_t checksum = oc_hash(0, file, size - HASH_BYTES);
        memcpy(file + size - HASH_BYTES, &checksum, HASH_BYTES);
        memcpy(&scope.job_hash, file + JOB_HASH_OFFSET, HASH_BYTES);
    }
    put_file("a.cpt", file, size);
    free(file);
    for (int has_witnesses = 0; has_witnesses < 2; has_witnesses++) {
        oc_search_state state = {
            .witnesses = has_witnesses ? oc_allocate(TEMPLATE_COUNT, sizeof(oc_witness)) : NULL};
        uint32_t member;
        if (is_accepted(oc_checkpoint_read("a.cpt", &scope, &member, &state), "a.cpt")) {
            assert(member <= scope.member_count && state.templates_done <= TEMPLATE_COUNT);
            rank(&state.toplist);
        }
        oc_toplist_free(&state.toplist);
        free(state.witnesses);
    }
}

static void use_part(const oc_part *part) {
    oc_candidates candidates;
    assert(oc_rank_candidates(part->template_peaks, &part->sizes, part->settings.false_alarm, 1,
                              &candidates) == OC_OK);
    check_rows(&candidates);

    oc_result_file whole;
    if (is_accepted(
            oc_merge_parts((oc_text_list){(const char *[]){"a.cand"}, 1}, "whole.cand", NULL),
            "a.cand"))
        assert(oc_result_read("whole.cand", &whole) == OC_OK &&
               whole.candidates.count == candidates.count);
}

/* A valid result agrees with itself, and its verdict on a shorter one is the same both ways. */
static void judge(const char *path) {
    oc_result_file file;
    oc_agreement agreement;
    if (is_accepted(oc_check_result(path, &file), path)) {
        assert(oc_compare_results(&file, &file, &agreement) == OC_OK);
        oc_result_file shorter = file;
        shorter.candidates.count /= 2;
        assert(oc_compare_results(&file, &shorter, &agreement) ==
               oc_compare_results(&shorter, &file, &agreement));
    }
    free(file.part.template_peaks.items);
}

/* `report` and `export` take the search's options from the header. */
static void follow_up(const char *path) {
    oc_provenance provenance;
    if (is_accepted(oc_provenance_read(path, &oc_default_request, "a.bin4", &provenance), path))
        assert(oc_settings_for(&provenance.request, &oc_precise_method).padding >= 1);
}

void fuzz_result(const uint8_t *data, size_t size) {
    put_file("a.cand", data, size);
    oc_result_file file;
    if (is_accepted(oc_result_read_with_peaks("a.cand", &file), "a.cand")) {
        check_rows(&file.candidates);
        if (file.part.template_count > 0)
            use_part(&file.part);
        judge("a.cand");
        follow_up("a.cand");
    }
    free(file.part.template_peaks.items);
}

/* The search is the one that the file names. */
void fuzz_witness(const uint8_t *data, size_t size) {
    static const char key[] = "% Search: ";
    put_file("a.witness", data, size);
    char *text = memcpy(oc_allocate(size + 1, 1), data, size);
    const char *line = strstr(text, key);
    const oc_witness_file file = {
        .search_hash = line ? strtoull(line + strlen(key), NULL, 16) : 0,
        .template_count = TEMPLATE_COUNT,
        .witnesses = oc_allocate(TEMPLATE_COUNT, sizeof(oc_witness)),
    };
    if (is_accepted(oc_witness_file_read("a.witness", &file), "a.witness")) {
        for (uint32_t id = 0; id < TEMPLATE_COUNT; id++)
            assert(file.witnesses[id].sum >= 0 && isfinite(file.witnesses[id].sum));
        assert(oc_witness_file_write("copy.witness", &file) == OC_OK);
        assert(oc_witness_file_read("copy.witness", &file) == OC_OK);
    }
    free(file.witnesses);
    free(text);
}
