#include "decode/archive/zip.h"

#include "base/error.h"

#include <archive_entry.h>
#include <libavutil/intreadwrite.h>

enum { LOCAL_HEADER = 30, END_RECORD = 22, LONGEST_COMMENT = 65535, MANY_ENTRIES = 65535 };

static bool read_at(const ArchiveFile *file, int64_t position, uint8_t *bytes, size_t count) {
    return pread(file->descriptor, bytes, count, position) == (ssize_t)count;
}

bool ss_begins_as_zip(const ArchiveFile *file) {
    uint8_t start[4];
    if (!read_at(file, 0, start, sizeof start))
        return false;
    return memcmp(start, "PK\3\4", 4) == 0 || memcmp(start, "PK\5\6", 4) == 0;
}

void ss_zip_close(ZipReader *zip) {
    archive_read_free(zip->archive);
    *zip = (ZipReader){zip->file};
}

static bool start_reading(ZipReader *zip, shotseg_error *error) {
    ss_zip_close(zip);
    zip->archive = archive_read_new();
    if (!zip->archive)
        return ss_out_of_memory(error);
    archive_read_support_format_zip(zip->archive);
    if (!ss_archive_file_attach(zip->file, zip->archive))
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s", ss_libarchive_cause(zip->archive));
    return true;
}

/* ARCHIVE_OK, ARCHIVE_EOF or a failure. A name that cannot be converted is no failure. */
static int read_header(ZipReader *zip, struct archive_entry **header) {
    const int status = archive_read_next_header(zip->archive, header);
    zip->entries_read++;
    return status == ARCHIVE_WARN ? ARCHIVE_OK : status;
}

/* How many entries the record at the zip's end counts. Negative if there is no such record. */
static int stated_entries(const ArchiveFile *file) {
    const size_t length = MIN(file->size, END_RECORD + LONGEST_COMMENT);
    g_autofree uint8_t *tail = g_malloc(length + 1);
    if (!read_at(file, file->size - (int64_t)length, tail, length))
        return -1;
    for (ptrdiff_t at = (ptrdiff_t)length - END_RECORD; at >= 0; at--)
        if (memcmp(tail + at, "PK\5\6", 4) == 0)
            return AV_RL16(tail + at + 10);
    return -1;
}

/* Whether the entry just read is the one that the file begins with. After `cat`, the directory at the end lists only
 * the members of the last zip. */
static bool is_first_in_file(const ZipReader *zip, struct archive_entry *entry) {
    uint8_t header[LOCAL_HEADER];
    if (!read_at(zip->file, 0, header, sizeof header) || memcmp(header, "PK\3\4", 4) != 0)
        return true;
    const int64_t data = LOCAL_HEADER + AV_RL16(header + 26) + AV_RL16(header + 28);
    const int64_t link_bytes = archive_entry_filetype(entry) == AE_IFLNK ? AV_RL32(header + 18) : 0;
    return archive_filter_bytes(zip->archive, 0) <= data + link_bytes;
}

void ss_zip_list(ZipReader *zip, Catalog *catalog) {
    shotseg_error error;
    if (!start_reading(zip, &error)) {
        ss_catalog_fault(catalog, "%s", error.message);
        return;
    }
    int64_t count = 0;
    struct archive_entry *header;
    int status = read_header(zip, &header);
    if (status == ARCHIVE_OK && !is_first_in_file(zip, header))
        ss_catalog_fault(catalog, "its directory leaves out the first members, as when zips are joined with `cat`");
    for (; status == ARCHIVE_OK; status = read_header(zip, &header))
        ss_catalog_add(catalog, header, (MemberPlace){.header = count++, .data = -1, archive_entry_size(header)});

    const int stated = stated_entries(zip->file);
    if (status != ARCHIVE_EOF)
        ss_catalog_fault(catalog, "%s", ss_libarchive_cause(zip->archive));
    else if (stated < 0)
        ss_catalog_fault(catalog, "it is cut short, and its directory is missing");
    else if (stated != MANY_ENTRIES && stated != (uint16_t)count)
        ss_catalog_fault(catalog, "it should hold %d entries, but %" G_GINT64_FORMAT " were found", stated, count);
    ss_zip_close(zip);
}

static bool go_to_entry(ZipReader *zip, int64_t number, shotseg_error *error) {
    const bool is_ahead = zip->archive && zip->entries_read <= number;
    if (!is_ahead && !start_reading(zip, error))
        return false;
    while (zip->entries_read <= number) {
        struct archive_entry *header;
        if (read_header(zip, &header) != ARCHIVE_OK)
            return ss_fail(error, SHOTSEG_ERROR_INPUT, "cannot unpack it: %s", ss_libarchive_cause(zip->archive));
    }
    return true;
}

int ss_zip_unpack_member(ZipReader *zip, MemberPlace place, shotseg_error *error) {
    const int file = go_to_entry(zip, place.header, error) ? ss_unpack_member(zip->archive, error) : -1;
    if (file < 0) /* libarchive may refuse to go on after a failure */
        ss_zip_close(zip);
    return file;
}
