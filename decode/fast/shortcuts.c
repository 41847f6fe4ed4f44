#include "decode/fast/shortcuts.h"

#include "base/error.h"

/* FFV1 may be of either kind. */
static bool all_are_keyframes(const PacketList *packets) {
    for (const PacketNode *node = packets->first; node; node = node->next)
        if (!(node->packet->flags & AV_PKT_FLAG_KEY))
            return false;
    return true;
}

ShortcutChoice ss_choose_shortcuts(const PacketList *packets, PictureSize size) {
    const Input *input = packets->input;
    const enum AVCodecID codec = input->stream->codecpar->codec_id;
    if (!packets->audit)
        return (ShortcutChoice){0};
    /* Waiting for a whole GOP would hold up what is printed from a pipe. */
    return (ShortcutChoice){.b_frames = ss_has_b_frames_to_skip(codec),
                            .gop_tails = ss_has_gop_tails(codec) && ss_can_match(size) && !input->piped,
                            .keyframes = ss_is_intra_only(codec) && ss_can_match(size) && all_are_keyframes(packets)};
}

bool ss_shortcuts_open(Shortcuts *shortcuts, Reducer *reducer, ShortcutChoice choice, shotseg_error *error) {
    *shortcuts = (Shortcuts){reducer, choice};
    if (!choice.b_frames)
        return true;
    shortcuts->last_picture = malloc(reducer->settings.pool->picture_bytes);
    if (!shortcuts->last_picture || !ss_decoder_show_painting(&reducer->decoder))
        return ss_out_of_memory(error);
    return true;
}

static void forget_frames(Shortcuts *shortcuts) {
    PicturePool *pool = shortcuts->reducer->settings.pool;
    ss_decoded_release(pool, shortcuts->waiting);
    shortcuts->waiting = (Decoded){0};
    shortcuts->has_last_picture = false;
    shortcuts->b_frames = (BFrameSkipper){0};
    ss_tails_forget(&shortcuts->tails, pool);
    ss_keyframes_forget(&shortcuts->keyframes, pool);
}

void ss_shortcuts_close(Shortcuts *shortcuts) {
    forget_frames(shortcuts);
    ss_tails_close(&shortcuts->tails, shortcuts->reducer->settings.pool);
    free(shortcuts->last_picture);
    shortcuts->last_picture = NULL;
}

void ss_shortcuts_restart(Shortcuts *shortcuts, const PacketNode *keyframe) {
    forget_frames(shortcuts);
    ss_reducer_restart(shortcuts->reducer, keyframe);
}

ViewWanted ss_shortcuts_view_wanted(const Shortcuts *shortcuts, const PacketNode *node) {
    if (shortcuts->choice.keyframes && node->number % KEYFRAME_GROUP == 0)
        return (ViewWanted){KEYFRAME_GROUP + 1};
    if (shortcuts->choice.gop_tails && node->packet->flags & AV_PKT_FLAG_KEY)
        return (ViewWanted){LONGEST_GOP + 2, .only_gop = true};
    return (ViewWanted){1};
}

static bool watch_for_tail(Shortcuts *shortcuts, const PacketNode *const *view, int count, shotseg_error *error) {
    if (!(view[0]->packet->flags & AV_PKT_FLAG_KEY))
        return ss_tails_consider(&shortcuts->tails, shortcuts->reducer, view[0], error);
    if (ss_in_tail(&shortcuts->tails))
        ss_shortcuts_restart(shortcuts, view[0]);
    ss_tails_plan(&shortcuts->tails, shortcuts->reducer, view, count);
    return true;
}

bool ss_shortcuts_send(Shortcuts *shortcuts, const PacketNode *const *view, int count, shotseg_error *error) {
    if (!count) {
        ss_reducer_send(shortcuts->reducer, NULL);
        return true;
    }
    if (shortcuts->choice.keyframes)
        return ss_keyframes_send(&shortcuts->keyframes, shortcuts->reducer, view, count, error);
    if (shortcuts->choice.gop_tails && !watch_for_tail(shortcuts, view, count, error))
        return false;
    if (ss_in_tail(&shortcuts->tails))
        return true;
    if (shortcuts->choice.b_frames)
        ss_b_frames_send(&shortcuts->b_frames, shortcuts->reducer, view[0]);
    else
        ss_reducer_send(shortcuts->reducer, view[0]);
    return true;
}

/* Mixes the decoded frames on both sides of one that was left out, or takes the only one that there is. Repeating a
 * frame would make steady motion jerk. */
static bool mix_neighbours(Shortcuts *shortcuts, Decoded *decoded, shotseg_error *error) {
    PicturePool *pool = shortcuts->reducer->settings.pool;
    decoded->picture = ss_pool_take(pool);
    if (!decoded->picture.pixels)
        return ss_out_of_memory(error);
    const Decoded *next = &shortcuts->waiting;
    const uint8_t *before = shortcuts->has_last_picture ? shortcuts->last_picture : next->picture.pixels;
    const uint8_t *after = next->picture.pixels ? next->picture.pixels : before;
    const double elapsed = (double)decoded->stamp.pts - (double)shortcuts->last_pts;
    const double span = (double)next->stamp.pts - (double)shortcuts->last_pts;
    const double share = span > 0 ? SS_CLAMP(elapsed / span, 0, 1) : 0;
    ss_mix_pictures(before, after, pool->picture_bytes, share, decoded->picture.pixels);
    shortcuts->skipped_frames++;
    return true;
}

/* A frame that was left out comes before the first decoded frame that is shown after it. An edit list may hide that
 * one, so the last ones come when the stream ends. */
static bool receive_among_b_frames(Shortcuts *shortcuts, Decoded *decoded, shotseg_error *error) {
    Decoded *waiting = &shortcuts->waiting;
    if (!waiting->picture.pixels && !ss_reducer_receive(shortcuts->reducer, waiting, error))
        return false;
    const bool has_next = waiting->picture.pixels;
    const bool at_end = shortcuts->reducer->drained && shortcuts->has_last_picture;
    if (!has_next && !at_end)
        return true;
    if (ss_b_frames_take(&shortcuts->b_frames, has_next ? waiting->stamp.pts : INT64_MAX, &decoded->stamp))
        return mix_neighbours(shortcuts, decoded, error);
    if (!has_next)
        return true;
    *decoded = *waiting;
    *waiting = (Decoded){0};
    memcpy(shortcuts->last_picture, decoded->picture.pixels, shortcuts->reducer->settings.pool->picture_bytes);
    shortcuts->last_pts = decoded->stamp.pts;
    shortcuts->has_last_picture = true;
    return true;
}

bool ss_shortcuts_receive(Shortcuts *shortcuts, Decoded *decoded, shotseg_error *error) {
    Reducer *reducer = shortcuts->reducer;
    *decoded = (Decoded){0};
    bool skipped;
    if (ss_keyframes_take(&shortcuts->keyframes, decoded, &skipped)) {
        shortcuts->skipped_frames += skipped;
        return true;
    }
    const bool received = shortcuts->choice.b_frames ? receive_among_b_frames(shortcuts, decoded, error)
                                                     : ss_reducer_receive(reducer, decoded, error);
    if (!received)
        return false;
    if (decoded->picture.pixels)
        return ss_tails_note_frame(&shortcuts->tails, reducer->settings.pool, decoded, error);
    if (!ss_tails_take(&shortcuts->tails, reducer, decoded, error))
        return false;
    shortcuts->skipped_frames += decoded->picture.pixels != NULL;
    return true;
}
