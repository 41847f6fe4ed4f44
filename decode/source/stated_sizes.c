#include "decode/source/stated_sizes.h"

#include "base/list.h"

#include <libavutil/avstring.h>
#include <libavutil/intfloat.h>
#include <libavutil/intreadwrite.h>
#include <string.h>

enum {
    HEAD_BYTES = 4096,
    SLOPPY_BYTES = 16, /* some muxers count a header twice */
    MOST_BOXES = 4096
};

/* Each of these returns where the file should end, or 0 if the muxer could not go back to say. */

static uint64_t avi_end(Bytes *file) {
    uint8_t chunk[8];
    uint64_t end = 0;
    for (int i = 0; i < MOST_BOXES; i++) { /* a large file is a row of RIFF chunks */
        ss_bytes_peek(file, (int64_t)end, chunk, sizeof chunk);
        const uint32_t length = AV_RL32(chunk + 4);
        if (memcmp(chunk, "RIFF", 4) != 0)
            break;
        if (length == 0 || length >= INT32_MAX)
            return 0;
        end += 8 + length + length % 2;
    }
    return end;
}

static uint64_t asf_end(Bytes *file) {
    uint8_t object[24];
    ss_bytes_peek(file, 0, object, sizeof object);
    const uint32_t header = AV_RL32(object + 16);
    ss_bytes_peek(file, header, object, sizeof object);
    const uint64_t data = AV_RL64(object + 16);
    return data > 50 && data < INT64_MAX ? header + data : 0;
}

/* Reads the size after an element's 4-byte name; 0 if it is "unknown". */
static uint64_t ebml_size(const uint8_t **at) {
    const uint8_t *bytes = *at + 4;
    int length = 1;
    while (length < 8 && !(bytes[0] & 0x100 >> length))
        length++;
    uint64_t size = bytes[0] & 0xff >> length;
    for (int i = 1; i < length; i++)
        size = size << 8 | bytes[i];
    *at = bytes + length;
    return size == (UINT64_C(1) << 7 * length) - 1 ? 0 : size;
}

static uint64_t matroska_end(const uint8_t *head) {
    const uint8_t *at = head;
    const uint64_t header = ebml_size(&at);
    if (header > HEAD_BYTES / 2 || AV_RB32(at + header) != 0x18538067)
        return 0;
    at += header;
    const uint64_t segment = ebml_size(&at);
    return segment ? (uint64_t)(at - head) + segment : 0;
}

/* Where the footer partition begins, according to the header partition. */
static uint64_t mxf_end(const uint8_t *head) {
    const int length_bytes = head[16] & 0x80 ? 1 + (head[16] & 0x7f) : 1;
    return AV_RB32(head) == 0x060e2b34 ? AV_RB64(head + 16 + length_bytes + 24) : 0;
}

static uint64_t flv_end(const uint8_t *head) {
    static const char KEY[] = "\0\10filesize"; /* with its NUL, which says that a number follows */
    const uint8_t *key = memmem(head, HEAD_BYTES - 8, KEY, sizeof KEY);
    const double size = key ? av_int2double(AV_RB64(key + sizeof KEY)) : 0;
    return size > 0 && size < 1e18 ? (uint64_t)size : 0;
}

typedef struct {
    char type[5];
    int64_t body, end;
} Mp4Box;

/* Reads the box that follows `box`, if one begins before `end`. */
static bool next_box(Bytes *file, Mp4Box *box, int64_t end) {
    uint8_t header[16];
    const int64_t start = box->end;
    if (end - start < 8)
        return false;
    ss_bytes_peek(file, start, header, sizeof header);
    const bool large = AV_RB32(header) == 1;
    const uint64_t length = large ? AV_RB64(header + 8) : AV_RB32(header);
    if (length < 8 || length > (uint64_t)(INT64_MAX - start))
        return false;
    memcpy(box->type, header + 4, 4);
    box->body = start + (large ? 16 : 8);
    box->end = start + (int64_t)length;
    return true;
}

/* Only boxes of known types count, as phones append data of their own. */
static uint64_t mp4_end(Bytes *file) {
    int64_t end = 0;
    for (Mp4Box box = {0}; next_box(file, &box, file->size);)
        if (av_match_name(box.type, "mdat,moof,moov"))
            end = box.end;
    return (uint64_t)end;
}

static uint64_t stated_end(Bytes *file, const char *demuxer) {
    if (av_match_name("mov", demuxer))
        return mp4_end(file);
    if (av_match_name("avi", demuxer))
        return avi_end(file);
    if (av_match_name("asf", demuxer))
        return asf_end(file);
    uint8_t head[HEAD_BYTES];
    ss_bytes_peek(file, 0, head, sizeof head);
    if (av_match_name("matroska", demuxer))
        return matroska_end(head);
    if (av_match_name("mxf", demuxer))
        return mxf_end(head);
    if (av_match_name("flv", demuxer))
        return flv_end(head);
    return 0;
}

StatedLength ss_stated_length(Bytes *file, const char *demuxer) {
    const uint64_t end = stated_end(file, demuxer);
    if (!end)
        return LENGTH_UNSTATED;
    return end > (uint64_t)file->size + SLOPPY_BYTES ? LENGTH_SHORT : LENGTH_KEPT;
}

bool ss_ends_in_zeros(Bytes *file) {
    static const uint8_t zeros[256];
    uint8_t tail[sizeof zeros];
    ss_bytes_peek(file, SS_MAX(file->size - (int64_t)sizeof tail, 0), tail, sizeof tail);
    return memcmp(tail, zeros, sizeof tail) == 0;
}

/* An ftyp box opens a file. One that no index follows is only a stray header. */
static int64_t appended_mp4(Bytes *file) {
    int64_t start = 0, opened = 0;
    for (Mp4Box box = {0}; next_box(file, &box, file->size); start = box.end) {
        if (strcmp(box.type, "ftyp") == 0)
            opened = start;
        if (opened && strcmp(box.type, "moov") == 0)
            return opened;
    }
    return 0;
}

int64_t ss_appended_file(Bytes *file, const char *demuxer) {
    enum { MOST_ASF_INDEXES = 8 };
    if (av_match_name("mov", demuxer))
        return appended_mp4(file);
    uint8_t first[4], next[24];
    ss_bytes_peek(file, 0, first, sizeof first);
    uint64_t end = av_match_name("mxf", demuxer) ? 0 : stated_end(file, demuxer);
    for (int i = 0; end && end < (uint64_t)file->size && i < MOST_ASF_INDEXES; i++) {
        ss_bytes_peek(file, (int64_t)end, next, sizeof next);
        if (memcmp(first, next, sizeof first) == 0)
            return (int64_t)end;
        if (!av_match_name("asf", demuxer))
            break;
        end += AV_RL32(next + 16); /* past an index that follows the data */
    }
    return 0;
}

/* A walk through an MP4's boxes that adds up the frames of its video tracks. */
typedef struct {
    Bytes *file;
    int boxes_left;
    bool video; /* the track being read */
    uint32_t track_id, video_id;
    int64_t listed, in_fragments;
} FrameCount;

static uint32_t read_u32(const FrameCount *count, int64_t at) {
    uint8_t bytes[4];
    ss_bytes_peek(count->file, at, bytes, sizeof bytes);
    return AV_RB32(bytes);
}

static void note_box(FrameCount *count, const Mp4Box *box) {
    if (strcmp(box->type, "trak") == 0) {
        count->video = false;
    } else if (strcmp(box->type, "tkhd") == 0) {
        count->track_id = read_u32(count, box->body + (read_u32(count, box->body) >> 24 ? 20 : 12));
    } else if (strcmp(box->type, "hdlr") == 0 && read_u32(count, box->body + 8) == AV_RB32("vide")) {
        count->video = true;
        count->video_id = count->track_id;
    } else if (strcmp(box->type, "tfhd") == 0) {
        count->video = read_u32(count, box->body + 4) == count->video_id;
    } else if (count->video && av_match_name(box->type, "stsz,stz2")) {
        const int64_t frames = read_u32(count, box->body + 8);
        count->listed = SS_MAX(count->listed, frames);
    } else if (count->video && strcmp(box->type, "trun") == 0) {
        count->in_fragments += read_u32(count, box->body + 4);
    }
}

static void count_frames(FrameCount *count, int64_t start, int64_t end, int depth) {
    Mp4Box box = {.end = start};
    while (count->boxes_left > 0 && next_box(count->file, &box, end)) {
        count->boxes_left--;
        note_box(count, &box);
        if (depth < 5 && av_match_name(box.type, "moov,trak,mdia,minf,stbl,moof,traf"))
            count_frames(count, box.body, SS_MIN(box.end, end), depth + 1);
    }
}

int64_t ss_stated_frames(Bytes *file) {
    FrameCount count = {file, MOST_BOXES};
    count_frames(&count, 0, file->size, 0);
    return count.listed + count.in_fragments;
}

StatedSize ss_stated_image_size(Bytes *file) {
    uint8_t bytes[24];
    ss_bytes_peek(file, 0, bytes, sizeof bytes);
    if (memcmp(bytes, "\x89PNG", 4) == 0 && memcmp(bytes + 12, "IHDR", 4) == 0)
        return (StatedSize){AV_RB32(bytes + 16), AV_RB32(bytes + 20)};
    const bool jpeg = AV_RB16(bytes) == 0xffd8;
    for (int64_t at = 2, segments = 0; jpeg && bytes[0] == 0xff && segments < MOST_BOXES; segments++) {
        ss_bytes_peek(file, at, bytes, sizeof bytes);
        if (AV_RB16(bytes) >= 0xffc0 && AV_RB16(bytes) <= 0xffc3) /* a frame's header */
            return (StatedSize){AV_RB16(bytes + 7), AV_RB16(bytes + 5)};
        at += 2 + AV_RB16(bytes + 2);
    }
    return (StatedSize){0};
}
