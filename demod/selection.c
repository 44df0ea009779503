/* Hoare's selection, with no branch that depends on a value. On noise such a branch goes wrong half
 * of the time, which makes GSL's selection several times slower. */
#include "demod/selection.h"

#include <stdbool.h>

/* Moves the values below the pivot to the front, and returns their count. */
static inline size_t partition(float *values, size_t count, float pivot, bool takes_equal) {
    size_t front = 0;
    for (size_t index = 0; index < count; index++) {
        const float value = values[index];
        values[index] = values[front];
        values[front] = value;
        front += (size_t)(takes_equal ? !(value > pivot) : value < pivot);
    }
    return front;
}

static float middle_of(float a, float b, float c) {
    const float low = a < b ? a : b, high = a < b ? b : a;
    const float capped = c < high ? c : high;
    return capped > low ? capped : low;
}

float oc_select(float *values, size_t count, size_t rank) {
    while (count > 1) {
        const float pivot = middle_of(values[count / 4], values[count / 2], values[3 * count / 4]);
        size_t front = partition(values, count, pivot, false);
        if (front == 0) { /* the pivot is the least value, and there may be many like it */
            front = partition(values, count, pivot, true);
            if (rank < front)
                return pivot;
        }
        if (rank < front) {
            count = front;
        } else {
            values += front;
            count -= front;
            rank -= front;
        }
    }
    return *values;
}

double oc_median(float *values, size_t count) {
    const float upper = oc_select(values, count, count / 2);
    if (count % 2)
        return upper;
    float lower = *values;
    for (size_t index = 1; index < count / 2; index++)
        lower = values[index] > lower ? values[index] : lower;
    return 0.5 * (lower + upper);
}
