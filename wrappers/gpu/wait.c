#include "wrappers/gpu/gpu_api.h"
#include "wrappers/os/clock.h"

#include <math.h>

/* Each waking costs up to 70 us of CPU, so naps grow with the time by which an event is overdue. */
static const double least_nap_seconds = 20e-6, most_nap_seconds = 0.06, overdue_share = 0.125;

oc_status oc_gpu_wait(oc_gpu *gpu, unsigned event, oc_gpu_naps naps, double stall_seconds) {
    /* Naps are counted, and not the clock, which also runs while the process or machine sleeps. */
    for (double waited_seconds = 0; waited_seconds < stall_seconds;) {
        bool reached;
        OC_TRY(gpu->api->poll_event(gpu, event, &reached));
        if (reached)
            return OC_OK;
        const double wanted_seconds =
            waited_seconds == 0
                ? naps.first_seconds
                : fmax(naps.later_seconds, overdue_share * (waited_seconds - naps.first_seconds));
        const double nap_seconds = fmin(most_nap_seconds, fmax(least_nap_seconds, wanted_seconds));
        oc_sleep_seconds(nap_seconds);
        waited_seconds += nap_seconds;
    }
    gpu->is_stalled = true;
    return OC_FAIL(OC_ERROR_DEVICE_STALLED, "%s (driver %s) has stalled: no answer for %.0f s",
                   gpu->device.name, gpu->device.driver, stall_seconds);
}

static bool drivers_may_sleep;

void oc_let_gpu_drivers_sleep(void) {
    drivers_may_sleep = true;
}

bool oc_gpu_drivers_may_sleep(void) {
    return drivers_may_sleep;
}
