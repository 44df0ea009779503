#include "app/search/standalone.h"

#include "wrappers/clock.h"
#include "wrappers/log.h"
#include "wrappers/terminal.h"

enum { SHOWN_CANDIDATES = 10, MAX_BAR_COLUMNS = 40 };

static const double redraw_seconds = 0.1;

static void describe(const oc_standalone_host *self, const oc_progress *progress, double now,
                     char *text, size_t capacity) {
    int used = 0;
    if (progress->member_count > 1)
        used =
            snprintf(text, capacity, "#%u of %u, ", progress->member + 1, progress->member_count);
    const double gained = progress->fraction_done - self->timed_from_fraction;
    if (gained <= 0) {
        snprintf(text + used, capacity - (size_t)used, "preparing");
        return;
    }
    const double fraction_per_s = gained / (now - self->timed_from_seconds);
    const double rate = fraction_per_s * progress->template_count * progress->member_count;
    const long left_s = lround((1 - progress->fraction_done) / fraction_per_s);
    snprintf(text + used, capacity - (size_t)used, "%u/%u, %.*f templates/s, %ld:%02ld:%02ld left",
             progress->templates_done, progress->template_count, rate < 100, rate, left_s / 3600,
             left_s / 60 % 60, left_s % 60);
}

static void draw_bar(oc_standalone_host *self, const oc_progress *progress, double now) {
    enum { TEXT_COLUMNS = 62 };
    char text[128], bar[MAX_BAR_COLUMNS + 1] = "", line[256];
    describe(self, progress, now, text, sizeof text);
    const int columns = (int)oc_terminal_columns(stderr);
    const int width = (int)fmin(MAX_BAR_COLUMNS, fmax(10, columns - TEXT_COLUMNS));
    for (int column = 0; column < width; column++)
        bar[column] = column + 1 <= progress->fraction_done * width ? '#' : '.';
    snprintf(line, sizeof line, "[%s] %3.0f%% %s", bar, floor(100 * progress->fraction_done), text);
    fprintf(stderr, "\r%.*s\033[K", columns - 1, line);
    self->bar_is_open = true;
    self->drawn_at_seconds = now;
}

static oc_host_request poll(oc_host *host, const oc_progress *progress) {
    oc_standalone_host *self = (oc_standalone_host *)host;
    const double now = oc_now_seconds();
    if (self->timed_from_fraction < 0 || progress->fraction_done == self->timed_from_fraction) {
        self->timed_from_fraction = progress->fraction_done;
        self->timed_from_seconds = now;
    }
    if (oc_forecast_update(&self->forecast, progress, now)) {
        if (self->bar_is_open)
            fputs("\r\033[K", stderr);
        oc_forecast_log(&self->forecast);
    }
    if (self->shows_bar && (now - self->drawn_at_seconds >= redraw_seconds ||
                            progress->templates_done == progress->template_count))
        draw_bar(self, progress, now);
    if (oc_stop_signal_arrived())
        return OC_HOST_STOP;
    if (now - self->checkpoint_at_seconds < self->checkpoint_interval_seconds)
        return OC_HOST_CONTINUE;
    self->checkpoint_at_seconds = now;
    return OC_HOST_CHECKPOINT;
}

static oc_status count_trials(oc_standalone_host *self, const oc_result *result) {
    const oc_sizes *sizes = &result->sizes;
    if (sizes->sample_count == self->counted_sizes.sample_count &&
        sizes->sample_us == self->counted_sizes.sample_us)
        return OC_OK;
    const oc_bank searched = {self->job->bank.orbits + result->first_template_id,
                              result->template_count};
    self->counted_sizes.sample_count = 0;
    OC_TRY(oc_count_trials(sizes, &searched, &self->trials));
    self->counted_sizes = *sizes;
    return OC_OK;
}

static void print_candidates(const oc_candidates *candidates, const oc_trials *trials) {
    printf("\n%4s %15s %11s %13s %11s %10s %12s %12s %9s\n", "", "frequency/Hz", "orbit/s",
           "radius/lt-s", "phase/rad", "power", "significance", "after trials", "harmonics");
    for (uint32_t place = 0; place < candidates->count && place < SHOWN_CANDIDATES; place++) {
        const oc_candidate *row = &candidates->rows[place];
        printf("%4u %15.6f %11.2f %13.6f %11.4f %10.5g %12.2f %12.2f %9u\n", place + 1,
               row->frequency_hz, row->orbit.period_s, row->orbit.radius_lt_s, row->orbit.phase_rad,
               row->power, row->significance, oc_corrected_significance(trials, row->significance),
               row->harmonics);
    }
    putchar('\n');
}

static void show_result(oc_host *host, const char *path, const oc_result *result) {
    oc_standalone_host *self = (oc_standalone_host *)host;
    oc_standalone_host_finish(self);
    if (!oc_terminal_columns(stdout))
        return;
    const oc_sizes *sizes = &result->sizes;
    if (!oc_band_is_empty(sizes->band))
        printf("Searched %.4g to %.5g Hz with %u template%s. ",
               oc_bin_frequency_hz(sizes, sizes->band.first_bin),
               oc_bin_frequency_hz(sizes, sizes->band.fundamental_end - 1), result->template_count,
               oc_plural(result->template_count));
    printf("Wrote %u candidate%s to %s\n", result->candidates.count,
           oc_plural(result->candidates.count), oc_printable(path).text);
    if (result->candidates.count == 0)
        return;
    if (count_trials(self, result) == OC_OK)
        print_candidates(&result->candidates, &self->trials);
    else
        oc_log(OC_LOG_WARNING, "the candidates are not shown: %s", oc_error_message());
}

oc_standalone_host oc_standalone_host_start(const oc_job *job, double checkpoint_interval_seconds) {
    oc_catch_stop_signals();
    return (oc_standalone_host){
        .host = {.poll = poll, .result_done = show_result, .claims_outputs = true},
        .job = job,
        .forecast.is_wanted = oc_bank_option_given(&job->request.binaries) != NULL,
        .checkpoint_interval_seconds = checkpoint_interval_seconds,
        .checkpoint_at_seconds = oc_now_seconds(),
        .shows_bar = oc_terminal_columns(stderr) > 0,
        .timed_from_fraction = -1,
    };
}

void oc_standalone_host_finish(oc_standalone_host *self) {
    if (self->bar_is_open)
        fputc('\n', stderr);
    self->bar_is_open = false;
}
