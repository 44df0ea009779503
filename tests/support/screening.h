/* Searches with and without the screen in 16 bits. */
#ifndef OC_TEST_SCREENING_H
#define OC_TEST_SCREENING_H

#include "demod/search/search.h"
#include "tests/support/tasks.h"

enum { SAMPLE_COUNT = 1 << 19, TEMPLATE_COUNT = 64 };

oc_task noise_task(uint32_t sample_count, float padding);
/* `power` is in units of the noise's, and `turns` is over the whole series. */
void add_tone(const oc_task *task, double turns, double power);
oc_recipe with_pulsar(double frequency_hz, double amplitude, double duty_cycle);

typedef struct {
    oc_search search;
    const oc_task *task;
    oc_toplist toplist;
    uint32_t screened_count, confirmed_count;
} screened_search;

/* The search checks its device after every batch if `checks` is set. Free the toplist. */
screened_search search_with(oc_engine *engine, const oc_task *task, const oc_bank *bank,
                            uint32_t batch_size, bool checks);
void require_same_toplists(const oc_toplist *found, const oc_toplist *expected);

/* Returns the counts of a search with one thread, whose batches are single templates. */
screened_search require_same_with_screen(oc_settings settings, const oc_recipe *recipe);

/* Counts the warnings that hold these words. */
void start_counting_warnings(const char *words);
int stop_counting_warnings(void);

#endif
