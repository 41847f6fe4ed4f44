#include "decode/fast/gop_tails.h"

#include "base/error.h"
#include "decode/nal_units.h"

enum {
    SHORTEST_TAIL = 16, /* fewer frames do not repay decoding a keyframe twice */
    FRAMES_BETWEEN_CHECKS = 8,
    FRAMES_IN_DECODER = 6, /* so many before a tail may not have come out yet, and must be calm too */
};
/* A packet is calm if it takes at most this share of the smaller of the two keyframes. */
static const double CALM_PACKET = 0.4;
/* The next keyframe is alike if motion leaves at most this share of the contrast unexplained. */
static const double ALIKE = 0.25;

bool ss_has_gop_tails(enum AVCodecID codec) {
    return codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC || codec == AV_CODEC_ID_VP9 ||
           codec == AV_CODEC_ID_AV1;
}

void ss_tails_forget(TailSkipper *skipper, PicturePool *pool) {
    ss_decoded_release(pool, skipper->gop.next_picture);
    skipper->gop = (GopPlan){0};
}

void ss_tails_close(TailSkipper *skipper, PicturePool *pool) {
    ss_tails_forget(skipper, pool);
    ss_reducer_close(&skipper->lookout);
    free(skipper->latest);
    skipper->latest = NULL;
}

/* Whether the view is a GOP that can be counted, and that the frames after it are not built on. */
static bool is_closed_gop(const Reducer *reducer, const PacketNode *const *view, int count) {
    if (count < SHORTEST_TAIL + 2 || count > LONGEST_GOP + 2)
        return false;
    for (int i = 0; i < count; i++)
        if (!view[i]->countable || view[i]->packet->flags & AV_PKT_FLAG_DISCARD)
            return false;
    const PacketNode *next = view[count - 2], *after = view[count - 1];
    if (!next->may_start || after->packet->pts < next->packet->pts)
        return false;
    const AVCodecParameters *codec = reducer->settings.input->stream->codecpar;
    return codec->codec_id != AV_CODEC_ID_H264 || ss_is_idr(codec, next->packet);
}

/* A tail may begin where every packet from there on is calm, and is shown after all the earlier ones. */
static void find_stops(GopPlan *gop, const PacketNode *const *view) {
    const double largest = CALM_PACKET * SS_MIN(view[0]->packet->size, gop->next_keyframe->packet->size);
    int calm_from = gop->length;
    while (calm_from > 1 && view[calm_from - 1]->packet->size <= largest)
        calm_from--;
    const int first_stop = calm_from > 1 ? calm_from + FRAMES_IN_DECODER : 1;

    int64_t earliest_from[LONGEST_GOP + 1];
    earliest_from[gop->length] = gop->next_keyframe->packet->pts;
    for (int i = gop->length - 1; i >= 0; i--)
        earliest_from[i] = SS_MIN(earliest_from[i + 1], view[i]->packet->pts);
    int64_t latest_before = INT64_MIN;
    for (int i = 0; i <= gop->length - SHORTEST_TAIL; i++) {
        gop->may_stop_at[i] = i >= first_stop && latest_before < earliest_from[i];
        latest_before = SS_MAX(latest_before, view[i]->packet->pts);
    }
}

void ss_tails_plan(TailSkipper *skipper, Reducer *reducer, const PacketNode *const *view, int count) {
    ss_tails_forget(skipper, reducer->settings.pool);
    if (reducer->decoder.retimed || !is_closed_gop(reducer, view, count))
        return;
    GopPlan *gop = &skipper->gop;
    gop->start = view[0]->number;
    gop->length = count - 2;
    gop->next_keyframe = view[gop->length];
    for (int i = 0; i < gop->length; i++)
        gop->stamps[i] = ss_decoder_stamp(&reducer->decoder, view[i]->packet, view[i]->number);
    find_stops(gop, view);
}

static bool look_at_next_keyframe(TailSkipper *skipper, const Reducer *reducer, shotseg_error *error) {
    GopPlan *gop = &skipper->gop;
    if (!skipper->has_lookout) {
        ReducerSettings settings = reducer->settings;
        settings.sampler = (Sampler){0};
        skipper->has_lookout = true;
        if (!ss_reducer_open(&skipper->lookout, &settings, error))
            return false;
    }
    ss_reducer_restart(&skipper->lookout, gop->next_keyframe);
    ss_reducer_send(&skipper->lookout, gop->next_keyframe);
    if (!ss_reducer_receive(&skipper->lookout, &gop->next_picture, error))
        return false;
    if (gop->next_picture.picture.pixels)
        return true;
    ss_reducer_send(&skipper->lookout, NULL); /* it holds the frame back */
    return ss_reducer_receive(&skipper->lookout, &gop->next_picture, error);
}

static void match_with_next_keyframe(TailSkipper *skipper, const Reducer *reducer) {
    GopPlan *gop = &skipper->gop;
    ss_match_pictures(&gop->match, skipper->latest, gop->next_picture.picture.pixels, reducer->settings.size);
}

bool ss_tails_consider(TailSkipper *skipper, Reducer *reducer, const PacketNode *node, shotseg_error *error) {
    GopPlan *gop = &skipper->gop;
    if (ss_in_tail(skipper) || node->number >= gop->start + gop->length)
        return true;
    const int index = (int)(node->number - gop->start);
    if (!gop->may_stop_at[index] || index < gop->next_check || !gop->has_latest || reducer->decoder.damaged)
        return true;
    if (!gop->next_picture.picture.pixels && !look_at_next_keyframe(skipper, reducer, error))
        return false;
    if (!gop->next_picture.picture.pixels || gop->next_picture.stamp.damaged) {
        gop->length = 0;
        return true;
    }
    match_with_next_keyframe(skipper, reducer);
    gop->next_check = index + FRAMES_BETWEEN_CHECKS;
    if (gop->match.unexplained > ALIKE)
        return true;
    gop->tail_start = index;
    qsort(gop->stamps + index, gop->length - index, sizeof(Stamp), ss_stamps_by_time);
    ss_reducer_send(reducer, NULL);
    return true;
}

bool ss_tails_note_frame(TailSkipper *skipper, const PicturePool *pool, const Decoded *decoded, shotseg_error *error) {
    GopPlan *gop = &skipper->gop;
    if (!gop->length || decoded->stamp.pts < gop->stamps[0].pts || decoded->stamp.packet < gop->start)
        return true;
    if (decoded->stamp.damaged && !ss_in_tail(skipper)) { /* the decoder may yet drop frames */
        gop->length = 0;
        return true;
    }
    if (!skipper->latest)
        skipper->latest = malloc(pool->picture_bytes);
    if (!skipper->latest)
        return ss_out_of_memory(error);
    memcpy(skipper->latest, decoded->picture.pixels, pool->picture_bytes);
    gop->has_latest = true;
    return true;
}

bool ss_tails_take(TailSkipper *skipper, Reducer *reducer, Decoded *decoded, shotseg_error *error) {
    GopPlan *gop = &skipper->gop;
    const int tail_length = gop->length - gop->tail_start;
    if (!ss_in_tail(skipper) || gop->tail_taken == tail_length)
        return true;
    if (!gop->tail_taken) /* more frames have come out since the decision */
        match_with_next_keyframe(skipper, reducer);
    decoded->picture = ss_pool_take(reducer->settings.pool);
    if (!decoded->picture.pixels)
        return ss_out_of_memory(error);
    decoded->stamp = gop->stamps[gop->tail_start + gop->tail_taken++];
    ss_picture_between(&gop->match, gop->tail_taken, tail_length + 1, decoded->picture.pixels);
    return true;
}
