#include "decode/parallel/skipper.h"

#include <libavutil/pixdesc.h>

enum { GLIMPSE_PIXELS = GLIMPSE_WIDTH * GLIMPSE_HEIGHT, PATCH_WIDTH = 8 };
/* Two frames are alike if they differ by less than this share of their contrast. */
static const double ALIKE = 0.2;
/* Steady motion may change a picture up to this share, and by so many times as much as just before, over so many
 * frames. */
static const double STEADY = 0.8, STEADY_RISE = 1.35, STEADY_FRAMES = 4.5;

bool ss_can_skip(enum AVCodecID codec) {
    return codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC || codec == AV_CODEC_ID_MPEG1VIDEO ||
           codec == AV_CODEC_ID_MPEG2VIDEO;
}

/* The decoder holds a frame back until its turn to be shown, but paints it at once, into the buffer taken here. */
static int take_buffer(AVCodecContext *codec, AVFrame *frame, int flags) {
    Skipper *skipper = codec->opaque;
    const int status = avcodec_default_get_buffer2(codec, frame, flags);
    av_frame_unref(skipper->painted);
    return status < 0 ? status : av_frame_ref(skipper->painted, frame);
}

bool ss_skipper_attach(Skipper *skipper, Decoder *decoder) {
    *skipper = (Skipper){.painted = av_frame_alloc()};
    decoder->codec->opaque = skipper;
    decoder->codec->get_buffer2 = take_buffer;
    return skipper->painted;
}

void ss_skipper_reset(Skipper *skipper) {
    skipper->glimpse_count = skipper->skipped_count = 0;
}

void ss_skipper_free(Skipper *skipper) {
    av_frame_free(&skipper->painted);
}

typedef struct {
    int difference, contrast;
} PictureChange;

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

static void note_anchor(Skipper *skipper, const Glimpse *glimpse, const AVPacket *packet) {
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

static void glimpse(Skipper *skipper, const AVCodecContext *codec, const AVPacket *packet) {
    const AVFrame *frame = skipper->painted;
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

static bool between_alike_frames(const Skipper *skipper, int64_t pts) {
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

void ss_skipper_send(Skipper *skipper, Decoder *decoder, const AVPacket *packet, int64_t number) {
    const bool timed = packet->pts != AV_NOPTS_VALUE && !decoder->retimed;
    if (!timed) /* the order of frames is then unknown */
        skipper->glimpse_count = 0;
    const bool plain = timed && packet->size && !packet->flags && skipper->skipped_count < MOST_SKIPPED;
    const bool calm =
        plain && skipper->glimpse_count && packet->pts > skipper->calm_from && packet->pts < skipper->anchor.pts;
    const bool dispensable = calm || (plain && between_alike_frames(skipper, packet->pts));
    decoder->codec->skip_frame = dispensable ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
    ss_decoder_send(decoder, packet, number);
    if (skipper->painted->data[0] && timed && !decoder->damaged)
        glimpse(skipper, decoder->codec, packet);
    else if (dispensable && !decoder->damaged)
        skipper->skipped[skipper->skipped_count++] = (Stamp){packet->pts, SHOTSEG_NO_PTS, packet->duration, number};
    av_frame_unref(skipper->painted);
}

bool ss_skipper_take(Skipper *skipper, const Stamp *decoded, Stamp *skipped) {
    Stamp *earliest = skipper->skipped;
    for (int i = 1; i < skipper->skipped_count; i++)
        earliest = skipper->skipped[i].pts < earliest->pts ? &skipper->skipped[i] : earliest;
    if (!skipper->skipped_count || earliest->pts >= decoded->pts)
        return false;
    *skipped = *earliest;
    *earliest = skipper->skipped[--skipper->skipped_count];
    return true;
}
