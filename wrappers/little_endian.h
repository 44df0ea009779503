/* Little-endian fields of stored files. Each call moves the cursor past its field. */
#ifndef OC_LITTLE_ENDIAN_H
#define OC_LITTLE_ENDIAN_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "fields are copied as they are");

static inline void oc_take_bytes(const uint8_t **cursor, void *field, size_t size) {
    memcpy(field, *cursor, size);
    *cursor += size;
}

static inline void oc_put_bytes(uint8_t **cursor, const void *field, size_t size) {
    memcpy(*cursor, field, size);
    *cursor += size;
}

/* `field` is a scalar of fixed width, or an array of such. */
#define OC_TAKE(cursor, field) oc_take_bytes(&(cursor), &(field), sizeof(field))
#define OC_PUT(cursor, field) oc_put_bytes(&(cursor), &(field), sizeof(field))

#endif
