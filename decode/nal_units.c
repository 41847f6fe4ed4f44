#include "decode/nal_units.h"

enum { H264_SLICE = 1, H264_IDR_SLICE = 5, HEVC_LAST_SLICE_TYPE = 21, START_CODE_BYTES = 3, FORBIDDEN_BIT = 0x80 };

NalReader ss_nal_reader(const AVCodecParameters *codec, const AVPacket *packet) {
    NalReader reader = {packet->data, packet->data + packet->size, .hevc = codec->codec_id == AV_CODEC_ID_HEVC};
    const int length_field = reader.hevc ? 21 : 4; /* in the hvcC or avcC record, which begins with a 1 */
    if (codec->extradata_size > length_field && codec->extradata[0] == 1)
        reader.length_bytes = (codec->extradata[length_field] & 3) + 1;
    return reader;
}

static bool cut_by_length(NalReader *reader, NalUnit *unit) {
    if (reader->end - reader->at < reader->length_bytes)
        return false;
    int64_t size = 0;
    for (int i = 0; i < reader->length_bytes; i++)
        size = size << 8 | *reader->at++;
    if (size > reader->end - reader->at)
        return false;
    *unit = (NalUnit){reader->at, (int)size};
    reader->at += size;
    return true;
}

static const uint8_t *find_start_code(const uint8_t *from, const uint8_t *end) {
    const uint8_t *code = memmem(from, end - from, "\0\0\1", START_CODE_BYTES);
    return code ? code : end;
}

static bool cut_at_start_code(NalReader *reader, NalUnit *unit) {
    const uint8_t *code = find_start_code(reader->at, reader->end);
    if (code == reader->end)
        return false;
    const uint8_t *start = code + START_CODE_BYTES;
    reader->at = find_start_code(start, reader->end);
    *unit = (NalUnit){start, (int)(reader->at - start)};
    return true;
}

bool ss_next_nal_unit(NalReader *reader, NalUnit *unit) {
    if (reader->at == reader->end)
        return false;
    const bool cut = reader->length_bytes ? cut_by_length(reader, unit) : cut_at_start_code(reader, unit);
    const int header_bytes = reader->hevc ? 2 : 1;
    if (!cut || unit->size < header_bytes || unit->data[0] & FORBIDDEN_BIT) {
        reader->broken = true;
        return false;
    }
    if (reader->hevc) {
        const int layer = (unit->data[0] & 1) << 5 | unit->data[1] >> 3;
        unit->type = unit->data[0] >> 1;
        unit->is_slice = unit->type <= HEVC_LAST_SLICE_TYPE && layer == 0;
    } else {
        unit->type = unit->data[0] & 31;
        unit->is_slice = unit->type == H264_SLICE || unit->type == H264_IDR_SLICE;
    }
    /* In both codecs, the first bit of a slice's header is set if it begins at the picture's first block. */
    unit->starts_picture = unit->is_slice && unit->size > header_bytes && unit->data[header_bytes] & 0x80;
    return true;
}

bool ss_is_idr(const AVCodecParameters *codec, const AVPacket *packet) {
    if (codec->codec_id != AV_CODEC_ID_H264)
        return false;
    NalReader reader = ss_nal_reader(codec, packet);
    for (NalUnit unit; ss_next_nal_unit(&reader, &unit);)
        if (unit.is_slice)
            return unit.type == H264_IDR_SLICE;
    return false;
}
