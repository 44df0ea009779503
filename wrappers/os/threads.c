#include "wrappers/os/threads.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

/* The C library keeps the stacks of 16 such threads for the next call. With its usual 8 MB, it
 * would map and unmap most of them each time. */
enum { STACK_BYTES = 2 << 20 };

typedef struct {
    oc_work_function *work;
    void *context;
    uint32_t item_count;
    atomic_uint next_item, next_thread;
} work_queue;

static void *drain(void *argument) {
    work_queue *queue = argument;
    const unsigned thread = queue->next_thread++;
    for (uint32_t item = queue->next_item++; item < queue->item_count; item = queue->next_item++)
        queue->work(queue->context, thread, item);
    return NULL;
}

void oc_parallel_for(unsigned thread_count, uint32_t item_count, oc_work_function *work,
                     void *context) {
    work_queue queue = {.work = work, .context = context, .item_count = item_count};
    pthread_t helpers[OC_MAX_THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    unsigned started = 0;
    /* If the system refuses a thread, the others do its share. */
    while (started + 1 < thread_count && started + 1 < item_count && started < OC_MAX_THREADS &&
           pthread_create(&helpers[started], &attributes, drain, &queue) == 0)
        started++;
    drain(&queue);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    pthread_attr_destroy(&attributes);
}
