#include "tests/support/screening.h"

#include "tests/support/tested.h"
#include "wrappers/log.h"

static const double sample_s = 128e-6;

oc_task noise_task(uint32_t sample_count, float padding) {
    const oc_recipe recipe = noise_recipe(sample_count);
    return synthetic_task((oc_settings){400, 0.04f, padding, 100}, &recipe);
}

void add_tone(const oc_task *task, double turns, double power) {
    const uint32_t count = task->sizes.sample_count;
    for (uint32_t n = 0; n < count; n++)
        samples_of(task)[n] += (float)(2 * sqrt(power / count) * cos(2 * M_PI * turns * n / count));
}

static oc_status load(oc_search *search) {
    return oc_engine_load(search->engine, ((screened_search *)search)->task);
}

static oc_status ignore_report(oc_search *search, bool is_urgent) {
    (void)search, (void)is_urgent;
    return OC_OK;
}

screened_search search_with(oc_engine *engine, const oc_task *task, const oc_bank *bank,
                            uint32_t batch_size, bool checks) {
    screened_search run = {{.engine = engine,
                            .templates = bank->templates,
                            .template_count = bank->count,
                            .sizes = &task->sizes,
                            .false_alarm = task->settings.false_alarm,
                            .batch_size = batch_size,
                            .check_interval_seconds = checks ? 0 : INFINITY,
                            .load = load,
                            .report = ignore_report},
                           task};
    require_ok(oc_search_run(&run.search));
    run.toplist = run.search.state.toplist;
    run.screened_count = engine->screened_count;
    run.confirmed_count = engine->confirmed_count;
    return run;
}

static screened_search run_search(const oc_task *task, const oc_bank *bank,
                                  oc_engine_options options, uint32_t batch_size) {
    oc_engine_request request = tested.request;
    options.device = request.options.device;
    options.instruction_set = request.options.instruction_set;
    options.emulates_gpu = true;
    request.options = options;
    oc_engine *engine;
    require_ok(oc_open_engine(&request, &engine));
    const screened_search run = search_with(engine, task, bank, batch_size, false);
    oc_engine_close(engine);
    return run;
}

void require_same_toplists(const oc_toplist *found, const oc_toplist *expected) {
    for (uint32_t level = 0; level < OC_LEVELS; level++) {
        assert_int_equal(found->count[level], expected->count[level]);
        for (uint32_t index = 0; index < expected->count[level]; index++) {
            const oc_peak *peak = &expected->peaks[level][index];
            const oc_peak *twin = oc_toplist_find(found, level, peak->bin);
            require(twin, "bin %u of level %u is lost", peak->bin, level);
            assert_memory_equal(twin, peak, sizeof *peak);
            const oc_rivals rivals = oc_toplist_rivals(expected, level, peak);
            const oc_rivals twin_rivals = oc_toplist_rivals(found, level, twin);
            assert_int_equal(twin_rivals.count, rivals.count);
            assert_memory_equal(twin_rivals.peaks, rivals.peaks, rivals.count * sizeof *peak);
        }
    }
}

screened_search require_same_with_screen(oc_settings settings, const oc_recipe *recipe) {
    oc_task task = synthetic_task(settings, recipe);
    /* A CPU screens so short a bank on three threads only in a self-test. A GPU would never pause.
     */
    task.is_self_test = !tested.backend->check;
    oc_bank bank;
    require_ok(oc_synthesise_bank(recipe, TEMPLATE_COUNT, &bank));
    /* A template that comes twice gives rivals. */
    bank.templates[TEMPLATE_COUNT - 1] = bank.templates[TEMPLATE_COUNT / 2];
    screened_search plain =
        run_search(&task, &bank, (oc_engine_options){.thread_count = 1, .skips_16_bits = true}, 0);
    screened_search threaded = run_search(
        &task, &bank, (oc_engine_options){.thread_count = 3, .separates_launches = true}, 20);
    screened_search single = run_search(&task, &bank, (oc_engine_options){.thread_count = 1}, 1);
    assert_int_equal(plain.screened_count, 0);
    assert_true(plain.toplist.count[0] > 0);
    require_same_toplists(&threaded.toplist, &plain.toplist);
    require_same_toplists(&single.toplist, &plain.toplist);
    oc_toplist_free(&plain.toplist);
    oc_toplist_free(&threaded.toplist);
    oc_toplist_free(&single.toplist);
    free(bank.templates);
    free_task(&task);
    return single;
}

oc_recipe with_pulsar(double frequency_hz, double amplitude, double duty_cycle) {
    oc_recipe recipe = noise_recipe(SAMPLE_COUNT);
    recipe.pulsar_count = 1;
    recipe.pulsars[0] =
        (oc_pulsar){frequency_hz, amplitude, 5 * SAMPLE_COUNT * sample_s, 0.02, 1, duty_cycle};
    return recipe;
}

static struct {
    const char *words;
    int count;
    oc_logger before;
} warnings;

static void count_warning(void *context, oc_log_level level, const char *line) {
    (void)context;
    warnings.count += level == OC_LOG_WARNING && strstr(line, warnings.words);
}

void start_counting_warnings(const char *words) {
    warnings.words = words;
    warnings.count = 0;
    warnings.before = oc_set_logger((oc_logger){count_warning});
}

int stop_counting_warnings(void) {
    oc_set_logger(warnings.before);
    return warnings.count;
}
