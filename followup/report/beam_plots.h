/* The plots of a beam's page. Release each one's `data` with free(), in any case. */
#ifndef OC_BEAM_PLOTS_H
#define OC_BEAM_PLOTS_H

#include "followup/report/axes.h"
#include "followup/result/beam_followup.h"
#include "wrappers/os/files.h"

/* It spans the DMs of all trials. */
oc_axis oc_trial_dm_axis(const oc_beam *beam);

/* These two are SVG. */
oc_status oc_plot_beam_overview(const oc_beam_followup *followup, oc_bytes *svg);
oc_status oc_plot_mask(const oc_beam *beam, oc_bytes *svg);

enum { OC_MOST_SIGNAL_PLOTS = 6 };

typedef struct {
    uint32_t count;
    const char *captions[OC_MOST_SIGNAL_PLOTS];
    oc_bytes svgs[OC_MOST_SIGNAL_PLOTS];
    oc_bytes png; /* all of them in one picture */
} oc_signal_plots;

oc_status oc_plot_signal(const oc_beam_followup *followup, const oc_folded_signal *signal,
                         oc_signal_plots *plots);
/* The same for all the signals, several at a time. `plots` starts as zeros. */
oc_status oc_plot_signals(const oc_beam_followup *followup, oc_signal_plots *plots);
void oc_signal_plots_free(oc_signal_plots *plots);

#endif
