#include "decode/fast/keyframes.h"

#include "base/error.h"

/* A packet may be so many times larger or smaller than those at the ends of its stretch. */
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

static const uint8_t *decode_frame(void *user, int index) {
    KeyframeGroup *group = user;
    Decoded *frame = &group->skipper->frames[index];
    if (frame->picture.pixels)
        return frame->picture.pixels;
    ss_reducer_send(group->reducer, group->view[index]);
    if (!ss_reducer_receive(group->reducer, frame, group->error))
        return NULL;
    group->damaged =
        !frame->picture.pixels || frame->stamp.damaged || frame->stamp.packet != group->view[index]->number;
    return group->damaged ? NULL : frame->picture.pixels;
}

static uint8_t *leave_out_frame(void *user, int index) {
    const KeyframeGroup *group = user;
    Decoded *frame = &group->skipper->frames[index];
    frame->stamp = ss_decoder_stamp(&group->reducer->decoder, group->view[index]->packet, group->view[index]->number);
    frame->picture = ss_pool_take(group->reducer->settings.pool);
    if (!frame->picture.pixels)
        ss_out_of_memory(group->error);
    group->skipper->skipped[index] = true;
    return frame->picture.pixels;
}

/* A short shot or a flash between two frames that are alike shows only in the sizes of its packets. */
static bool sizes_are_uneven(void *user, int first, int last) {
    const KeyframeGroup *group = user;
    const int first_size = group->view[first]->packet->size, last_size = group->view[last]->packet->size;
    const double least = SS_MIN(first_size, last_size) / SIZE_SPREAD,
                 most = SS_MAX(first_size, last_size) * SIZE_SPREAD;
    for (int i = first + 1; i < last; i++)
        if (group->view[i]->packet->size < least || group->view[i]->packet->size > most)
            return true;
    return false;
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
        const Bisection bisection = {reducer->settings.size, decode_frame, leave_out_frame, sizes_are_uneven, &group};
        if (ss_bisect(&bisection, 0, count - 1)) {
            skipper->count = SS_MIN(count, KEYFRAME_GROUP);
            skipper->covered_until = view[0]->number + skipper->count;
            return true;
        }
        if (!group.damaged)
            return false;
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
