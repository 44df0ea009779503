#include "wrappers/os/threads.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

enum {
    /* glibc keeps the stacks of 16 such threads for the next call. With its usual 8 MB, it would
     * map and unmap most of them each time. */
    STACK_BYTES = 2 << 20,
    /* Starting a thread is slow in a virtual machine, so each thread starts only so many others. */
    HELPERS_EACH = 2,
};

typedef struct {
    oc_work_function *work;
    void *context;
    uint32_t item_count;
    unsigned thread_count;
    pthread_attr_t attributes;
    atomic_uint next_item, next_thread, asked_threads;
} work_queue;

static void *drain(void *argument) {
    work_queue *queue = argument;
    const unsigned thread = queue->next_thread++;
    pthread_t helpers[HELPERS_EACH];
    unsigned started = 0;
    /* If the system refuses a thread, the others do its share. */
    while (started < HELPERS_EACH && ++queue->asked_threads < queue->thread_count &&
           pthread_create(&helpers[started], &queue->attributes, drain, queue) == 0)
        started++;
    for (uint32_t item = queue->next_item++; item < queue->item_count; item = queue->next_item++)
        queue->work(queue->context, thread, item);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    return NULL;
}

void oc_parallel_for(unsigned thread_count, uint32_t item_count, oc_work_function *work,
                     void *context) {
    work_queue queue = {work, context, item_count,
                        thread_count < item_count ? thread_count : item_count};
    pthread_attr_init(&queue.attributes);
    pthread_attr_setstacksize(&queue.attributes, STACK_BYTES);
    drain(&queue);
    pthread_attr_destroy(&queue.attributes);
}
