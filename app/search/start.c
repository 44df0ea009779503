#include "app/search/start.h"

#include "wrappers/log.h"
#include "wrappers/os/threads.h"

#include <stdio.h>

/* A longer series would hold up the news that there is no such device. */
enum { MOST_SAMPLES_AHEAD = 1 << 23 };

typedef struct {
    const oc_search_plan *plan;
    oc_head_start *ahead;
    oc_engine **engine;
    /* A logger and an error message belong to one thread, and either may get either part. */
    oc_logger logger;
    oc_status status;
    char message[1024];
} start;

static void do_part(void *context, unsigned thread, uint32_t part) {
    (void)thread;
    start *self = context;
    oc_set_logger(self->logger);
    if (part == 0) {
        self->status = oc_open_engine(&self->plan->request.engine, self->engine);
        snprintf(self->message, sizeof self->message, "%s", oc_error_message());
    } else {
        oc_make_head_start(self->plan, 0, self->ahead);
    }
}

static bool may_take_gpu(const oc_engine_request *request) {
    const oc_backend *backend;
    return oc_find_backend(request->backend_name, &backend) != OC_OK || oc_runs_on_gpus(backend);
}

oc_status oc_start_engine(const oc_search_plan *plan, oc_head_start *ahead, oc_engine **engine) {
    const oc_engine_request *request = &plan->request.engine;
    const bool overlaps = may_take_gpu(request) && oc_threads_of(request) > 1 &&
                          plan->members->sizes.sample_count <= MOST_SAMPLES_AHEAD;
    start self = {plan, ahead, engine, oc_set_logger((oc_logger){0})};
    oc_set_logger(self.logger);
    oc_parallel_for(2, overlaps ? 2 : 1, do_part, &self);
    plan->members->head_start = ahead;
    return self.status == OC_OK ? OC_OK : OC_FAIL(self.status, "%s", self.message);
}
