#include "decode/hidden_damage.h"

#include "decode/nal_units.h"

#include <libavutil/pixdesc.h>

/* A row of blocks is at least 16 pixels high. The marks lie in its middle, out of reach of its neighbours' filters. */
enum { FIRST_MARKED_ROW = 8, ROWS_BETWEEN_MARKS = 16, SMALLEST_SIDE = 16 };

/* Valid samples at 8 bits and at 10, so that a frame which is built on a marked one decodes safely. */
static const uint8_t MARK[] = {0xa7, 0x01, 0x13, 0x03, 0x5c, 0x00, 0xe9, 0x02};

bool ss_hides_damage(enum AVCodecID codec) {
    return codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC;
}

/* The second field of an H.264 frame shares the first one's buffer. HEVC's "skipped leading" pictures are dropped where
 * decoding starts. */
bool ss_must_take_buffer(const AVCodecParameters *codec, const AVPacket *packet) {
    enum { FIRST_SKIPPED_LEADING = 8, LAST_SKIPPED_LEADING = 9 };
    if (codec->codec_id != AV_CODEC_ID_HEVC)
        return false;
    NalReader reader = ss_nal_reader(codec, packet);
    for (NalUnit unit; ss_next_nal_unit(&reader, &unit);)
        if (unit.is_slice)
            return unit.type < FIRST_SKIPPED_LEADING || unit.type > LAST_SKIPPED_LEADING;
    return reader.broken;
}

/* `width` is that of the picture as shown. Cropping moves a frame's `data`, so `opaque` keeps the buffer's start. */
static uint8_t *mark_in_row(const AVFrame *frame, int width, int row) {
    const int row_bytes = width * av_pix_fmt_desc_get(frame->format)->comp[0].step;
    return (uint8_t *)frame->opaque + (ptrdiff_t)row * frame->linesize[0] + row_bytes - sizeof MARK;
}

void ss_mark_buffer(const AVCodecContext *codec, AVFrame *frame) {
    const int width = FFMIN(codec->width, frame->width), height = FFMIN(codec->height, frame->height);
    const bool markable = codec->codec_id == AV_CODEC_ID_HEVC && !frame->hw_frames_ctx && width >= SMALLEST_SIDE;
    frame->opaque = markable ? frame->data[0] : NULL;
    for (int row = FIRST_MARKED_ROW; markable && row < height; row += ROWS_BETWEEN_MARKS)
        memcpy(mark_in_row(frame, width, row), MARK, sizeof MARK);
}

bool ss_is_partly_unpainted(const AVCodecContext *codec, const AVFrame *frame) {
    if (codec->codec_id != AV_CODEC_ID_HEVC || !frame->opaque || frame->hw_frames_ctx)
        return false;
    const int width = frame->width - (int)(frame->crop_left + frame->crop_right);
    const int height = frame->height - (int)(frame->crop_top + frame->crop_bottom);
    for (int row = FIRST_MARKED_ROW; row < height; row += ROWS_BETWEEN_MARKS)
        if (memcmp(mark_in_row(frame, width, row), MARK, sizeof MARK) == 0)
            return true;
    return false;
}
