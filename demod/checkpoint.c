#include "demod/checkpoint.h"

#include "wrappers/files.h"
#include "wrappers/hash.h"
#include "wrappers/little_endian.h"
#include "wrappers/memory.h"

#include <stdlib.h>

static const char magic[8] = "ORBCOMBC";
static const uint32_t format_version = 1;

enum {
    HEAD_BYTES = 8 + 4 + 8 + 3 * 4,
    TOPLIST_BYTES = OC_LEVELS * (4 + OC_TOPLIST_LENGTH * 12),
    WITNESS_BYTES = 8,
    CHECKSUM_BYTES = 8,
    LIMIT_BYTES = 1 << 26,
};

static size_t file_bytes(uint32_t witness_count) {
    return HEAD_BYTES + TOPLIST_BYTES + (size_t)witness_count * WITNESS_BYTES + CHECKSUM_BYTES;
}

static uint32_t witnesses_held(const oc_search_state *state) {
    return state->witnesses ? state->templates_done : 0;
}

oc_status oc_checkpoint_write(const char *path, const oc_checkpoint_scope *scope, uint32_t member,
                              const oc_search_state *state) {
    const uint32_t witness_count = witnesses_held(state);
    const size_t size = file_bytes(witness_count);
    uint8_t *file;
    OC_NEW(file, size);
    uint8_t *cursor = file;
    OC_PUT(cursor, magic);
    OC_PUT(cursor, format_version);
    OC_PUT(cursor, scope->job_hash);
    OC_PUT(cursor, member);
    OC_PUT(cursor, state->templates_done);
    OC_PUT(cursor, witness_count);
    for (uint32_t level = 0; level < OC_LEVELS; level++) {
        OC_PUT(cursor, state->toplist.count[level]);
        for (uint32_t place = 0; place < OC_TOPLIST_LENGTH; place++) {
            const oc_peak *peak = &state->toplist.peaks[level][place];
            OC_PUT(cursor, peak->sum), OC_PUT(cursor, peak->template_id), OC_PUT(cursor, peak->bin);
        }
    }
    for (uint32_t place = 0; place < witness_count; place++)
        OC_PUT(cursor, state->witnesses[place].sum), OC_PUT(cursor, state->witnesses[place].bin);
    const uint64_t checksum = oc_hash(0, file, size - CHECKSUM_BYTES);
    OC_PUT(cursor, checksum);
    const oc_status status = oc_replace_file(path, file, size);
    free(file);
    return status;
}

static bool checksum_holds(oc_bytes file) {
    if (file.size < sizeof magic + sizeof format_version + CHECKSUM_BYTES)
        return false;
    const uint8_t *cursor = file.data + file.size - CHECKSUM_BYTES;
    uint64_t checksum;
    OC_TAKE(cursor, checksum);
    return checksum == oc_hash(0, file.data, file.size - CHECKSUM_BYTES);
}

/* Returns whether every peak is possible for the templates done. */
static bool take_toplist(const uint8_t **position, uint32_t first_template_id,
                         oc_search_state *state) {
    const uint8_t *cursor = *position;
    state->toplist = (oc_toplist){0};
    for (uint32_t level = 0; level < OC_LEVELS; level++) {
        uint32_t count;
        OC_TAKE(cursor, count);
        for (uint32_t place = 0; place < OC_TOPLIST_LENGTH; place++) {
            oc_peak peak;
            OC_TAKE(cursor, peak.sum), OC_TAKE(cursor, peak.template_id), OC_TAKE(cursor, peak.bin);
            if (place >= count)
                continue;
            if (!(peak.sum > 0 && isfinite(peak.sum)) ||
                peak.template_id - first_template_id >= state->templates_done)
                return false;
            oc_toplist_add(&state->toplist, level, peak);
        }
    }
    *position = cursor;
    return true;
}

static oc_status damaged(const char *path) {
    return OC_FAIL(OC_ERROR_IO, "%s: the checkpoint is damaged", path);
}

static oc_status parse(const char *path, oc_bytes file, const oc_checkpoint_scope *scope,
                       uint32_t *member, oc_search_state *state) {
    if (file.size < sizeof magic || memcmp(file.data, magic, sizeof magic) != 0)
        return OC_FAIL(OC_ERROR_FILE_KIND, "%s: not an Orbitcomb checkpoint", path);
    if (!checksum_holds(file))
        return damaged(path);
    const uint8_t *cursor = file.data + sizeof magic;
    uint32_t version, found_member, witness_count;
    uint64_t job_hash;
    OC_TAKE(cursor, version);
    if (version != format_version)
        return OC_FAIL(OC_ERROR_FILE_KIND,
                       "%s: the checkpoint has format %u; this program reads %u", path, version,
                       format_version);
    if (file.size < file_bytes(0))
        return damaged(path);
    oc_search_state found = {.witnesses = state->witnesses};
    OC_TAKE(cursor, job_hash);
    OC_TAKE(cursor, found_member);
    OC_TAKE(cursor, found.templates_done);
    OC_TAKE(cursor, witness_count);
    if (job_hash != scope->job_hash)
        return OC_FAIL(OC_ERROR_VALUE, "%s: the checkpoint belongs to other inputs or options",
                       path);
    if (found_member > scope->member_count || found.templates_done > scope->template_count ||
        witness_count != witnesses_held(&found) || file.size != file_bytes(witness_count) ||
        !take_toplist(&cursor, scope->first_template_id, &found))
        return damaged(path);
    for (uint32_t place = 0; place < witness_count; place++)
        OC_TAKE(cursor, found.witnesses[place].sum), OC_TAKE(cursor, found.witnesses[place].bin);
    *member = found_member;
    *state = found;
    return OC_OK;
}

oc_status oc_checkpoint_read(const char *path, const oc_checkpoint_scope *scope, uint32_t *member,
                             oc_search_state *state) {
    oc_bytes file;
    OC_TRY(oc_read_file(path, LIMIT_BYTES, &file));
    const oc_status status = parse(path, file, scope, member, state);
    free(file.data);
    return status;
}
