#include "export/clips/file/leading_frames.h"

#include <errno.h>
#include <fcntl.h>
#include <libavutil/common.h>
#include <libavutil/error.h>
#include <libavutil/intreadwrite.h>
#include <string.h>
#include <unistd.h>

/* A box starts with its size and its name. An edit list then has its version, a count, and that many edits. An edit
 * is a duration and the track's time at which it starts, both of 4 bytes in version 0 and of 8 in version 1, and a
 * speed of 4 bytes. */
enum { BOX_HEADER = 8, VERSION_AT = 8, COUNT_AT = 12, EDITS_AT = 16, SPEED_SIZE = 4, LARGEST_EDIT = 20 };

/* The place of the first box of that name from `place` on, or -1. */
static off_t find_box(int file, off_t place, const char *name) {
    uint8_t header[BOX_HEADER];
    while (pread(file, header, sizeof header, place) == sizeof header && AV_RB32(header) >= BOX_HEADER) {
        if (memcmp(header + 4, name, 4) == 0)
            return place;
        place += AV_RB32(header);
    }
    return -1;
}

static off_t find_edit_list(int file) {
    off_t place = find_box(file, 0, "moov");
    for (const char *const *name = (const char *[]){"trak", "edts", "elst", NULL}; *name && place >= 0; name++)
        place = find_box(file, place + BOX_HEADER, *name);
    return place;
}

static uint64_t read_number(const uint8_t *bytes, int size) {
    return size == 8 ? AV_RB64(bytes) : AV_RB32(bytes);
}

static void write_number(uint8_t *bytes, int size, uint64_t number) {
    if (size == 8)
        AV_WB64(bytes, number);
    else
        AV_WB32(bytes, (uint32_t)number);
}

/* FFmpeg wrote an empty edit for the time of the leading frames, and then one for the rest. They become one edit, and
 * the bytes left over a "free" box, so that nothing else in the file moves. */
static void join_edits(uint8_t *box, int number_size, uint64_t lead) {
    const int edit_size = 2 * number_size + SPEED_SIZE;
    uint8_t *first = box + EDITS_AT, *second = first + edit_size;
    write_number(first, number_size, read_number(first, number_size) + read_number(second, number_size));
    write_number(first + number_size, number_size, read_number(second + number_size, number_size) - lead);
    AV_WB32(box, EDITS_AT + edit_size);
    AV_WB32(box + COUNT_AT, 1);
    AV_WB32(second, edit_size);
    AV_WB32(second + 4, MKBETAG('f', 'r', 'e', 'e'));
}

static int mend_edit_list(int file, uint64_t lead) {
    uint8_t box[EDITS_AT + 2 * LARGEST_EDIT];
    const off_t place = find_edit_list(file);
    if (place < 0 || pread(file, box, sizeof box, place) != sizeof box)
        return AVERROR_INVALIDDATA;
    if (AV_RB32(box + COUNT_AT) != 2) /* there is no empty edit, so nothing is hidden */
        return 0;
    join_edits(box, box[VERSION_AT] ? 8 : 4, lead);
    return pwrite(file, box, sizeof box, place) == sizeof box ? 0 : AVERROR(errno);
}

int ss_show_leading_frames(const char *path, int64_t lead) {
    const int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return AVERROR(errno);
    const int status = mend_edit_list(file, (uint64_t)lead);
    if (close(file) != 0 && status >= 0)
        return AVERROR(errno);
    return status;
}
