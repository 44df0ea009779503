#include "app/bench/burn_in.h"

#include "app/bench/measure.h"
#include "wrappers/clock.h"

static const double most_pass_seconds = 2, most_log_seconds = 10;

typedef struct {
    const oc_workload *workload;
    oc_engine *engine;
    uint32_t pass_templates, pass_count;
    oc_toplist first_pass;
} burner;

/* One device gives the same bits every time, so any difference is a fault. */
static oc_status run_pass(burner *self) {
    oc_search_state state = {0};
    OC_TRY(
        oc_workload_search(self->workload, self->engine, self->pass_templates, INFINITY, &state));
    if (self->pass_count++ == 0)
        self->first_pass = state.toplist;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are the point
    if (memcmp(&state.toplist, &self->first_pass, sizeof state.toplist) != 0)
        return OC_FAIL(OC_ERROR_DEVICE_WRONG,
                       "%s (driver %s) gave other results in pass %u than in pass 1",
                       self->engine->device.name, self->engine->device.driver, self->pass_count);
    return OC_OK;
}

static oc_status run_interval(burner *self, double seconds, double *templates_per_second) {
    const double start_seconds = oc_now_seconds();
    const uint32_t passes_before = self->pass_count;
    do
        OC_TRY(run_pass(self));
    while (oc_now_seconds() - start_seconds < seconds);
    *templates_per_second = (double)(self->pass_count - passes_before) * self->pass_templates /
                            (oc_now_seconds() - start_seconds);
    const oc_backend *backend = self->engine->backend;
    const oc_orbit orbit = self->workload->job.bank.orbits[self->pass_count % self->pass_templates];
    return backend->check ? backend->check(self->engine, orbit) : OC_OK;
}

static oc_status burn(burner *self, double seconds) {
    const oc_engine *engine = self->engine;
    const double log_seconds = fmin(most_log_seconds, seconds / 4);
    OC_TRY(oc_workload_load(self->workload, self->engine));
    OC_TRY(oc_templates_in(self->workload, self->engine, fmin(most_pass_seconds, log_seconds),
                           &(oc_search_state){0}, &self->pass_templates));
    printf("Burning in %s: %s (%s)\n", engine->backend->name, engine->device.name,
           engine->device.driver);
    const double start_seconds = oc_now_seconds();
    for (double elapsed_seconds = 0; elapsed_seconds < seconds;) {
        double rate;
        OC_TRY(run_interval(self, fmin(log_seconds, seconds - elapsed_seconds), &rate));
        elapsed_seconds = oc_now_seconds() - start_seconds;
        printf("%8.1f s %10.1f templates/s %8u passes checked\n", elapsed_seconds, rate,
               self->pass_count);
        fflush(stdout);
    }
    printf("Passed\n");
    return OC_OK;
}

oc_status oc_burn_in(const oc_workload *workload, const oc_engine_request *request,
                     double seconds) {
    /* With no threshold every level fills with peaks, so that each pass has 500 values to match. */
    oc_workload busy = *workload;
    busy.task.settings.false_alarm = 1;
    burner self = {.workload = &busy};
    OC_TRY(oc_open_engine(request, &self.engine));
    const oc_status status = burn(&self, seconds);
    oc_engine_close(self.engine);
    return status;
}
