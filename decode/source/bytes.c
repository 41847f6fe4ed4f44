#include "decode/source/bytes.h"

#include "base/error.h"
#include "decode/source/archive.h"

#include <errno.h>
#include <fcntl.h>
#include <libavutil/error.h>
#include <libavutil/hash.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/mem.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_BYTES = 1 << 16, HASHED_BYTES = 1 << 16 };

bool ss_source_open(OpenedSource *source, const shotseg_source *given, shotseg_video *place, shotseg_error *error) {
    const bool files = !given->bytes && !given->read;
    if ((files && !given->path) || (given->bytes && given->read) || (!files && given->parts))
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "a source needs one of a path, bytes and a function that reads");
    *source = (OpenedSource){*given, PTHREAD_MUTEX_INITIALIZER, -1};
    const char *stand_in = given->bytes ? "<bytes>" : "<stream>";
    *place = (shotseg_video){.path = given->path ? given->path : stand_in,
                             .parts = given->parts && *given->parts ? given->parts : NULL,
                             .source = files ? NULL : source};
    return true;
}

static int64_t read_source(OpenedSource *source, int64_t at, void *to, size_t count) {
    const shotseg_source *given = &source->given;
    if (given->bytes) {
        memcpy(to, (const char *)given->bytes + at, count);
        return (int64_t)count;
    }
    pthread_mutex_lock(&source->lock);
    bool placed = true;
    if (given->seek && source->position != at)
        placed = given->seek(given->user, at, SEEK_SET) == at;
    const int64_t length = placed ? given->read(given->user, to, count) : -1;
    source->position = length < 0 ? -1 : at + length;
    pthread_mutex_unlock(&source->lock);
    return length;
}

static int64_t read_files(const Bytes *bytes, int64_t at, void *to, size_t count) {
    const Part *part = bytes->parts.items;
    ssize_t length;
    if (bytes->size < 0) {
        length = TEMP_FAILURE_RETRY(read(part->file, to, count));
    } else {
        int64_t start = 0;
        for (; at >= part->end; part++)
            start = part->end;
        count = SS_MIN(count, (size_t)(part->end - at));
        length = TEMP_FAILURE_RETRY(pread(part->file, to, count, part->offset + at - start));
    }
    return length < 0 ? AVERROR(errno) : length;
}

/* Some bytes, 0 at the end, or an FFmpeg error. */
static int64_t read_some(Bytes *bytes, int64_t at, void *to, size_t count) {
    if (bytes->size >= 0 && (at < 0 || at >= bytes->size))
        return 0;
    if (bytes->size >= 0)
        count = SS_MIN(count, (size_t)(bytes->size - at));
    if (!bytes->source)
        return read_files(bytes, at, to, count);
    const int64_t length = bytes->fault ? -1 : read_source(bytes->source, at, to, count);
    if (length >= 0 && length <= (int64_t)count)
        return length;
    bytes->fault = "reading it failed";
    return AVERROR(EIO);
}

void ss_bytes_peek(Bytes *bytes, int64_t at, void *to, size_t count) {
    size_t done = 0;
    while (done < count && at < bytes->size) {
        const int64_t length = read_some(bytes, at + (int64_t)done, (char *)to + done, count - done);
        if (length <= 0)
            break;
        done += length;
    }
    memset((char *)to + done, 0, count - done);
}

static bool take_fingerprint(Bytes *bytes, char fingerprint[FINGERPRINT_SIZE]) {
    struct AVHashContext *hash;
    if (av_hash_alloc(&hash, "murmur3") < 0)
        return false;
    av_hash_init(hash);
    uint8_t stretch[HASHED_BYTES];
    AV_WL64(stretch, bytes->size);
    av_hash_update(hash, stretch, 8);
    const int64_t length = SS_MIN(bytes->size, HASHED_BYTES);
    for (int last = 0; last < 2; last++) {
        ss_bytes_peek(bytes, last * (bytes->size - length), stretch, length);
        av_hash_update(hash, stretch, length);
    }
    av_hash_final_hex(hash, (uint8_t *)fingerprint, FINGERPRINT_SIZE);
    av_hash_freep(&hash);
    return true;
}

/* A file that only grows, as a recording does, is still the same up to its old size. */
static bool overwritten(Bytes *bytes) {
    if (bytes->source || bytes->size < 0)
        return false;
    struct stat status;
    if (fstat(bytes->parts.items[0].file, &status) != 0)
        return false;
    if (status.st_mtim.tv_sec == bytes->modified.tv_sec && status.st_mtim.tv_nsec == bytes->modified.tv_nsec)
        return false;
    bytes->modified = status.st_mtim;
    char fingerprint[FINGERPRINT_SIZE];
    if (!take_fingerprint(bytes, fingerprint))
        return false;
    return strcmp(fingerprint, bytes->fingerprint) != 0;
}

static int read_for_ffmpeg(void *opaque, uint8_t *to, int count) {
    Bytes *bytes = opaque;
    const int length = (int)read_some(bytes, bytes->position, to, count);
    if (overwritten(bytes))
        bytes->fault = "it was overwritten while being read";
    bytes->position += SS_MAX(length, 0);
    if (bytes->fault)
        return AVERROR(EIO);
    return length ? length : AVERROR_EOF;
}

static int64_t seek_for_ffmpeg(void *opaque, int64_t offset, int whence) {
    Bytes *bytes = opaque;
    if (whence & AVSEEK_SIZE)
        return bytes->size;
    if (whence == SEEK_END)
        offset += bytes->size;
    if (whence == SEEK_CUR)
        offset += bytes->position;
    if (offset < 0)
        return AVERROR(EINVAL);
    bytes->position = offset;
    return offset;
}

static bool add_member(Bytes *bytes, const char *path, shotseg_error *error) {
    Member member;
    if (!ss_member_open(path, &member, error))
        return false;
    bytes->size += member.size;
    if (SS_APPEND(bytes->parts, (Part){member.file, bytes->size, member.offset}))
        return true;
    close(member.file);
    return ss_out_of_memory(error);
}

static bool add_file(Bytes *bytes, const char *path, bool alone, shotseg_error *error) {
    if (ss_archive_of(path, NULL))
        return add_member(bytes, path, error);
    const bool standard_input = alone && strcmp(path, "-") == 0;
    const int file = standard_input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                    : open(path, O_RDONLY | O_CLOEXEC | (alone ? 0 : O_NONBLOCK));
    if (file < 0 && errno == ENOENT && strstr(path, "://"))
        return ss_fail(error, SHOTSEG_ERROR_INPUT,
                       "URLs are not fetched: download it, or in Python pass a file object, as from fsspec.open(url)");
    if (file < 0)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s", strerror(errno));
    struct stat status = {0};
    fstat(file, &status);
    const bool regular = S_ISREG(status.st_mode) && !standard_input;
    bytes->size = regular ? bytes->size + status.st_size : -1;
    if (!bytes->parts.count)
        bytes->modified = status.st_mtim;
    if (!SS_APPEND(bytes->parts, (Part){file, bytes->size})) {
        close(file);
        return ss_out_of_memory(error);
    }
    if (S_ISDIR(status.st_mode))
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "is a folder, not a video");
    if (regular && ss_named_as_archive(path))
        return ss_archive_refuse(path, error);
    if (!regular && !alone)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "only plain files can be joined");
    return true;
}

static bool open_files(Bytes *bytes, const shotseg_video *place, shotseg_error *error) {
    if (!add_file(bytes, place->path, !place->parts, error))
        return false;
    for (size_t i = 0; place->parts && place->parts[i]; i++)
        if (!add_file(bytes, place->parts[i], false, error)) {
            ss_name_file(error, place->parts[i]);
            return false;
        }
    return true;
}

static int64_t source_size(OpenedSource *source) {
    const shotseg_source *given = &source->given;
    if (given->bytes)
        return (int64_t)given->length;
    if (!given->seek)
        return -1;
    pthread_mutex_lock(&source->lock);
    const int64_t size = source->position = given->seek(given->user, 0, SEEK_END);
    pthread_mutex_unlock(&source->lock);
    return size;
}

static bool open_source(Bytes *bytes, OpenedSource *source, shotseg_error *error) {
    bytes->source = source;
    bytes->size = source_size(source);
    if (bytes->size < 0 && source->given.seek)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "seeking in it failed");
    return true;
}

static bool open_place(Bytes *bytes, const shotseg_video *place, shotseg_error *error) {
    const bool opened = place->source ? open_source(bytes, place->source, error) : open_files(bytes, place, error);
    if (!opened)
        return false;
    const bool piped = bytes->size < 0;
    uint8_t *buffer = av_malloc(BUFFER_BYTES);
    if (!buffer)
        return ss_out_of_memory(error);
    bytes->io =
        avio_alloc_context(buffer, BUFFER_BYTES, 0, bytes, read_for_ffmpeg, NULL, piped ? NULL : seek_for_ffmpeg);
    if (!bytes->io) {
        av_free(buffer);
        return ss_out_of_memory(error);
    }
    if (!piped && !take_fingerprint(bytes, bytes->fingerprint))
        return ss_out_of_memory(error);
    return true;
}

Bytes *ss_bytes_open(const shotseg_video *place, shotseg_error *error) {
    Bytes *bytes = calloc(1, sizeof *bytes);
    if (!bytes) {
        ss_out_of_memory(error);
        return NULL;
    }
    if (open_place(bytes, place, error))
        return bytes;
    ss_bytes_close(bytes);
    return NULL;
}

void ss_bytes_close(Bytes *bytes) {
    if (!bytes)
        return;
    for (size_t i = 0; i < bytes->parts.count; i++)
        close(bytes->parts.items[i].file);
    free(bytes->parts.items);
    if (bytes->io)
        av_freep(&bytes->io->buffer);
    avio_context_free(&bytes->io);
    free(bytes);
}

/* Opening a named pipe would wait for a writer. */
static bool opens_at_once(const shotseg_video *place) {
    if (place->source || ss_archive_of(place->path, NULL))
        return true;
    struct stat status;
    return stat(place->path, &status) == 0 && S_ISREG(status.st_mode);
}

bool ss_fingerprint(const shotseg_video *place, char fingerprint[FINGERPRINT_SIZE]) {
    Bytes *bytes = opens_at_once(place) ? ss_bytes_open(place, NULL) : NULL;
    snprintf(fingerprint, FINGERPRINT_SIZE, "%s", bytes ? bytes->fingerprint : "");
    ss_bytes_close(bytes);
    return fingerprint[0] != '\0';
}
