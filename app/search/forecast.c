#include "app/search/forecast.h"

#include "library/durations.h"
#include "wrappers/log.h"

static const double least_timed_seconds = 0.5;

static void time_from(oc_forecast *forecast, const oc_progress *progress, double now_seconds) {
    forecast->timed_from_seconds = now_seconds;
    forecast->timed_from_fraction = progress->fraction_done;
}

bool oc_forecast_update(oc_forecast *forecast, const oc_progress *progress, double now_seconds) {
    if (!forecast->is_wanted)
        return false;
    if (!forecast->has_started) {
        forecast->has_started = true;
        forecast->started_at_seconds = now_seconds;
        forecast->template_count =
            (1 - progress->fraction_done) * (double)progress->job_template_count;
        time_from(forecast, progress, now_seconds);
    }
    const double gained = progress->fraction_done - forecast->timed_from_fraction;
    const double timed_seconds = now_seconds - forecast->timed_from_seconds;
    if (gained <= 0) {
        if (!forecast->is_warm)
            forecast->set_up_seconds = now_seconds - forecast->started_at_seconds;
        time_from(forecast, progress, now_seconds);
        return false;
    }
    if (progress->templates_done < progress->template_count) {
        if (!forecast->is_warm) { /* the first batch also pays for touching its memory */
            forecast->is_warm = true;
            time_from(forecast, progress, now_seconds);
            return false;
        }
        if (timed_seconds < least_timed_seconds)
            return false;
    }
    forecast->total_seconds =
        now_seconds - forecast->started_at_seconds +
        (1 - progress->fraction_done) * timed_seconds / gained +
        (progress->member_count - progress->member - 1) * forecast->set_up_seconds;
    forecast->is_wanted = false;
    return true;
}

void oc_forecast_log(const oc_forecast *forecast) {
    const oc_duration time = oc_duration_of(fmax(0.1, forecast->total_seconds));
    oc_log(OC_LOG_INFO, "Searching %.0f template%s takes about %.*f %s", forecast->template_count,
           oc_plural(forecast->template_count), time.amount < 10, time.amount, time.unit);
}
