/* The screen in 16 bits is a loss while most templates have many peaks, as when a list is filling,
 * or while the data are too bright for it. It then pauses, for longer after each further loss. */
#ifndef OC_SCREEN_PAUSE_H
#define OC_SCREEN_PAUSE_H

#include "demod/integers.h"

#include <math.h>
#include <stdbool.h>

/* Times are counted in templates of single precision, and pauses in templates. */
typedef struct {
    float most_saving, most_loss;
    uint32_t first_pause, growth, longest_pause;
} oc_pause_rule;

typedef struct {
    float saving; /* of late */
    uint32_t length, left;
} oc_screen_pause;

/* Whether the next `count` templates go without the screen. */
static inline bool oc_screen_is_paused(oc_screen_pause *pause, uint32_t count) {
    const bool is_paused = pause->left > 0;
    pause->left -= oc_min_u32(pause->left, count);
    return is_paused;
}

/* `saving` is negative for a loss. */
static inline void oc_weigh_screen(oc_screen_pause *pause, oc_pause_rule rule, float saving) {
    pause->saving = fminf(rule.most_saving, pause->saving + saving);
    if (pause->saving == rule.most_saving)
        pause->length = 0;
    if (pause->saving < -rule.most_loss) {
        pause->length =
            oc_min_u32(rule.growth * pause->length + rule.first_pause, rule.longest_pause);
        pause->left = pause->length;
        pause->saving = 0;
    }
}

#endif
