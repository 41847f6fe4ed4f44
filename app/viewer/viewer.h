/* The review window. All of its state is in one Viewer. window.c turns SDL's events into calls of the functions below,
 * and then has the whole window drawn again with cairo. The edits themselves are kept by a Review (app/review). */
#pragma once

#include "app/review/doubts.h"
#include "app/review/growing_result.h"
#include "app/review/text_field.h"
#include "app/viewer/curves.h"
#include "app/viewer/frames.h"
#include "app/viewer/speaker.h"
#include "app/viewer/thumbnails.h"
#include "export/lists/timecode.h"
#include "vision/edges/inspect.h"

typedef struct {
    int x, y, width, height;
} ScreenArea;

typedef struct {
    ScreenArea list, picture, before, after, details, stage, status, overview, timeline, keys;
} Layout;

enum { BACKGROUND = 0x141518, PANEL = 0x202227, INK = 0xeceef1, PALE_INK = 0x9aa1ab, ALARM = 0xff6b6f };
enum { HIGHLIGHT = 0x2c4a73, DOUBT_COLOUR = 0xffa94d, STAR_COLOUR = 0xffd43b, SCENE_COLOUR = 0x63e6be };
enum { MARGIN = 12, LINE = 20, TEXT_SIZE = 13, STRIP_FRAMES = 6 };

typedef enum {
    PROMPT_NONE,
    PROMPT_PLACE,
    PROMPT_TITLE,
    PROMPT_NOTE,
    PROMPT_SCENE_TITLE,
    PROMPT_SEARCH,
    PROMPT_EXPORT,
    PROMPT_EXPORT_STARRED
} Prompt;

typedef struct {
    const char *name, *save_path;
    shotseg_context *context;     /* the detection's thread has it while `growing` is set */
    GrowingResult *growing;       /* NULL unless a detection is running */
    const shotseg_result *result; /* until it has finished, what it has found so far */
    shotseg_profile profile;
    int threads;
    EditClock clock;
    Review review;
    Curves curves;
    Frames frames, side_frames;
    FrameView picture, before, after, strip[STRIP_FRAMES];
    Thumbnails thumbnails;
    Speaker speaker;
    Layout layout;

    int64_t frame;
    int speed;                      /* 0 is paused; negative plays backwards */
    double play_moment, play_time;  /* the wall clock when playing began, and the video's time then */
    int64_t view_first, view_count; /* the frames that the timeline shows */
    int first_row;                  /* of the list */
    bool list_scrolled;             /* the user has scrolled the list, so it does not follow the playhead */

    GArray *doubts;
    const NearMisses *queued_misses; /* those that the queue was made from; NULL after an edit */
    Doubt doubt;                     /* the last one shown; its chance is 0 before the first */
    bool in_queue;

    Prompt prompt;
    TextField typed;
    int64_t prompted_frame; /* in the shot that is being named */
    char *to_replace;       /* a file that the user was told an export would replace, or NULL */

    char *query;  /* NULL unless the list shows a search's hits */
    GArray *hits; /* the indices of those shots, as int */

    bool show_edges, show_table, show_histogram;
    Inspection *inspection;
    int64_t inspected_frame;

    bool unsaved, saved, closing, asking_to_discard;
    ContentDigest last_saved;
    GBytes *file_at_opening; /* what `save_path` held then; NULL if there was no such file */
    double save_due;         /* 0 if nothing waits */
    char message[512];
    bool alarming;
} Viewer;

static inline const Mark *viewer_chosen(const Viewer *viewer) {
    return ss_review_mark(&viewer->review, viewer->review.chosen);
}

static inline shotseg_position viewer_position(const Viewer *viewer, int64_t frame) {
    return ss_log_position(viewer->review.log, &viewer->result->video, frame);
}

static inline double viewer_time(const Viewer *viewer, int64_t frame) {
    return viewer_position(viewer, frame).time;
}

static inline ClockTime viewer_timecode(const Viewer *viewer, int64_t frame) {
    return ss_timecode(&viewer->clock, ss_clock_count(&viewer->clock, viewer_position(viewer, frame)));
}

/* Rounded down, so that only what is certain shows as 100%. The margin keeps 0.29 from showing as 28%. */
static inline int confidence_percent(double confidence) {
    return (int)(100 * confidence + 1e-6);
}

static inline bool area_holds(ScreenArea area, int x, int y) {
    return x >= area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height;
}

static inline int viewer_shot(const Viewer *viewer) {
    return ss_review_after(&viewer->review, viewer->frame);
}

/* viewer.c. Set the members up to `threads` before opening. The result's log must cover it. Closing is safe after a
 * failed opening. */
bool viewer_open(Viewer *viewer, shotseg_error *error);
/* Takes in what the running detection has found since the last call, and its result once it has finished. If it has
 * failed, the window says why and keeps what was found. */
void viewer_follow_detection(Viewer *viewer);
void viewer_close(Viewer *viewer);
void viewer_say(Viewer *viewer, bool alarming, const char *format, ...) __attribute__((format(printf, 3, 4)));
/* The last frame that is shown by that time, or the first. */
int64_t viewer_frame_at(const Viewer *viewer, double time);
/* Moves the playhead, and leaves the queue. A transition that it comes to is chosen. */
void viewer_go(Viewer *viewer, int64_t frame);
void viewer_play(Viewer *viewer, int speed);
/* Call this with an edit's outcome. It schedules a save, or says that the edit was refused. Returns `done`. */
bool viewer_edited(Viewer *viewer, bool done);
/* Advances playback, and saves if that is due. */
void viewer_tick(Viewer *viewer);
/* The seconds until the next tick is due. */
double viewer_idle_seconds(Viewer *viewer);
bool viewer_save(Viewer *viewer, const char *path, shotseg_error *error);
void viewer_save_now(Viewer *viewer);

/* discard.c: closing without saving. Changes are saved as they are made, so this means putting the old file back. */
void discard_remember_file(Viewer *viewer);
void discard_ask(Viewer *viewer);
/* If the file cannot be put back, the window stays open and says why. */
void discard_and_close(Viewer *viewer);

/* queue.c */
void queue_refresh(Viewer *viewer);
/* The index in the queue of the last doubt shown or, if that one is settled, of the one after it. */
int queue_place(const Viewer *viewer);
/* Shows the doubt at an index. An index past the last wraps to the first. */
void queue_show(Viewer *viewer, int place);
void queue_settle(Viewer *viewer, bool is_transition);

/* prompt.c */
void prompt_open(Viewer *viewer, Prompt prompt);
void prompt_type(Viewer *viewer, const char *text);
/* `key` is an SDL_Keycode. */
void prompt_press(Viewer *viewer, int key, bool control);
void prompt_accept(Viewer *viewer);

/* place.c. Goes to a typed timecode, time, frame or #shot, or says that there is none. */
void place_go(Viewer *viewer, const char *text);

/* logging_keys.c: what is done to the current shot, the search, and exporting. */
void logging_toggle_star(Viewer *viewer, int shot);
void logging_toggle_still(Viewer *viewer);
void logging_toggle_scene(Viewer *viewer);
/* An empty query, or NULL, ends the search. */
void logging_search(Viewer *viewer, const char *query);
/* Goes to the next hit for a `direction` of 1, to the one before for -1, and to the first for 0. */
void logging_go_to_hit(Viewer *viewer, int direction);
/* False if the prompt should stay open, as the window has said why. */
bool logging_export(Viewer *viewer, const char *path, bool starred_only);

/* keys.c. `key` is an SDL_Keycode. The legend is pairs of a key and what it does, and ends with NULL. */
typedef const char *const KeyHelp[2];
void viewer_press(Viewer *viewer, int key, bool shift, bool control);
const KeyHelp *key_legend(const Viewer *viewer);

/* screen.c, prompt_line.c, stage.c and overlays.c */
void draw_screen(cairo_t *canvas, Viewer *viewer, int width, int height);
void draw_prompt(cairo_t *canvas, const Viewer *viewer);
void draw_stage(cairo_t *canvas, Viewer *viewer);
void draw_overlays(cairo_t *canvas, Viewer *viewer, ScreenArea picture);

/* list.c: the shots, or the queue. */
void draw_list(cairo_t *canvas, Viewer *viewer);
void list_click(Viewer *viewer, int x, int y);

/* timeline.c */
void draw_timeline(cairo_t *canvas, const Viewer *viewer);
/* The frame at a point of the overview or the timeline, or -1. */
int64_t timeline_frame_at(const Viewer *viewer, int x, int y);
/* `factor` times as many frames are shown, and `pivot` stays where it is. */
void timeline_zoom(Viewer *viewer, double factor, int64_t pivot);
void timeline_scroll(Viewer *viewer, double widths);
/* Brings the playhead into view. */
void timeline_follow(Viewer *viewer);

/* window.c */
bool window_possible(shotseg_error *error);
/* Runs until the window is closed. */
bool window_run(Viewer *viewer, shotseg_error *error);
