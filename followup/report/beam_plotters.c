/* giza draws one picture at a time in a process, so copies of this process share the signals. */
#include "followup/report/beam_plots.h"
#include "wrappers/os/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    pid_t process; /* 0 if there is none */
    FILE *results; /* a file with no name */
} plotter;

/* Number `count` is the PNG. */
static oc_bytes *picture_of(oc_signal_plots *plots, uint32_t number) {
    return number < plots->count ? &plots->svgs[number] : &plots->png;
}

void oc_signal_plots_free(oc_signal_plots *plots) {
    for (uint32_t number = 0; number < plots->count; number++)
        free(plots->svgs[number].data);
    free(plots->png.data);
    *plots = (oc_signal_plots){0};
}

/* The captions are constants, which lie at the same addresses in a copy. */
static bool send(FILE *results, oc_signal_plots *plots) {
    fwrite(plots, sizeof *plots, 1, results);
    for (uint32_t number = 0; number <= plots->count; number++)
        fwrite(picture_of(plots, number)->data, 1, picture_of(plots, number)->size, results);
    return fflush(results) == 0 && !ferror(results);
}

static bool receive(FILE *results, oc_signal_plots *plots) {
    oc_signal_plots sent;
    if (fseek(results, 0, SEEK_SET) != 0 || fread(&sent, sizeof sent, 1, results) != 1)
        return false;
    *plots = sent;
    bool is_whole = true;
    for (uint32_t number = 0; number <= plots->count; number++) {
        oc_bytes *picture = picture_of(plots, number);
        picture->data = oc_allocate(picture->size + 1, 1);
        is_whole &=
            picture->data && fread(picture->data, 1, picture->size, results) == picture->size;
    }
    if (!is_whole)
        oc_signal_plots_free(plots);
    return is_whole;
}

static plotter start(const oc_beam_followup *followup, const oc_folded_signal *signal) {
    FILE *results = tmpfile();
    const pid_t process = results ? fork() : -1;
    if (process == 0) {
        oc_signal_plots plots;
        _exit(oc_plot_signal(followup, signal, &plots) != OC_OK || !send(results, &plots));
    }
    return (plotter){process > 0 ? process : 0, results};
}

static bool finish(plotter own, oc_signal_plots *plots) {
    int outcome = -1;
    while (own.process && waitpid(own.process, &outcome, 0) < 0 && errno == EINTR)
        continue;
    const bool has_plotted = outcome == 0 && receive(own.results, plots);
    if (own.results)
        fclose(own.results);
    return has_plotted;
}

/* What a copy fails to plot is plotted here, where a failure can be told. */
oc_status oc_plot_signals(const oc_beam_followup *followup, oc_signal_plots *plots) {
    const uint32_t width = followup->beam->memory.searcher_count, count = followup->count;
    plotter plotters[OC_MAX_CANDIDATES] = {{0}};
    oc_status status = OC_OK;
    for (uint32_t done = 0, started = 0; done < count; done++) {
        for (; width > 1 && started < count && started < done + width && status == OC_OK; started++)
            plotters[started] = start(followup, &followup->signals[started]);
        if (!finish(plotters[done], &plots[done]) && status == OC_OK)
            status = oc_plot_signal(followup, &followup->signals[done], &plots[done]);
    }
    return status;
}
