/* A person's corrections to a result. A Review leaves the original result alone, and keeps its own list of transitions
 * ("marks"), the titles, notes, stars and stills of shots ("remarks"), and the edits made so far, for undo and redo.
 * Edits that would make an invalid result are refused, so ss_review_result can be called at any time. */
#pragma once

#include "result/frame_log.h"

#include <glib.h>

/* A transition in frames. `boundary` is where its shots meet. */
typedef struct {
    int64_t start, end, boundary;
    shotseg_transition_type type;
    double confidence;
    int64_t lead, tail; /* of a cut that was gradual: the frames that were mixed, before and after the boundary */
    const char *extra;  /* of the original transition */
    const shotseg_scene *scene; /* that starts here, or NULL; only its confidence and extra count */
} Mark;

typedef enum { REMARK_TITLE, REMARK_NOTE, REMARK_SCENE_TITLE, REMARK_STAR, REMARK_STILL } RemarkKind;

typedef struct {
    const shotseg_result *original;
    const FrameLog *log;
    shotseg_span span;
    GArray *marks;
    GArray *dismissed; /* marks that are no transitions */
    GArray *remarks;
    GStringChunk *texts;
    GArray *changes;
    unsigned applied; /* how many of the changes are in force; the rest were undone */
    int chosen;       /* the mark that edits apply to; -1 if there are none */
} Review;

/* The log must cover the result, and both must outlive the review. */
Review ss_review(const shotseg_result *original, const FrameLog *log);
void ss_review_free(Review *review);

/* Makes the same edits to another result, such as that of a detection which has come further. Edits that do not fit it
 * are dropped. */
void ss_review_rebase(Review *review, const shotseg_result *original, const FrameLog *log);

/* NULL outside the list. */
const Mark *ss_review_mark(const Review *review, int index);

/* The index of the first mark whose boundary is after the frame, or the count. It is also that of the frame's shot. */
int ss_review_after(const Review *review, int64_t frame);
int ss_review_nearest(const Review *review, int64_t frame);

/* The first frame of a shot; past the last shot, the end. */
int64_t ss_review_shot_start(const Review *review, int shot);

/* All but ss_review_add act on the chosen mark. Each is false, and changes nothing, if the transition would not fit
 * between its neighbours. A transition that a person has set gets confidence 1. */
bool ss_review_add(Review *review, Mark mark);
bool ss_review_remove(Review *review);
bool ss_review_move(Review *review, int64_t by);
bool ss_review_set_extent(Review *review, int64_t start, int64_t end);
bool ss_review_set_type(Review *review, shotseg_transition_type type);

/* Says that there is no transition at a near miss. */
void ss_review_dismiss(Review *review, Mark mark);

/* A shot's title or note, or the title of its scene, for g_free(); "" if it has none. Shots or scenes that were joined
 * keep the texts of both. */
char *ss_review_remark(const Review *review, int shot, RemarkKind kind);
void ss_review_set_remark(Review *review, int shot, RemarkKind kind, const char *text);

bool ss_review_starred(const Review *review, int shot);
void ss_review_set_starred(Review *review, int shot, bool starred);

/* The frame that was chosen as a shot's still, or -1. Setting -1 takes the choice back. */
int64_t ss_review_still(const Review *review, int shot);
void ss_review_set_still(Review *review, int shot, int64_t frame);

/* A scene starts at a transition, and moves or goes with it. Before any is marked, all shots are in one scene. */
bool ss_review_has_scenes(const Review *review);
bool ss_review_starts_scene(const Review *review, int shot);
/* The index of a shot's scene. */
int ss_review_scene(const Review *review, int shot);
/* The first shot of a shot's scene, and that of the next scene or else the number of shots. */
int ss_review_scene_start(const Review *review, int shot);
int ss_review_scene_end(const Review *review, int shot);
/* Divides a scene before a shot, or joins the scene that starts there to the one before. False for the first shot. */
bool ss_review_set_starts_scene(Review *review, int shot, bool starts);

/* Each gives the frame of the change, or -1 if there is none. */
int64_t ss_review_undo(Review *review);
int64_t ss_review_redo(Review *review);

/* A new result, marked as edited; NULL if memory ran out. Shots keep those further fields that still hold. */
shotseg_result *ss_review_result(const Review *review);

static inline int ss_review_shot_count(const Review *review) {
    return (int)review->marks->len + 1;
}

static inline Mark ss_cut_mark(int64_t frame) {
    return (Mark){frame, frame, frame, SHOTSEG_CUT, 1};
}
