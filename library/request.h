/* All that a user can ask of a search, as data. The library's callers, the programs' options and a
 * result's header all fill it in through the same named settings. */
#ifndef OC_REQUEST_H
#define OC_REQUEST_H

#include "beam/dedispersion/dm_plan.h"
#include "demod/templates/bank.h"
#include "demod/templates/banks/request.h"
#include "formats/series/observation.h"
#include "kernels/backends.h"

/* What only the search of a whole beam needs. Zeros stand for the defaults. */
typedef struct {
    oc_dm_request dms;
    uint32_t polarisations; /* an oc_polarisations */
    bool skips_masking;
    const char *ignored_channels, *ignored_channels_path;
    double beam_radius_deg; /* within which a known pulsar can show */
    double memory_gb;
} oc_beam_request;

typedef struct {
    oc_settings settings; /* only those that were given count; the method has the other defaults */
    uint32_t revision;    /* of the method, or 0 if none is named */
    /* For a series that is no workunit, if none is named: 0 for the latest, or else the revision
     * that wrote a stored result or checkpoint. */
    uint32_t default_revision;
    const char *bank_path, *zaplist_path; /* either may be NULL */
    uint32_t bank_format, zap_format;     /* an oc_bank_format and an oc_zap_format */
    const oc_bank *bank;                  /* NULL, or in place of `bank_path` */
    const oc_zaplist *zaplist;            /* NULL, or in place of `zaplist_path` */
    oc_bank_request binaries;             /* in place of a bank */
    bool is_staged;                       /* then no bank is made for the whole series */
    double staged_loss;                   /* or 0 for the default */
    oc_read_options reading;
    oc_engine_request engine;
    oc_beam_request beam;
    uint64_t given; /* a bit for each setting that was set */
} oc_request;

static const oc_request oc_default_request = {
    .engine = {.backend_name = "auto", .options.device = OC_BEST_DEVICE}};

enum { OC_MOST_SETTINGS = 64 };

/* The index of the setting whose name is the first `length` bytes of `name`, or -1. Names are those
 * of the long options, in which - and _ are alike. */
int oc_setting_index(const char *name, size_t length);

/* Sets a setting from text, which must outlive the request. NULL restores its default. A failure
 * changes nothing, and calls the setting `shown_name`. */
oc_status oc_request_set(oc_request *request, const char *name, const char *shown_name,
                         const char *text);
bool oc_request_has(const oc_request *request, const char *name);

/* Gives the request each setting that was given in `overrides`. */
void oc_request_override(oc_request *request, const oc_request *overrides);

/* A request that gives all of these settings, or all but the method if that is NULL. */
oc_request oc_request_with(oc_settings given);

/* The method's defaults, but for the settings that were given. */
oc_settings oc_settings_for(const oc_request *request, const oc_method *method);

/* The same for one series, with the revision of the method that it gets. Workunits keep the first
 * unless the request needs another, so that a project's old and new hosts agree. */
oc_status oc_settings_for_series(const oc_request *request, const oc_method *method,
                                 oc_series_format format, oc_settings *settled);

/* The name of a setting that asks for a bank to be made, or NULL if there is none. */
const char *oc_bank_setting_given(const oc_request *request);

/* Whether it has a bank, names a bank's file, or asks for one to be made. */
bool oc_request_has_bank(const oc_request *request);

/* The complete request for a bank that is made without a series. */
oc_status oc_bank_request_of(const oc_request *request, oc_bank_request *binaries);

/* A result's Options line, for a search of this request that ended up with these settings. */
typedef struct {
    char text[512];
} oc_options_line;
oc_options_line oc_options_line_of(const oc_request *request, const oc_settings *settled);

/* The reverse, for the default request. A result may come from a stranger, so the line can name no
 * file and no device. */
oc_status oc_read_options_line(const char *line, oc_request *request);

#endif
