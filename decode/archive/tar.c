#include "decode/archive/tar.h"

#include "base/error.h"
#include "base/list.h"

#include <archive_entry.h>
#include <inttypes.h>

enum {
    END_MARKER = 2 * TAR_BLOCK,    /* the zeros that end a tar, before any padding */
    USUAL_RECORD = 20 * TAR_BLOCK, /* most writers pad a tar to a multiple of this */
    LARGEST_RECORD = 4 << 20,      /* for tape, records are powers of two up to about this */
    MAGIC_OFFSET = 257,            /* of "ustar" in a header */
};

/* libarchive's tar reader, started somewhere in the stream. */
typedef struct {
    struct archive *archive;
    TarStream *stream;
    int64_t start, position;
} TarReader;

static la_ssize_t read_bytes(struct archive *archive, void *user, const void **bytes) {
    (void)archive;
    TarReader *reader = user;
    const int64_t length = ss_tar_stream_view(reader->stream, reader->position, (const uint8_t **)bytes);
    reader->position += length;
    return length;
}

/* libarchive reads whatever is not skipped, and so notices an end that comes too early. */
static la_int64_t skip_bytes(struct archive *archive, void *user, la_int64_t count) {
    (void)archive;
    TarReader *reader = user;
    const int64_t skipped = SS_CLAMP(reader->stream->size - reader->position, 0, count);
    reader->position += skipped;
    return skipped;
}

/* Free `reader->archive` whatever the outcome. */
static bool open_reader(TarReader *reader, TarStream *stream, int64_t start) {
    *reader = (TarReader){archive_read_new(), stream, start, start};
    if (!reader->archive)
        return false;
    archive_read_support_format_tar(reader->archive);
    return archive_read_open2(reader->archive, reader, NULL, read_bytes, skip_bytes, NULL) == ARCHIVE_OK;
}

static bool read_header(TarReader *reader, struct archive_entry **header, int *status) {
    *status = archive_read_next_header(reader->archive, header);
    return *status == ARCHIVE_OK || *status == ARCHIVE_WARN;
}

/* The position after what libarchive has used. */
static int64_t consumed(const TarReader *reader) {
    return reader->start + archive_filter_bytes(reader->archive, 0);
}

/* Where a run of members stopped. */
typedef struct {
    bool damaged;     /* at something that is neither a member nor zeros nor the end of the file */
    int64_t end;      /* of the last member */
    int64_t go_on_at; /* the first block that libarchive has not used */
} MembersEnd;

/* Adds the members from `start` on, which belong to the tar that begins at `tar_start`. */
static MembersEnd list_members(TarStream *stream, Catalog *catalog, int64_t start, int64_t tar_start) {
    TarReader reader;
    MembersEnd stop = {.damaged = true, .end = start, .go_on_at = start + TAR_BLOCK};
    if (!open_reader(&reader, stream, start)) {
        ss_catalog_fault(catalog, "there is no tar header at byte %" PRId64, start);
        archive_read_free(reader.archive);
        return stop;
    }
    struct archive_entry *header;
    int status;
    while (read_header(&reader, &header, &status)) {
        const int64_t data = archive_entry_sparse_count(header) ? -1 : consumed(&reader);
        ss_catalog_add(catalog, header, (MemberPlace){stop.end, data, archive_entry_size(header), tar_start});
        status = archive_read_data_skip(reader.archive);
        if (status != ARCHIVE_OK)
            break;
        stop.end = consumed(&reader);
    }
    stop.damaged = status != ARCHIVE_EOF;
    stop.go_on_at = consumed(&reader) / TAR_BLOCK * TAR_BLOCK;
    if (stop.damaged) {
        ss_catalog_fault(catalog, "it is damaged or cut short after byte %" PRId64 " (%s)", stop.end,
                         ss_libarchive_cause(reader.archive));
        stop.go_on_at = SS_MAX(stop.go_on_at, stop.end + TAR_BLOCK);
    }
    archive_read_free(reader.archive);
    return stop;
}

static bool holds_data(const uint8_t *block, int64_t length) {
    static const uint8_t zeros[TAR_BLOCK];
    return memcmp(block, zeros, length) != 0;
}

static bool looks_like_header(const uint8_t *block, int64_t length) {
    return length == TAR_BLOCK && memcmp(block + MAGIC_OFFSET, "ustar", 5) == 0;
}

/* Moves `position` to the next block that is `wanted`. False if the stream ends first: then it is at that end. */
static bool find_block(TarStream *stream, int64_t *position, bool (*wanted)(const uint8_t *, int64_t)) {
    for (;;) {
        const uint8_t *block;
        const int64_t available = ss_tar_stream_view(stream, *position, &block);
        const int64_t length = SS_MIN(available, TAR_BLOCK);
        if (!length)
            return false;
        if (wanted(block, length))
            return true;
        *position += length;
    }
}

/* Whether a writer would end a tar of `length` bytes with so many zeros. More than that is a member that was wiped, or
 * room that a copy took and never filled. */
static bool is_proper_end(int64_t zeros, int64_t length, bool ends_file) {
    if (zeros < (ends_file ? TAR_BLOCK : END_MARKER))
        return false;
    int64_t record = SS_MIN(length & -length, LARGEST_RECORD); /* the largest power of two that divides it */
    if (ends_file || length % USUAL_RECORD == 0)
        record = SS_MAX(record, USUAL_RECORD);
    return zeros < END_MARKER + record;
}

static void list_all(TarStream *stream, Catalog *catalog) {
    int64_t tar_start = 0, position = 0;
    for (bool more = true; more;) {
        const MembersEnd stop = list_members(stream, catalog, position, tar_start);
        position = stop.go_on_at;
        if (stop.damaged) {
            more = find_block(stream, &position, looks_like_header);
            continue;
        }
        more = find_block(stream, &position, holds_data);
        const int64_t zeros = position - stop.end;
        if (is_proper_end(zeros, position - tar_start, !more))
            tar_start = position;
        else if (zeros < TAR_BLOCK)
            ss_catalog_fault(catalog, "it is cut short at byte %" PRId64 ", where a tar's end marker is missing",
                             stop.end);
        else
            ss_catalog_fault(catalog, "there are %" PRId64 " zeros at byte %" PRId64 ", where a member should be",
                             zeros, stop.end);
    }
}

void ss_tar_list(TarStream *stream, Catalog *catalog) {
    list_all(stream, catalog);
    if (stream->failure.status) {
        catalog->fault.status = SHOTSEG_OK; /* any other fault only follows from this one */
        ss_catalog_fault(catalog, "%s", stream->failure.message);
    }
}

int ss_tar_unpack_member(TarStream *stream, MemberPlace place, shotseg_error *error) {
    TarReader reader;
    struct archive_entry *header;
    int status, file = -1;
    if (open_reader(&reader, stream, place.header) && read_header(&reader, &header, &status))
        file = ss_unpack_member(reader.archive, error);
    else
        ss_set_error(error, SHOTSEG_ERROR_INPUT, "cannot read its header in the archive");
    archive_read_free(reader.archive);
    return file;
}
