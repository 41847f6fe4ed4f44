/* A reducer that may leave frames undecoded, as --fast asks. It is used like one, and without --fast it only passes
 * calls on. Which frames are left out depends on the codec: see b_frames.h, gop_tails.h and keyframes.h.
 *
 * A frame that is left out still comes out in its place, with its own stamp and a picture made from its neighbours. So
 * numbers and times are those of a full decode. Only countable packets (packet_audit.h) are ever left out. What is left
 * out depends on nothing before the last point where a decoder may start, so it is the same for any number of threads.
 */
#pragma once

#include "decode/fast/b_frames.h"
#include "decode/fast/gop_tails.h"
#include "decode/fast/keyframes.h"

/* The first two may go together. */
typedef struct {
    bool b_frames, gop_tails, keyframes;
} ShortcutChoice;

/* The shortcuts that --fast takes for a video, on a decoder with one thread. `packets` holds its first packets. */
ShortcutChoice ss_choose_shortcuts(const PacketList *packets, PictureSize size);

typedef struct {
    Reducer *reducer;
    ShortcutChoice choice;
    BFrameSkipper b_frames;
    TailSkipper tails;
    KeyframeSkipper keyframes;
    Decoded waiting;       /* decoded, but frames that were left out come first */
    uint8_t *last_picture; /* of the frame decoded before those */
    int64_t last_pts;
    bool has_last_picture;
    int64_t skipped_frames;
} Shortcuts;

/* The reducer must be open, and outlive this. Close it whatever the outcome. */
bool ss_shortcuts_open(Shortcuts *shortcuts, Reducer *reducer, ShortcutChoice choice, shotseg_error *error);
void ss_shortcuts_close(Shortcuts *shortcuts);

/* As for a reducer. */
void ss_shortcuts_restart(Shortcuts *shortcuts, const PacketNode *keyframe);
bool ss_shortcuts_receive(Shortcuts *shortcuts, Decoded *decoded, shotseg_error *error);

enum { MOST_PACKETS_IN_VIEW = LONGEST_GOP + 2 };

/* Which packets it wants to see, from this one on, when this one is sent. */
ViewWanted ss_shortcuts_view_wanted(const Shortcuts *shortcuts, const PacketNode *node);

/* Sends `view[0]`. The view is shorter than wanted only at the end of the file, and an empty one ends the stream. */
bool ss_shortcuts_send(Shortcuts *shortcuts, const PacketNode *const *view, int count, shotseg_error *error);
