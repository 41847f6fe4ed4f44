#include "decode/archive/archive_file.h"

#include <errno.h>
#include <string.h>

static la_ssize_t read_block(struct archive *reader, void *user, const void **block) {
    ArchiveFile *file = user;
    const ssize_t length = TEMP_FAILURE_RETRY(pread(file->descriptor, file->block, sizeof file->block, file->position));
    if (length < 0) {
        archive_set_error(reader, errno, "%s", strerror(errno));
        return ARCHIVE_FATAL;
    }
    file->position += length;
    *block = file->block;
    return length;
}

static la_int64_t seek(struct archive *reader, void *user, la_int64_t offset, int whence) {
    (void)reader;
    ArchiveFile *file = user;
    int64_t origin = 0;
    if (whence == SEEK_CUR)
        origin = file->position;
    if (whence == SEEK_END)
        origin = file->size;
    if (offset < -origin || offset > INT64_MAX - origin)
        return ARCHIVE_FATAL;
    file->position = origin + offset;
    return file->position;
}

/* libarchive reads whatever is not skipped, and so notices an end that comes too early. */
static la_int64_t skip(struct archive *reader, void *user, la_int64_t count) {
    (void)reader;
    ArchiveFile *file = user;
    if (count > file->size - file->position)
        return 0;
    file->position += count;
    return count;
}

bool ss_archive_file_attach(ArchiveFile *file, struct archive *reader) {
    file->position = 0;
    archive_read_set_callback_data(reader, file);
    archive_read_set_read_callback(reader, read_block);
    archive_read_set_seek_callback(reader, seek);
    archive_read_set_skip_callback(reader, skip);
    return archive_read_open1(reader) == ARCHIVE_OK;
}
