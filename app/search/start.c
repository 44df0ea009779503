#include "app/search/start.h"

#include "wrappers/log.h"
#include "wrappers/os/background.h"

/* A longer series would hold up the news that there is no such device. */
enum { MOST_SAMPLES_AHEAD = 1 << 23 };

typedef struct {
    const oc_search_plan *plan;
    oc_head_start *ahead;
    oc_logger logger; /* each thread has its own */
} head_start_work;

static void *make_head_start(void *context) {
    const head_start_work *work = context;
    oc_set_logger(work->logger);
    oc_make_head_start(work->plan, 0, work->ahead);
    return NULL;
}

static bool may_take_gpu(const oc_engine_request *request) {
    const oc_backend *backend;
    return oc_find_backend(request->backend_name, &backend) != OC_OK || oc_runs_on_gpus(backend);
}

oc_status oc_start_engine(const oc_search_plan *plan, oc_head_start *ahead, oc_engine **engine) {
    const oc_engine_request *request = &plan->request.engine;
    head_start_work work = {plan, ahead, oc_set_logger((oc_logger){0})};
    oc_set_logger(work.logger);
    oc_thread thread;
    const bool overlaps = may_take_gpu(request) && oc_threads_of(request) > 1 &&
                          plan->members->sizes.sample_count <= MOST_SAMPLES_AHEAD &&
                          oc_thread_start(&thread, make_head_start, &work) == OC_OK;
    const oc_status status = oc_open_engine(request, engine);
    if (overlaps)
        oc_thread_join(thread);
    plan->members->head_start = ahead;
    return status;
}
