#include "wrappers/plot.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { GIZA_NAME_BYTES = 256, SVG_LIMIT_BYTES = 1 << 26 };

/* Without memory giza leaves parts of the picture out, and only errno tells. */
static oc_status draw_into(const char *path, double width, double height,
                           void (*draw)(const void *), const void *content) {
    errno = 0;
    const bool is_open = giza_open_device_size("/svg", path, width, height, GIZA_UNITS_DEVICE) > 0;
    bool lacked_memory = errno == ENOMEM;
    if (is_open) {
        if (!lacked_memory)
            draw(content);
        lacked_memory |= errno == ENOMEM;
        giza_close_device();
    }
    return lacked_memory || errno == ENOMEM ? OC_FAIL(OC_ERROR_MEMORY, "out of memory for a plot")
                                            : OC_OK;
}

/* giza writes only to a named file, and does not report a failure to write it. */
oc_status oc_plot_svg(double width, double height, void (*draw)(const void *), const void *content,
                      oc_bytes *svg) {
    const char *folder = getenv("TMPDIR");
    folder = folder && *folder ? folder : P_tmpdir;
    char path[GIZA_NAME_BYTES];
    snprintf(path, sizeof path, "%s/orbitcomb-XXXXXX.svg", folder);
    const int file = mkstemps(path, strlen(".svg"));
    if (file < 0)
        return OC_FAIL(OC_ERROR_IO, "%s: cannot make a scratch file there: %s", folder,
                       strerror(errno));
    close(file);
    oc_status status = draw_into(path, width, height, draw, content);
    if (status == OC_OK)
        status = oc_read_file(path, SVG_LIMIT_BYTES, svg);
    unlink(path);
    if (status == OC_OK && !strstr((const char *)svg->data, "</svg>"))
        return OC_FAIL(OC_ERROR_IO, "%s: a plot could not be written there", folder);
    return status;
}
