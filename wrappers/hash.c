#include "wrappers/hash.h"

#ifndef __clang_analyzer__
#define XXH_INLINE_ALL /* one shared library fewer to ship */
#endif
#include <xxhash.h>

uint64_t oc_hash(uint64_t seed, const void *data, size_t size) {
    return XXH3_64bits_withSeed(data, size, seed);
}
