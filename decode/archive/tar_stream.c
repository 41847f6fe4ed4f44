#include "decode/archive/tar_stream.h"

#include "base/error.h"
#include "base/list.h"
#include "base/output/staging.h"
#include "decode/archive/catalog.h"

#include <errno.h>
#include <sys/statvfs.h>

enum {
    PLAIN_WINDOW = 8 * TAR_BLOCK, /* listing a plain tar needs only its headers */
    SHARE_OF_FREE_SPACE = 8,      /* an unpacked tar may take one part in so many */
};

static void stop_decompressing(TarStream *stream) {
    archive_read_free(stream->decompressor);
    stream->decompressor = NULL;
    stream->window_start = stream->window_length = 0;
}

static bool start_decompressing(TarStream *stream) {
    stop_decompressing(stream);
    struct archive *reader = archive_read_new();
    if (!reader)
        return ss_out_of_memory(&stream->failure);
    archive_read_support_format_raw(reader);
    archive_read_support_filter_gzip(reader);
    archive_read_support_filter_bzip2(reader);
    archive_read_support_filter_xz(reader);
    archive_read_support_filter_zstd(reader);
    struct archive_entry *header;
    if (ss_archive_file_attach(stream->file, reader) && archive_read_next_header(reader, &header) == ARCHIVE_OK) {
        stream->decompressor = reader;
        return true;
    }
    ss_set_error(&stream->failure, SHOTSEG_ERROR_INPUT, "%s", ss_libarchive_cause(reader));
    archive_read_free(reader);
    return false;
}

void ss_tar_stream_open(TarStream *stream, ArchiveFile *file) {
    *stream = (TarStream){.file = file, .unpacked = -1, .size = file->size};
    if (!file->size || !start_decompressing(stream))
        return;
    stream->compressed = archive_filter_code(stream->decompressor, 0) != ARCHIVE_FILTER_NONE;
    if (stream->compressed)
        stream->size = 0;
    else
        stop_decompressing(stream);
}

void ss_tar_stream_close(TarStream *stream) {
    stop_decompressing(stream);
    if (stream->unpacked >= 0)
        close(stream->unpacked);
}

int ss_tar_stream_plain_file(const TarStream *stream) {
    return stream->compressed ? stream->unpacked : stream->file->descriptor;
}

static void read_window(TarStream *stream, int file, int64_t position) {
    const ssize_t length = TEMP_FAILURE_RETRY(pread(file, stream->window, PLAIN_WINDOW, position));
    if (length < 0)
        ss_set_error(&stream->failure, SHOTSEG_ERROR_INPUT, "%s", strerror(errno));
    stream->window_start = position;
    stream->window_length = SS_MAX(length, 0);
}

/* Block by block, since libarchive gives nothing of a request that runs into damage. False if nothing is left. */
static bool decompress_next_window(TarStream *stream) {
    stream->window_start += stream->window_length;
    stream->window_length = 0;
    while (stream->window_length < (int64_t)sizeof stream->window) {
        const la_ssize_t length =
            archive_read_data(stream->decompressor, stream->window + stream->window_length, TAR_BLOCK);
        if (length < 0 && !stream->failure.status)
            ss_set_error(&stream->failure, SHOTSEG_ERROR_INPUT, "%s", ss_libarchive_cause(stream->decompressor));
        stream->window_length += SS_MAX(length, 0);
        if (length < TAR_BLOCK)
            break;
    }
    stream->size = SS_MAX(stream->size, stream->window_start + stream->window_length);
    return stream->window_length > 0;
}

static bool in_window(const TarStream *stream, int64_t position) {
    return position >= stream->window_start && position < stream->window_start + stream->window_length;
}

static void decompress_up_to(TarStream *stream, int64_t position) {
    if (!stream->decompressor || position < stream->window_start) {
        stream->restarts++;
        if (!start_decompressing(stream))
            return;
    }
    while (!in_window(stream, position))
        if (!decompress_next_window(stream))
            return;
}

int64_t ss_tar_stream_view(TarStream *stream, int64_t position, const uint8_t **bytes) {
    const int plain_file = ss_tar_stream_plain_file(stream);
    if (!in_window(stream, position)) {
        if (plain_file >= 0)
            read_window(stream, plain_file, position);
        else
            decompress_up_to(stream, position);
    }
    if (!in_window(stream, position))
        return 0;
    *bytes = stream->window + (position - stream->window_start);
    return stream->window_start + stream->window_length - position;
}

static bool has_room(int file, int64_t bytes) {
    struct statvfs disk;
    if (fstatvfs(file, &disk) != 0)
        return false;
    return (double)bytes * SHARE_OF_FREE_SPACE < (double)disk.f_bavail * (double)disk.f_frsize;
}

static bool copy_all(TarStream *stream, int file) {
    for (int64_t position = 0; position < stream->size;) {
        const uint8_t *bytes;
        const int64_t length = ss_tar_stream_view(stream, position, &bytes);
        if (!length || write(file, bytes, length) != length)
            return false;
        position += length;
    }
    return true;
}

void ss_tar_stream_unpack(TarStream *stream) {
    const int file = ss_nameless_file();
    if (file < 0)
        return;
    if (!has_room(file, stream->size) || !copy_all(stream, file)) {
        close(file);
        return;
    }
    stop_decompressing(stream);
    stream->unpacked = file;
}
