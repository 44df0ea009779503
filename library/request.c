#include "library/request.h"

#include "demod/methods/methods.h"
#include "formats/lists/bank_file.h"
#include "formats/lists/zap_file.h"
#include "formats/results/result_reader.h"
#include "formats/text/values.h"
#include "wrappers/os/threads.h"

#include <stddef.h>

typedef enum { FLOAT, REAL, DURATION, COUNT, CHOICE, SWITCH, TEXT, METHOD } value_kind;

typedef struct {
    const char *name;
    value_kind kind;
    size_t offset, size;
    const char *stored_name; /* on the Options line; NULL if it has no place there */
    double least, most;
    const char *const *choices;
} setting;

#define FIELD(member) offsetof(oc_request, member), sizeof oc_default_request.member

/* The Options line has this order. */
// NOLINTBEGIN(bugprone-sizeof-expression): some of the fields are pointers
static const setting settings[] = {
    {"f-max", FLOAT, FIELD(settings.max_frequency_hz), "-f", 0, 16000},
    {"f-min", FLOAT, FIELD(settings.min_frequency_hz), "--f-min", 1e-12, 16000},
    {"false-alarm", FLOAT, FIELD(settings.false_alarm), "-A", 0, 1},
    {"padding", FLOAT, FIELD(settings.padding), "-P", 1, 10},
    {"box", COUNT, FIELD(settings.box_bins), "-B", 2, 250000},
    {"whitening", SWITCH, FIELD(settings.whiten), "-W"},
    {"method", METHOD, FIELD(settings.method), "--method"},
    {"revision", COUNT, FIELD(revision), "--revision", 1, 2},
    {"no-cleaning", SWITCH, FIELD(settings.skips_cleaning), "--no-cleaning"},
    {"bank-format", CHOICE, FIELD(bank_format), "--bank-format", .choices = oc_bank_format_names},
    {"zap-format", CHOICE, FIELD(zap_format), "--zap-format", .choices = oc_zap_format_names},
    {"signedness", CHOICE, FIELD(reading.signedness), "--signedness",
     .choices = oc_signedness_names},
    {"pb-min", DURATION, FIELD(binaries.least_period_s), "--pb-min", 1e-3, 1e7},
    {"pb-max", DURATION, FIELD(binaries.most_period_s), "--pb-max", 1e-3, 1e8},
    {"mc-max", REAL, FIELD(binaries.most_companion_mass), "--mc-max", 1e-9, 1000},
    {"mp-min", REAL, FIELD(binaries.least_pulsar_mass), "--mp-min", 0.01, 1000},
    {"sin-i-max", REAL, FIELD(binaries.most_sine_inclination), "--alpha", 1e-9, 1},
    {"acc-max", REAL, FIELD(binaries.most_acceleration_m_s2), "--acc-max", 0, 1e9},
    {"jerk-max", REAL, FIELD(binaries.most_jerk_m_s3), "--jerk-max", 0, 1e9},
    {"mismatch", REAL, FIELD(binaries.mismatch), "--mismatch", 0.001, 0.6},
    {"coverage", REAL, FIELD(binaries.coverage), "--coverage", 0.1, 0.999},
    {"tobs", DURATION, FIELD(binaries.observation_s), "--tobs", 1e-6, 1e8},
    {"staged", SWITCH, FIELD(is_staged), "--staged"},
    {"ecc-max", REAL, FIELD(binaries.most_eccentricity), "--ecc-max", 0, 0.9},
    {"staged-loss", REAL, FIELD(staged_loss), "--staged-loss", 0.002, 0.5},
    {"template-bank-file", TEXT, FIELD(bank_path)},
    {"zaplist-file", TEXT, FIELD(zaplist_path)},
    {"backend", TEXT, FIELD(engine.backend_name)},
    {"device", COUNT, FIELD(engine.options.device), NULL, 0, OC_MAX_DEVICES - 1},
    {"nthreads", COUNT, FIELD(engine.options.thread_count), NULL, 1, OC_MAX_THREADS},
    {"simd", TEXT, FIELD(engine.options.instruction_set)},
    {"no-16-bit", SWITCH, FIELD(engine.options.skips_16_bits)},
    {"separate-launches", SWITCH, FIELD(engine.options.separates_launches)},
    {"dm-min", REAL, FIELD(beam.dms.least_dm), NULL, 0, 1e5},
    {"dm-max", REAL, FIELD(beam.dms.most_dm), NULL, 0, 1e5},
    {"dm-step", REAL, FIELD(beam.dms.step), NULL, 1e-6, 1e5},
    {"dm-loss", REAL, FIELD(beam.dms.most_loss), NULL, 0.001, 0.5},
    {"polarisations", CHOICE, FIELD(beam.polarisations), .choices = oc_polarisation_names},
    {"no-mask", SWITCH, FIELD(beam.skips_masking)},
    {"ignore-channels", TEXT, FIELD(beam.ignored_channels)},
    {"ignore-channels-file", TEXT, FIELD(beam.ignored_channels_path)},
    {"beam-radius", REAL, FIELD(beam.beam_radius_deg), NULL, 1e-6, 180},
    {"memory-gb", REAL, FIELD(beam.memory_gb), NULL, 0.01, 1e6},
};
// NOLINTEND(bugprone-sizeof-expression)
static const setting *const settings_end = settings + OC_COUNT_OF(settings);
_Static_assert(OC_COUNT_OF(settings) <= OC_MOST_SETTINGS, "each setting has a bit of `given`");

static uint64_t bit_of(const setting *row) {
    return UINT64_C(1) << (row - settings);
}

static const void *value_in(const oc_request *request, const setting *row) {
    return (const char *)request + row->offset;
}

static void put_value(oc_request *request, const setting *row, const void *value, bool is_given) {
    memcpy((char *)request + row->offset, value, row->size);
    request->given = is_given ? request->given | bit_of(row) : request->given & ~bit_of(row);
}

static bool is_in(const setting *row, size_t offset, size_t size) {
    return row->offset >= offset && row->offset < offset + size;
}

int oc_setting_index(const char *name, size_t length) {
    for (const setting *row = settings; row < settings_end; row++) {
        size_t same = 0;
        while (same < length && row->name[same] &&
               row->name[same] == (name[same] == '_' ? '-' : name[same]))
            same++;
        if (same == length && !row->name[same])
            return (int)(row - settings);
    }
    return -1;
}

typedef union {
    float single;
    double real;
    uint32_t count;
    bool is_on;
    const char *text;
    const oc_method *method;
} any_value;

static oc_status parse_value(const setting *row, const char *name, const char *text,
                             any_value *value) {
    static const char *const switch_names[] = {"0", "1", NULL};
    const char *method_names[OC_METHOD_COUNT + 1] = {NULL};
    double number;
    uint32_t index = 0;
    switch (row->kind) {
    case FLOAT:
        OC_TRY(oc_parse_number(name, text, row->least, row->most, &number));
        value->single = (float)number;
        break;
    case REAL:
        return oc_parse_number(name, text, row->least, row->most, &value->real);
    case DURATION:
        return oc_parse_duration_s(name, text, row->least, row->most, &value->real);
    case COUNT:
        return oc_parse_count(name, text, row->least, row->most, &value->count);
    case CHOICE:
        return oc_parse_choice(name, text, row->choices, &value->count);
    case SWITCH:
        OC_TRY(oc_parse_choice(name, text, switch_names, &index));
        value->is_on = index;
        break;
    case TEXT:
        value->text = text;
        break;
    case METHOD:
        for (int method = 0, count = 0; method < OC_METHOD_COUNT; method++)
            if (oc_methods[method]->revision == 1)
                method_names[count++] = oc_methods[method]->name;
        OC_TRY(oc_parse_choice(name, text, method_names, &index));
        value->method = oc_method_named(method_names[index]);
        break;
    }
    return OC_OK;
}

oc_status oc_request_set(oc_request *request, const char *name, const char *shown_name,
                         const char *text) {
    const int index = oc_setting_index(name, strlen(name));
    if (index < 0)
        return OC_FAIL(OC_ERROR_VALUE, "there is no setting \"%s\"", shown_name);
    const setting *row = &settings[index];
    any_value value;
    if (text)
        OC_TRY(parse_value(row, shown_name, text, &value));
    put_value(request, row, text ? &value : value_in(&oc_default_request, row), text != NULL);
    return OC_OK;
}

bool oc_request_has(const oc_request *request, const char *name) {
    const int index = oc_setting_index(name, strlen(name));
    return index >= 0 && request->given & bit_of(&settings[index]);
}

void oc_request_override(oc_request *request, const oc_request *overrides) {
    for (const setting *row = settings; row < settings_end; row++)
        if (overrides->given & bit_of(row))
            put_value(request, row, value_in(overrides, row), true);
}

oc_request oc_request_with(oc_settings given) {
    oc_request request = oc_default_request;
    request.settings = given;
    request.revision = given.method ? given.method->revision : 0;
    for (const setting *row = settings; row < settings_end; row++)
        if (is_in(row, FIELD(settings)) && (row->kind != METHOD || given.method))
            request.given |= bit_of(row);
    return request;
}

oc_settings oc_settings_for(const oc_request *request, const oc_method *method) {
    oc_request complete = {.settings = method->defaults};
    oc_request_override(&complete, request);
    complete.settings.whiten |= method->defaults.whiten;
    return complete.settings;
}

oc_status oc_settings_for_series(const oc_request *request, const oc_method *method,
                                 oc_series_format format, oc_settings *settled) {
    *settled = oc_settings_for(request, method);
    const bool has_least = settled->min_frequency_hz > 0;
    const uint32_t unnamed = has_least                      ? 0
                             : format == OC_FORMAT_WORKUNIT ? 1
                                                            : request->default_revision;
    settled->method = oc_revision_of(method, request->revision ? request->revision : unnamed);
    if (!settled->method && !request->revision) /* a stored file of another method named it */
        settled->method = oc_revision_of(method, 0);
    if (!settled->method)
        return OC_FAIL(OC_ERROR_VALUE, "the method %s has no revision %u; add --method %s",
                       method->name, request->revision, oc_general_method->name);
    if (has_least && !settled->method->cleans)
        return OC_FAIL(OC_ERROR_VALUE, "--f-min needs --method %s, in revision %u",
                       oc_general_method->name, oc_general_method->revision);
    if (has_least && settled->min_frequency_hz >= settled->max_frequency_hz)
        return OC_FAIL(OC_ERROR_VALUE, "--f-min is %g Hz, which is not below the %g Hz of --f-max",
                       settled->min_frequency_hz, settled->max_frequency_hz);
    settled->skips_cleaning &= settled->method->cleans;
    return OC_OK;
}

const char *oc_bank_setting_given(const oc_request *request) {
    for (const setting *row = settings; row < settings_end; row++)
        if (is_in(row, FIELD(binaries)) && *(const double *)value_in(request, row) != 0)
            return row->name;
    return NULL;
}

bool oc_request_has_bank(const oc_request *request) {
    return request->bank || request->bank_path || oc_bank_setting_given(request);
}

oc_status oc_bank_request_of(const oc_request *request, oc_bank_request *binaries) {
    const oc_method *method =
        request->settings.method ? request->settings.method : oc_general_method;
    *binaries = request->binaries;
    if (oc_wants_ellipses(binaries))
        return OC_FAIL(OC_ERROR_VALUE,
                       "--ecc-max is for a search with --staged, and not for a bank");
    if (binaries->frequency_hz == 0)
        binaries->frequency_hz = fmax(1e-3, oc_settings_for(request, method).max_frequency_hz);
    return oc_complete_bank_request(binaries);
}

/* Empty if the line leaves the setting out. The method of workunits goes without saying. */
static void describe(const oc_request *request, const setting *row, char *text, size_t room) {
    any_value value;
    memcpy(&value, value_in(request, row), row->size);
    const char *name = row->stored_name;
    if (row->kind == FLOAT && (value.single != 0 || row->least == 0))
        snprintf(text, room, " %s %s", name, oc_float_text_of(value.single).text);
    else if ((row->kind == REAL || row->kind == DURATION) && value.real != 0)
        snprintf(text, room, " %s %.12g", name, value.real);
    else if (row->kind == COUNT && value.count > 0)
        snprintf(text, room, " %s %u", name, value.count);
    else if (row->kind == CHOICE && value.count > 0)
        snprintf(text, room, " %s %s", name, row->choices[value.count]);
    else if (row->kind == SWITCH && value.is_on)
        snprintf(text, room, " %s", name);
    else if (row->kind == METHOD &&
             (value.method != oc_workunit_method || request->given & bit_of(row)))
        snprintf(text, room, " %s %s", name, value.method->name);
}

oc_options_line oc_options_line_of(const oc_request *request, const oc_settings *settled) {
    oc_request shown = *request;
    shown.settings = *settled;
    if (settled->method->revision > 1) /* a line that names none stands for the first */
        shown.revision = settled->method->revision;
    oc_options_line line = {""};
    for (const setting *row = settings; row < settings_end; row++)
        if (row->stored_name)
            describe(&shown, row, strchr(line.text, 0), sizeof line.text - strlen(line.text));
    memmove(line.text, line.text + 1, sizeof line.text - 1);
    return line;
}

oc_status oc_read_options_line(const char *line, oc_request *request) {
    *request = oc_default_request;
    request->default_revision = 1;
    if (*line)
        OC_TRY(oc_request_set(request, "method", "method", oc_workunit_method->name));
    char words[OC_HEADER_VALUE_BYTES], *rest = words;
    snprintf(words, sizeof words, "%s", line);
    for (const char *word; (word = strtok_r(rest, " ", &rest));) {
        const setting *row = settings;
        while (row < settings_end && !(row->stored_name && strcmp(word, row->stored_name) == 0))
            row++;
        if (row == settings_end)
            return OC_FAIL(OC_ERROR_VALUE, "\"%.40s\" has no place there", word);
        const char *text = row->kind == SWITCH ? "1" : strtok_r(rest, " ", &rest);
        if (!text)
            return OC_FAIL(OC_ERROR_VALUE, "%s lacks its value", word);
        OC_TRY(oc_request_set(request, row->name, row->name, text));
    }
    return OC_OK;
}
