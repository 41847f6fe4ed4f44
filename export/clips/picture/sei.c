#include "export/clips/picture/sei.h"

#include "decode/source/packets.h"

#include <glib.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/mastering_display_metadata.h>

/* Types of NAL units, and of SEI messages with their sizes. */
enum { H264_LAST_SLICE = 5, H264_SEI = 6, HEVC_LAST_SLICE = 31, HEVC_SEI = 39 };
enum { REGISTERED_DATA = 4, MASTERING_DISPLAY = 137, MASTERING_SIZE = 24, LIGHT_LEVEL = 144, LIGHT_LEVEL_SIZE = 4 };
enum { START_CODE_SIZE = 3, CAPTION_SIZE = 3, MOST_CAPTIONS = 31, MOST_PACKETS_SEARCHED = 600 };

/* The place of the next 00 00 01 that has a byte after it, or `size`. */
static size_t next_start_code(const uint8_t *data, size_t size, size_t place) {
    for (; place + START_CODE_SIZE < size; place++)
        if (AV_RB24(data + place) == 1)
            return place;
    return size;
}

static size_t first_slice(const AVPacket *packet, enum AVCodecID codec) {
    const size_t size = (size_t)packet->size;
    size_t place = next_start_code(packet->data, size, 0);
    while (place < size) {
        const uint8_t header = packet->data[place + START_CODE_SIZE];
        if (codec == AV_CODEC_ID_H264 ? (header & 31) <= H264_LAST_SLICE : header >> 1 <= HEVC_LAST_SLICE)
            break;
        place = next_start_code(packet->data, size, place + START_CODE_SIZE);
    }
    return place;
}

static void append_byte(GByteArray *bytes, unsigned value) {
    g_byte_array_append(bytes, &(uint8_t){(uint8_t)value}, 1);
}

/* As ATSC A/53 lays it out. */
static GByteArray *caption_message(const uint8_t *captions, size_t count) {
    static const uint8_t SIGNATURE[] = {0xB5, 0, 0x31, 'G', 'A', '9', '4', 3};
    enum { PROCESS_CAPTIONS = 0x40, MARKER = 0xFF, END_OF_UNIT = 0x80 };
    GByteArray *message = g_byte_array_new();
    append_byte(message, REGISTERED_DATA);
    append_byte(message, sizeof SIGNATURE + 3 + CAPTION_SIZE * count);
    g_byte_array_append(message, SIGNATURE, sizeof SIGNATURE);
    append_byte(message, PROCESS_CAPTIONS | count);
    append_byte(message, MARKER);
    g_byte_array_append(message, captions, CAPTION_SIZE * count);
    append_byte(message, MARKER);
    append_byte(message, END_OF_UNIT);
    return message;
}

/* A 3 is put after two zeros wherever they could look like a start code. */
static void append_sei_unit(GByteArray *units, enum AVCodecID codec, const GByteArray *message) {
    g_byte_array_append(units, (const uint8_t[]){0, 0, 1}, START_CODE_SIZE);
    if (codec == AV_CODEC_ID_H264)
        append_byte(units, H264_SEI);
    else
        g_byte_array_append(units, (const uint8_t[]){HEVC_SEI << 1, 1}, 2);
    int zeros = 0;
    for (guint i = 0; i < message->len; i++) {
        if (zeros == 2 && message->data[i] <= 3) {
            append_byte(units, 3);
            zeros = 0;
        }
        append_byte(units, message->data[i]);
        zeros = message->data[i] ? 0 : zeros + 1;
    }
}

int ss_insert_captions(AVPacket *packet, enum AVCodecID codec, const uint8_t *captions, size_t size) {
    g_autoptr(GByteArray) units = g_byte_array_new();
    const size_t count = size / CAPTION_SIZE;
    for (size_t done = 0; done < count; done += MOST_CAPTIONS) {
        g_autoptr(GByteArray) message =
            caption_message(captions + CAPTION_SIZE * done, MIN(count - done, MOST_CAPTIONS));
        append_sei_unit(units, codec, message);
    }
    const size_t place = first_slice(packet, codec), rest = (size_t)packet->size - place;
    if (!units->len || !rest)
        return 0;
    const int status = av_grow_packet(packet, (int)units->len);
    if (status < 0)
        return status;
    memmove(packet->data + place + units->len, packet->data + place, rest);
    memcpy(packet->data + place, units->data, units->len);
    return 0;
}

static bool add_mastering_display(AVFrame *frame, const uint8_t *data) {
    enum { CHROMA_UNIT = 50000, LUMINANCE_UNIT = 10000 };
    static const int STORED_ORDER[] = {1, 2, 0}; /* green, blue, red */
    av_frame_remove_side_data(frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
    AVMasteringDisplayMetadata *display = av_mastering_display_metadata_create_side_data(frame);
    if (!display)
        return false;
    for (int axis = 0; axis < 2; axis++) {
        for (int i = 0; i < 3; i++)
            display->display_primaries[STORED_ORDER[i]][axis] =
                av_make_q(AV_RB16(data + 4 * i + 2 * axis), CHROMA_UNIT);
        display->white_point[axis] = av_make_q(AV_RB16(data + 12 + 2 * axis), CHROMA_UNIT);
    }
    display->max_luminance = av_make_q((int)MIN(AV_RB32(data + 16), INT_MAX), LUMINANCE_UNIT);
    display->min_luminance = av_make_q((int)MIN(AV_RB32(data + 20), INT_MAX), LUMINANCE_UNIT);
    display->has_primaries = display->has_luminance = 1;
    return true;
}

static bool add_light_level(AVFrame *frame, const uint8_t *data) {
    av_frame_remove_side_data(frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
    AVContentLightMetadata *level = av_content_light_metadata_create_side_data(frame);
    if (!level)
        return false;
    level->MaxCLL = AV_RB16(data);
    level->MaxFALL = AV_RB16(data + 2);
    return true;
}

/* A message's type and size are each a sum of bytes, which ends at the first that is not 255. */
static size_t read_sum(const GByteArray *bytes, size_t *place) {
    size_t sum = 0;
    while (*place < bytes->len) {
        const uint8_t byte = bytes->data[(*place)++];
        sum += byte;
        if (byte != UINT8_MAX)
            break;
    }
    return sum;
}

static bool read_unit(const uint8_t *unit, size_t size, AVFrame *frame) {
    if (!size || (unit[0] & 31) != H264_SEI)
        return true;
    g_autoptr(GByteArray) messages = g_byte_array_new();
    for (size_t i = 1; i < size; i++)
        if (i < 3 || AV_RB24(unit + i - 2) != 3)
            append_byte(messages, unit[i]);
    for (size_t place = 0; place < messages->len;) {
        const size_t type = read_sum(messages, &place);
        const size_t length = read_sum(messages, &place);
        if (length > messages->len - place)
            break;
        const uint8_t *data = messages->data + place;
        if (type == MASTERING_DISPLAY && length >= MASTERING_SIZE && !add_mastering_display(frame, data))
            return false;
        if (type == LIGHT_LEVEL && length >= LIGHT_LEVEL_SIZE && !add_light_level(frame, data))
            return false;
        place += length;
    }
    return true;
}

static bool read_units_after_start_codes(const uint8_t *data, size_t size, AVFrame *frame) {
    for (size_t place = next_start_code(data, size, 0); place < size;) {
        const size_t start = place + START_CODE_SIZE;
        place = next_start_code(data, size, start);
        if (!read_unit(data + start, place - start, frame))
            return false;
    }
    return true;
}

static bool read_units_after_lengths(const uint8_t *data, size_t size, size_t length_size, AVFrame *frame) {
    for (size_t place = 0; place + length_size < size;) {
        size_t length = 0;
        for (size_t i = 0; i < length_size; i++)
            length = length << 8 | data[place++];
        if (!read_unit(data + place, MIN(length, size - place), frame))
            return false;
        place += length;
    }
    return true;
}

/* MP4 and Matroska put a length before each unit, and say in the codec's header how long that is. */
static bool read_packet(const AVPacket *packet, const AVCodecParameters *codec, AVFrame *frame) {
    if (codec->extradata_size > 4 && codec->extradata[0] == 1)
        return read_units_after_lengths(packet->data, (size_t)packet->size, (codec->extradata[4] & 3U) + 1, frame);
    return read_units_after_start_codes(packet->data, (size_t)packet->size, frame);
}

bool ss_read_hdr10_levels(Input *input, AVFrame *frame) {
    AVPacket *packet = av_packet_alloc();
    if (!packet)
        return false;
    bool enough_memory = true, found_keyframe = false;
    int failures = 0;
    for (int searched = 0; enough_memory && !found_keyframe && searched < MOST_PACKETS_SEARCHED;) {
        if (ss_read_past_failures(input, packet, &failures) < 0)
            break;
        if (packet->stream_index == input->stream->index) {
            enough_memory = read_packet(packet, input->stream->codecpar, frame);
            found_keyframe = packet->flags & AV_PKT_FLAG_KEY;
            searched++;
        }
        av_packet_unref(packet);
    }
    av_packet_free(&packet);
    return enough_memory;
}
