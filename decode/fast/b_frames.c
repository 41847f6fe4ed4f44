#include "decode/fast/b_frames.h"

#include <libavutil/pixdesc.h>

enum { GLIMPSE_PIXELS = GLIMPSE_WIDTH * GLIMPSE_HEIGHT, PATCH_WIDTH = 8 };
/* Two frames are alike if they differ by less than this share of their contrast. */
static const double ALIKE = 0.2;
/* Motion is steady if it changes the picture by at most STEADY of its contrast, and by at most STEADY_RISE times as
 * much as just before, between two frames that are at most STEADY_FRAMES apart. */
static const double STEADY = 0.5, STEADY_RISE = 1.35, STEADY_FRAMES = 4.5;

bool ss_has_b_frames_to_skip(enum AVCodecID codec) {
    return codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC || codec == AV_CODEC_ID_MPEG1VIDEO ||
           codec == AV_CODEC_ID_MPEG2VIDEO;
}

typedef struct {
    int difference, contrast;
} PictureChange;

/* Contrast is measured between samples three rows and three columns apart. */
static PictureChange change(const Glimpse *a, const Glimpse *b) {
    PictureChange sums = {0};
    for (int i = 3 * GLIMPSE_WIDTH + 3; i < GLIMPSE_PIXELS; i++) {
        sums.difference += abs(a->luma[i] - b->luma[i]);
        sums.contrast += abs(a->luma[i] - a->luma[i - 3 * GLIMPSE_WIDTH - 3]);
    }
    return sums;
}

static bool alike(PictureChange sums) {
    return sums.difference <= ALIKE * sums.contrast;
}

static void note_anchor(BFrameSkipper *skipper, const Glimpse *glimpse, const AVPacket *packet) {
    const bool first = skipper->glimpse_count == 1;
    if (!first && glimpse->pts < skipper->anchor.pts)
        return;
    const PictureChange sums = change(&skipper->anchor, glimpse);
    const bool steady =
        sums.difference <= STEADY * sums.contrast && sums.difference <= STEADY_RISE * skipper->anchor_change;
    const bool near =
        !first && (double)glimpse->pts - (double)skipper->anchor.pts <= STEADY_FRAMES * (double)packet->duration;
    skipper->calm_from = near && (alike(sums) || steady) ? skipper->anchor.pts : glimpse->pts;
    skipper->anchor_change = first || packet->flags & AV_PKT_FLAG_KEY ? 0 : sums.difference;
    skipper->anchor = *glimpse;
}

static void take_glimpse(BFrameSkipper *skipper, const Decoder *decoder, const AVPacket *packet) {
    const AVCodecContext *codec = decoder->codec;
    const AVFrame *frame = decoder->painted;
    const int depth = av_pix_fmt_desc_get(frame->format)->comp[0].depth;
    const int width = FFMIN(codec->width, frame->width), height = FFMIN(codec->height, frame->height);
    if (width < PATCH_WIDTH)
        return;
    Glimpse *kept = &skipper->glimpses[skipper->glimpse_count++ % KEPT_GLIMPSES];
    kept->pts = packet->pts;
    for (int i = 0; i < GLIMPSE_PIXELS; i++) {
        const int left = i % GLIMPSE_WIDTH * (width - PATCH_WIDTH) / (GLIMPSE_WIDTH - 1);
        const int y = (2 * (i / GLIMPSE_WIDTH) + 1) * height / (2 * GLIMPSE_HEIGHT);
        const void *row = frame->data[0] + (ptrdiff_t)y * frame->linesize[0];
        int sum = 0;
        for (int x = left; x < left + PATCH_WIDTH; x++)
            sum += depth > 8 ? ((const uint16_t *)row)[x] >> (depth - 8) : ((const uint8_t *)row)[x];
        kept->luma[i] = (uint8_t)(sum / PATCH_WIDTH);
    }
    note_anchor(skipper, kept, packet);
}

static bool between_alike_frames(const BFrameSkipper *skipper, int64_t pts) {
    const Glimpse *before = NULL, *after = NULL;
    for (int i = 0; i < FFMIN(skipper->glimpse_count, KEPT_GLIMPSES); i++) {
        const Glimpse *kept = &skipper->glimpses[i];
        if (kept->pts < pts && (!before || kept->pts > before->pts))
            before = kept;
        if (kept->pts > pts && (!after || kept->pts < after->pts))
            after = kept;
    }
    return before && after && alike(change(before, after));
}

static bool may_leave_out(const BFrameSkipper *skipper, const PacketNode *node) {
    const AVPacket *packet = node->packet;
    if (!node->countable || packet->flags & (AV_PKT_FLAG_KEY | AV_PKT_FLAG_DISCARD))
        return false;
    if (!skipper->glimpse_count || skipper->skipped_count == MOST_SKIPPED)
        return false;
    if (packet->pts > skipper->calm_from && packet->pts < skipper->anchor.pts)
        return true;
    return between_alike_frames(skipper, packet->pts);
}

/* The decoder knows whether other frames are built on this one, and has left it out if it painted nothing. */
void ss_b_frames_send(BFrameSkipper *skipper, Reducer *reducer, const PacketNode *node) {
    Decoder *decoder = &reducer->decoder;
    const bool timed = node->packet->pts != AV_NOPTS_VALUE && !decoder->retimed;
    if (!timed) /* the order of frames is then unknown */
        skipper->glimpse_count = 0;
    const bool dispensable = may_leave_out(skipper, node);
    decoder->codec->skip_frame = dispensable ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
    ss_reducer_send(reducer, node);
    if (decoder->damaged || !timed)
        return;
    if (decoder->painted->data[0])
        take_glimpse(skipper, decoder, node->packet);
    else if (dispensable)
        skipper->skipped[skipper->skipped_count++] = ss_decoder_stamp(decoder, node->packet, node->number);
}

bool ss_b_frames_take(BFrameSkipper *skipper, int64_t pts, Stamp *skipped) {
    Stamp *earliest = skipper->skipped;
    for (int i = 1; i < skipper->skipped_count; i++)
        if (skipper->skipped[i].pts < earliest->pts)
            earliest = &skipper->skipped[i];
    if (!skipper->skipped_count || earliest->pts >= pts)
        return false;
    *skipped = *earliest;
    *earliest = skipper->skipped[--skipper->skipped_count];
    return true;
}
