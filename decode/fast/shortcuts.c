#include "decode/fast/shortcuts.h"

#include "base/error.h"
#include "decode/fast/in_between.h"

/* FFV1 may be of either kind. */
static bool all_are_keyframes(const PacketList *packets) {
    for (const PacketNode *node = packets->first; node; node = node->next)
        if (!(node->packet->flags & AV_PKT_FLAG_KEY))
            return false;
    return true;
}

ShortcutKind ss_choose_shortcut(const PacketList *packets, PictureSize size) {
    const enum AVCodecID codec = packets->input->stream->codecpar->codec_id;
    if (!packets->audit)
        return SHORTCUT_NONE;
    if (ss_has_b_frames_to_skip(codec))
        return SHORTCUT_B_FRAMES;
    const bool keyframes_alone = (ss_is_intra_only(codec) || codec == AV_CODEC_ID_FFV1) && all_are_keyframes(packets);
    if (keyframes_alone && ss_can_match(size))
        return SHORTCUT_KEYFRAMES;
    return SHORTCUT_NONE;
}

bool ss_shortcuts_open(Shortcuts *shortcuts, Reducer *reducer, ShortcutKind kind, shotseg_error *error) {
    *shortcuts = (Shortcuts){reducer, kind};
    if (kind != SHORTCUT_B_FRAMES)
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
    ss_keyframes_forget(&shortcuts->keyframes, pool);
}

void ss_shortcuts_close(Shortcuts *shortcuts) {
    forget_frames(shortcuts);
    free(shortcuts->last_picture);
    shortcuts->last_picture = NULL;
}

void ss_shortcuts_restart(Shortcuts *shortcuts, const PacketNode *keyframe) {
    forget_frames(shortcuts);
    ss_reducer_restart(shortcuts->reducer, keyframe);
}

int ss_shortcuts_view_wanted(const Shortcuts *shortcuts, const PacketNode *node) {
    if (shortcuts->kind == SHORTCUT_KEYFRAMES && node->number % KEYFRAME_GROUP == 0)
        return KEYFRAME_GROUP + 1;
    return 1;
}

bool ss_shortcuts_send(Shortcuts *shortcuts, const PacketNode *const *view, int count, shotseg_error *error) {
    if (count && shortcuts->kind == SHORTCUT_KEYFRAMES)
        return ss_keyframes_send(&shortcuts->keyframes, shortcuts->reducer, view, count, error);
    if (count && shortcuts->kind == SHORTCUT_B_FRAMES)
        ss_b_frames_send(&shortcuts->b_frames, shortcuts->reducer, view[0]);
    else
        ss_reducer_send(shortcuts->reducer, count ? view[0] : NULL);
    return true;
}

static bool repeat_picture(Shortcuts *shortcuts, const uint8_t *pixels, Decoded *decoded, shotseg_error *error) {
    PicturePool *pool = shortcuts->reducer->settings.pool;
    decoded->picture = ss_pool_take(pool, false);
    if (!decoded->picture.pixels)
        return ss_out_of_memory(error);
    memcpy(decoded->picture.pixels, pixels, pool->picture_bytes);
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
    if (ss_b_frames_take(&shortcuts->b_frames, has_next ? waiting->stamp.pts : INT64_MAX, &decoded->stamp)) {
        const uint8_t *neighbour = shortcuts->has_last_picture ? shortcuts->last_picture : waiting->picture.pixels;
        return repeat_picture(shortcuts, neighbour, decoded, error);
    }
    if (!has_next)
        return true;
    *decoded = *waiting;
    *waiting = (Decoded){0};
    memcpy(shortcuts->last_picture, decoded->picture.pixels, shortcuts->reducer->settings.pool->picture_bytes);
    shortcuts->has_last_picture = true;
    return true;
}

bool ss_shortcuts_receive(Shortcuts *shortcuts, Decoded *decoded, shotseg_error *error) {
    *decoded = (Decoded){0};
    if (shortcuts->kind == SHORTCUT_B_FRAMES)
        return receive_among_b_frames(shortcuts, decoded, error);
    bool skipped;
    if (ss_keyframes_take(&shortcuts->keyframes, decoded, &skipped)) {
        shortcuts->skipped_frames += skipped;
        return true;
    }
    return ss_reducer_receive(shortcuts->reducer, decoded, error);
}
