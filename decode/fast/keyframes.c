#include "decode/fast/keyframes.h"

#include "base/error.h"
#include "decode/fast/in_between.h"

/* A stretch is calm if motion leaves at most ALIKE of the contrast unexplained. It may leave up to STEADY if that is at
 * most STEADY_RISE times as much as in the stretch beside it. */
static const double ALIKE = 0.15, STEADY = 0.3, STEADY_RISE = 1.3;
/* Its packets may be so many times larger or smaller than those at its ends. */
static const double SIZE_SPREAD = 1.2;

typedef struct {
    KeyframeSkipper *skipper;
    Reducer *reducer;
    const PacketNode *const *view;
    bool damaged; /* a frame of the group is, or gave no picture */
    shotseg_error *error;
} KeyframeGroup;

void ss_keyframes_forget(KeyframeSkipper *skipper, PicturePool *pool) {
    for (int i = 0; i <= KEYFRAME_GROUP; i++)
        ss_decoded_release(pool, skipper->frames[i]);
    *skipper = (KeyframeSkipper){0};
}

static bool decode_frame(KeyframeGroup *group, int index) {
    Decoded *frame = &group->skipper->frames[index];
    if (frame->picture.pixels || group->damaged)
        return true;
    ss_reducer_send(group->reducer, group->view[index]);
    if (!ss_reducer_receive(group->reducer, frame, group->error))
        return false;
    group->damaged =
        !frame->picture.pixels || frame->stamp.damaged || frame->stamp.packet != group->view[index]->number;
    return true;
}

/* `last` is the index of the view's last packet. */
static void match_frames(const KeyframeGroup *group, int first, int last, PictureMatch *match) {
    const Decoded *frames = group->skipper->frames;
    ss_match_pictures(match, frames[first].picture.pixels, frames[last].picture.pixels, group->reducer->settings.size);
}

static bool make_frames_between(KeyframeGroup *group, int first, int last, const PictureMatch *match) {
    for (int i = first + 1; i < last; i++) {
        Decoded *frame = &group->skipper->frames[i];
        frame->stamp = ss_decoder_stamp(&group->reducer->decoder, group->view[i]->packet, group->view[i]->number);
        frame->picture = ss_pool_take(group->reducer->settings.pool);
        if (!frame->picture.pixels)
            return ss_out_of_memory(group->error);
        ss_picture_between(match, i - first, last - first, frame->picture.pixels);
        group->skipper->skipped[i] = true;
    }
    return true;
}

/* A short shot or a flash between two frames that are alike shows only in the sizes of its packets. */
static bool sizes_are_even(const KeyframeGroup *group, int first, int last) {
    const int first_size = group->view[first]->packet->size, last_size = group->view[last]->packet->size;
    const double least = SS_MIN(first_size, last_size) / SIZE_SPREAD,
                 most = SS_MAX(first_size, last_size) * SIZE_SPREAD;
    for (int i = first + 1; i < last; i++)
        if (group->view[i]->packet->size < least || group->view[i]->packet->size > most)
            return false;
    return true;
}

static bool is_calm(const PictureMatch *stretch, const PictureMatch *beside) {
    if (stretch->unexplained <= ALIKE)
        return true;
    return stretch->unexplained <= STEADY && stretch->unexplained <= STEADY_RISE * beside->unexplained;
}

/* Fills in the frames between two decoded ones. It decodes the middle one, and goes on in each half that is not calm.
 */
static bool bisect(KeyframeGroup *group, int first, int last) {
    if (last - first < 2)
        return true;
    const int ends[] = {first, (first + last) / 2, last};
    if (!decode_frame(group, ends[1]))
        return false;
    if (group->damaged || last - first == 2)
        return true;
    PictureMatch halves[2];
    for (int i = 0; i < 2; i++)
        match_frames(group, ends[i], ends[i + 1], &halves[i]);
    for (int i = 0; i < 2; i++) {
        const bool calm = is_calm(&halves[i], &halves[1 - i]) && sizes_are_even(group, ends[i], ends[i + 1]);
        const bool filled =
            calm ? make_frames_between(group, ends[i], ends[i + 1], &halves[i]) : bisect(group, ends[i], ends[i + 1]);
        if (!filled)
            return false;
    }
    return true;
}

/* `last` is the index of the view's last packet. */
static bool decode_group(KeyframeGroup *group, int last) {
    if (!decode_frame(group, 0))
        return false;
    if (!decode_frame(group, last))
        return false;
    return bisect(group, 0, last);
}

static bool can_skip_within(const PacketNode *const *view, int count) {
    for (int i = 0; i < count; i++) {
        if (!view[i]->countable ||
            (view[i]->packet->flags & (AV_PKT_FLAG_KEY | AV_PKT_FLAG_DISCARD)) != AV_PKT_FLAG_KEY)
            return false;
        if (i > 0 && view[i]->packet->pts < view[i - 1]->packet->pts)
            return false;
    }
    return count > 2;
}

/* Makes the frame that was decoded after the last group the first of this one. */
static void begin_group(KeyframeSkipper *skipper, PicturePool *pool, const PacketNode *node) {
    Decoded first = {0};
    if (skipper->frames[KEYFRAME_GROUP].stamp.packet == node->number) {
        first = skipper->frames[KEYFRAME_GROUP];
        skipper->frames[KEYFRAME_GROUP] = (Decoded){0};
    }
    ss_keyframes_forget(skipper, pool);
    skipper->frames[0] = first;
}

bool ss_keyframes_send(KeyframeSkipper *skipper, Reducer *reducer, const PacketNode *const *view, int count,
                       shotseg_error *error) {
    if (view[0]->number < skipper->covered_until)
        return true;
    begin_group(skipper, reducer->settings.pool, view[0]);
    /* Damage that is still to be reported belongs to the next frame in order, so that one is decoded in its turn. */
    if (can_skip_within(view, count) && !reducer->decoder.damaged) {
        KeyframeGroup group = {skipper, reducer, view, .error = error};
        if (!decode_group(&group, count - 1))
            return false;
        if (!group.damaged) {
            skipper->count = SS_MIN(count, KEYFRAME_GROUP);
            skipper->covered_until = view[0]->number + skipper->count;
            return true;
        }
        ss_decoder_reset(&reducer->decoder); /* the whole group is decoded in order, and meets the damage again */
    }
    ss_keyframes_forget(skipper, reducer->settings.pool);
    ss_reducer_send(reducer, view[0]);
    return true;
}

bool ss_keyframes_take(KeyframeSkipper *skipper, Decoded *decoded, bool *skipped) {
    if (skipper->taken == skipper->count)
        return false;
    *decoded = skipper->frames[skipper->taken];
    *skipped = skipper->skipped[skipper->taken];
    skipper->frames[skipper->taken++] = (Decoded){0};
    return true;
}
