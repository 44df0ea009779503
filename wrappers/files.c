#include "wrappers/files.h"

#include "wrappers/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

static oc_status read_stream(gzFile file, const char *path, size_t limit_bytes, oc_bytes *bytes) {
    for (size_t capacity = 1 << 16;; capacity *= 4) {
        if (capacity > limit_bytes)
            capacity = limit_bytes + 1;
        uint8_t *grown = realloc(bytes->data, capacity + 1);
        if (!grown)
            return OC_FAIL(OC_ERROR_MEMORY, "%s: out of memory while reading it", path);
        bytes->data = grown;
        bytes->size += gzfread(grown + bytes->size, 1, capacity - bytes->size, file);
        grown[bytes->size] = 0;
        int code = Z_OK;
        gzerror(file, &code);
        if (code == Z_ERRNO)
            return OC_FAIL(OC_ERROR_IO, "%s: cannot read it: %s", path, strerror(errno));
        if (code != Z_OK)
            return OC_FAIL(OC_ERROR_IO, "%s: its gzip data is %s after %zu unpacked bytes", path,
                           code == Z_BUF_ERROR ? "truncated" : "damaged", bytes->size);
        if (bytes->size > limit_bytes)
            return OC_FAIL(OC_ERROR_VALUE, "%s: larger than the limit of %zu bytes", path,
                           limit_bytes);
        if (bytes->size < capacity)
            return OC_OK;
    }
}

oc_status oc_read_file(const char *path, size_t limit_bytes, oc_bytes *bytes) {
    *bytes = (oc_bytes){0};
    gzFile file = gzopen(path, "rbe");
    if (!file)
        return OC_FAIL(OC_ERROR_IO, "%s: cannot open it: %s", path, strerror(errno));
    const oc_status status = read_stream(file, path, limit_bytes, bytes);
    gzclose(file);
    if (status != OC_OK) {
        free(bytes->data);
        *bytes = (oc_bytes){0};
    }
    return status;
}

static oc_status cannot_write(const char *path) {
    return OC_FAIL(OC_ERROR_IO, "%s: cannot write it: %s", path, strerror(errno));
}

static bool is_stream(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && (S_ISCHR(about.st_mode) || S_ISFIFO(about.st_mode));
}

/* Follows links, so that a link's target is replaced and the link stays. */
static bool resolve(const char *path, char resolved[PATH_MAX]) {
    if (realpath(path, resolved))
        return true;
    char for_folder[PATH_MAX], for_name[PATH_MAX], folder[PATH_MAX];
    if (errno != ENOENT || !*path || path[strlen(path) - 1] == '/')
        return false;
    snprintf(for_folder, PATH_MAX, "%s", path);
    snprintf(for_name, PATH_MAX, "%s", path);
    return realpath(dirname(for_folder), folder) &&
           snprintf(resolved, PATH_MAX, "%s/%s", folder, basename(for_name)) < PATH_MAX;
}

/* A file written beside its target, under a name that no other process uses. */
typedef struct {
    char target[PATH_MAX], path[PATH_MAX + 32];
    FILE *stream;
} draft;

static bool open_draft(const char *path, draft *file) {
    struct stat about;
    if (!resolve(path, file->target))
        return false;
    if (stat(file->target, &about) == 0 && S_ISDIR(about.st_mode)) {
        errno = EISDIR;
        return false;
    }
    snprintf(file->path, sizeof file->path, "%s.%ld.tmp", file->target, (long)getpid());
    unlink(file->path);
    file->stream = fopen(file->path, "wbxe");
    return file->stream != NULL;
}

static bool write_and_close(FILE *stream, const void *data, size_t size, bool sync) {
    const bool written = fwrite(data, 1, size, stream) == size && fflush(stream) == 0 &&
                         (!sync || fsync(fileno(stream)) == 0);
    return fclose(stream) == 0 && written;
}

/* Makes a rename durable. Some file systems cannot sync a folder, which is no failure. */
static void sync_folder_of(char *path) {
    const int folder = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

oc_status oc_replace_file(const char *path, const void *data, size_t size) {
    if (is_stream(path)) {
        FILE *stream = fopen(path, "wbe");
        return stream && write_and_close(stream, data, size, false) ? OC_OK : cannot_write(path);
    }
    draft file;
    if (!open_draft(path, &file))
        return cannot_write(path);
    if (!write_and_close(file.stream, data, size, true) || rename(file.path, file.target) != 0) {
        const oc_status status = cannot_write(path);
        unlink(file.path);
        return status;
    }
    sync_folder_of(file.target);
    return OC_OK;
}

oc_status oc_replace_file_gzip(const char *path, const void *data, size_t size) {
    enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS, MEMORY_LEVEL = 8 };
    z_stream packer = {.next_in = data, .avail_in = (uInt)size};
    if (deflateInit2(&packer, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        return OC_FAIL(OC_ERROR_MEMORY, "%s: out of memory while packing it", path);
    packer.avail_out = (uInt)deflateBound(&packer, size);
    uint8_t *packed = oc_allocate(packer.avail_out, 1);
    oc_status status = OC_ERROR_MEMORY;
    if (packed) {
        packer.next_out = packed;
        deflate(&packer, Z_FINISH); /* cannot fail with deflateBound() bytes of room */
        status = oc_replace_file(path, packed, packer.total_out);
    }
    deflateEnd(&packer);
    free(packed);
    return status;
}

oc_status oc_replace_file_printing(const char *path, void (*print)(FILE *, const void *),
                                   const void *content) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    bool printed = false;
    if (stream) {
        print(stream, content);
        printed = !ferror(stream);
        printed = fclose(stream) == 0 && printed;
    }
    const oc_status status =
        printed ? oc_replace_file(path, text, size)
                : OC_FAIL(OC_ERROR_MEMORY, "%s: out of memory while writing it", path);
    free(text);
    return status;
}

oc_status oc_check_writable(const char *path) {
    if (is_stream(path))
        return access(path, W_OK) == 0 ? OC_OK : cannot_write(path);
    draft file;
    if (!open_draft(path, &file))
        return cannot_write(path);
    fclose(file.stream);
    unlink(file.path);
    return OC_OK;
}

bool oc_file_exists(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

void oc_remove_file(const char *path) {
    char target[PATH_MAX];
    if (oc_file_exists(path) && resolve(path, target))
        unlink(target);
}

bool oc_same_file(const char *first, const char *second) {
    char first_resolved[PATH_MAX], second_resolved[PATH_MAX];
    return !is_stream(first) && resolve(first, first_resolved) &&
           resolve(second, second_resolved) && strcmp(first_resolved, second_resolved) == 0;
}

bool oc_cache_path(const char *name, char *path, size_t capacity) {
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char folder[PATH_MAX];
    if (cache && *cache)
        snprintf(folder, sizeof folder, "%s", cache);
    else if (home && *home)
        snprintf(folder, sizeof folder, "%s/.cache", home);
    else
        return false;
    mkdir(folder, 0700);
    strncat(folder, "/orbitcomb", sizeof folder - strlen(folder) - 1);
    mkdir(folder, 0700);
    return (size_t)snprintf(path, capacity, "%s/%s", folder, name) < capacity;
}
