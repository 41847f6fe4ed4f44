#include "base/output/append.h"

#include "base/list.h"
#include "base/output/guard.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

bool ss_copy_bytes(int from, int64_t offset, int64_t size, FILE *to) {
    char block[1 << 16];
    while (size > 0) {
        const ssize_t length = pread(from, block, (size_t)SS_MIN(size, (int64_t)sizeof block), offset);
        if (length <= 0)
            return length == 0;
        if (fwrite(block, 1, (size_t)length, to) != (size_t)length)
            return false;
        offset += length;
        size -= length;
    }
    return true;
}

static bool write_synced(FILE *file, int64_t offset, int addition, int64_t skipped, int64_t size) {
    if (fseeko(file, offset + skipped, SEEK_SET) != 0)
        return false;
    if (!ss_copy_bytes(addition, skipped, size, file))
        return false;
    return fsync(fileno(file)) == 0;
}

/* Cutting first also removes what a killed writer has left behind the end. */
static bool reset_to_zeros(FILE *file, int64_t offset, int64_t zeros) {
    if (ftruncate(fileno(file), offset) != 0)
        return false;
    return ftruncate(fileno(file), offset + zeros) == 0;
}

static bool append(FILE *file, int64_t offset, int addition, int64_t head_size) {
    const int64_t end_marker = 2 * head_size;
    setvbuf(file, NULL, _IONBF, 0); /* so that nothing is left to be written after a failure */
    bool written = reset_to_zeros(file, offset, end_marker);
    if (written)
        written = write_synced(file, offset, addition, head_size, INT64_MAX);
    if (written)
        written = write_synced(file, offset, addition, 0, head_size);
    if (written)
        return true;
    const int cause = errno;
    reset_to_zeros(file, offset, end_marker);
    errno = cause;
    return false;
}

bool ss_file_append(const char *path, int64_t offset, const char *addition, size_t head_size, shotseg_error *error) {
    const int source = open(addition, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return ss_cannot_write(path, error);
    FILE *file = fopen(path, "r+e");
    const bool written = file && append(file, offset, source, (int64_t)head_size);
    if (!written)
        ss_cannot_write(path, error);
    if (file)
        fclose(file);
    close(source);
    return written;
}
