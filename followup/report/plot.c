#include "followup/report/plot.h"

#include "wrappers/os/scratch.h"
#include "wrappers/process/starvation.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { GIZA_NAME_BYTES = 256, LIMIT_BYTES = 1 << 26 };

typedef struct {
    const char *device, *suffix;
    const char *ending; /* which a file has within its last bytes if it is whole */
} picture_format;

typedef struct {
    const char *device, *path;
    double width, height;
    void (*draw)(const void *);
    const void *content;
    bool lacked_memory;
} picture;

/* Without memory giza crashes, or leaves parts of the picture out. */
static void draw_picture(void *context) {
    picture *self = context;
    const bool is_open = giza_open_device_size(self->device, self->path, self->width, self->height,
                                               GIZA_UNITS_DEVICE) > 0;
    self->lacked_memory = errno == ENOMEM;
    if (!is_open || self->lacked_memory)
        return;
    self->draw(self->content);
    self->lacked_memory = errno == ENOMEM;
    giza_close_device();
    self->lacked_memory |= errno == ENOMEM;
}

/* giza tells of a failure only by printing it. */
static bool draw_with_memory(picture *job) {
    char complaints[512] = "";
    FILE *usual = stderr, *listener = fmemopen(complaints, sizeof complaints - 1, "w");
    if (!listener)
        return false;
    setbuf(listener, NULL);
    stderr = listener;
    const bool survived = oc_survives_starvation(draw_picture, job);
    stderr = usual;
    fclose(listener);
    fputs(complaints, stderr);
    return survived && !job->lacked_memory && !strstr(complaints, "out of memory");
}

static bool is_whole(oc_bytes file, const char *ending) {
    enum { TAIL_BYTES = 16 };
    return file.size >= TAIL_BYTES &&
           memmem(file.data + file.size - TAIL_BYTES, TAIL_BYTES, ending, strlen(ending));
}

/* giza writes only to a named file, and does not report a failure to write it. */
static oc_status plot(picture_format format, picture job, oc_bytes *bytes) {
    oc_path scratch;
    OC_TRY(oc_make_scratch_file(format.suffix, &scratch));
    const char *path = scratch.text;
    job.device = format.device;
    job.path = path;
    const oc_status status =
        strlen(path) >= GIZA_NAME_BYTES
            ? OC_FAIL(OC_ERROR_IO, "%s: that path is too long for a plot; shorten TMPDIR", path)
        : draw_with_memory(&job) ? oc_read_file(path, LIMIT_BYTES, bytes)
                                 : OC_FAIL(OC_ERROR_MEMORY, "out of memory while drawing a plot");
    unlink(path);
    if (status == OC_OK && !is_whole(*bytes, format.ending))
        return OC_FAIL(OC_ERROR_IO, "%s: a plot could not be written there", path);
    return status;
}

oc_status oc_plot_svg(double width, double height, void (*draw)(const void *), const void *content,
                      oc_bytes *svg) {
    return plot((picture_format){"/svg", ".svg", "</svg>"},
                (picture){.width = width, height, draw, content}, svg);
}

oc_status oc_plot_png(double width, double height, void (*draw)(const void *), const void *content,
                      oc_bytes *png) {
    return plot((picture_format){"/png", ".png", "IEND"},
                (picture){.width = width, height, draw, content}, png);
}
