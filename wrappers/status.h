/* Status codes, and the message that goes with the latest failure. */
#ifndef OC_STATUS_H
#define OC_STATUS_H

/* The values are the programs' exit codes; 1 to 5 are stock BRP4's. */
typedef enum {
    OC_OK = 0,
    OC_ERROR_MEMORY = 1,
    OC_ERROR_FILE_KIND = 2,
    OC_ERROR_IO = 3,
    OC_ERROR_VALUE = 4,
    OC_ERROR_OTHER = 5,
    OC_ERROR_NO_DEVICE = 6,
    OC_ERROR_DEVICE_MEMORY = 7,
    OC_ERROR_DEVICE_BUSY = 8,
    OC_ERROR_DEVICE_LOST = 9,
    OC_ERROR_DEVICE_WRONG = 10,
    OC_ERROR_DEVICE_STALLED = 11,
    OC_STOPPED = 12, /* on the host's request */
} oc_status;

#define OC_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Sets this thread's failure message. An argument may be oc_error_message(), to add context. */
void oc_set_error_message(const char *format, ...) OC_PRINTF(1);
const char *oc_error_message(void);

#define OC_FAIL(status, ...) (oc_set_error_message(__VA_ARGS__), (oc_status)(status))

#define OC_TRY(call)                                                                               \
    do {                                                                                           \
        const oc_status try_status = (call);                                                       \
        if (try_status != OC_OK)                                                                   \
            return try_status;                                                                     \
    } while (0)

#define OC_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
