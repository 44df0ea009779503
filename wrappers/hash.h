/* XXH3, for checksums and identities. It guards against accidents, not against forgery. */
#ifndef OC_HASH_H
#define OC_HASH_H

#include <stddef.h>
#include <stdint.h>

/* Chain calls through `seed` to hash several pieces. */
uint64_t oc_hash(uint64_t seed, const void *data, size_t size);

#endif
