#include "app/viewer/viewer.h"

#include <SDL_keycode.h>

enum { LONG_STEP = 10, TOP_SPEED = 32 };

static KeyHelp MAIN_KEYS[] = {{"Space", "play"},
                              {"J K L", "back, stop, forward"},
                              {"← →", "step (Shift: 10)"},
                              {"↑ ↓", "transitions (Shift: scenes)"},
                              {"G", "go to"},
                              {"U", "review queue"},
                              {"Home End", "ends"},
                              {"+ − 0", "zoom"},
                              {"PgUp PgDn", "scroll"},
                              {"V", "sound"},
                              {"A", "add a cut"},
                              {"Delete", "remove"},
                              {", .", "move a frame"},
                              {"M", "move here"},
                              {"I O", "first, last mixed frame"},
                              {"T", "type"},
                              {"Enter", "confirm"},
                              {"N", "title"},
                              {"C", "note"},
                              {"F", "star"},
                              {"P", "still"},
                              {"B", "divide, join scenes"},
                              {"Shift+N", "scene's title"},
                              {"/", "search"},
                              {"X", "export (Shift: starred)"},
                              {"Z Y", "undo, redo"},
                              {"E R H", "edges, table, histogram"},
                              {"S", "save"},
                              {"Q", "save and close"},
                              {"Shift+Q", "discard and close"},
                              {NULL}};
static KeyHelp QUEUE_KEYS[] = {
    {"Enter", "a transition is there"}, {"Delete", "none is there"}, {"U ↓", "next"}, {"↑", "previous"}, {"Z", "undo"},
    {"Space ← →", "look closer"},       {"Esc", "leave the queue"},  {NULL}};
static KeyHelp PROMPT_KEYS[] = {{"Enter", "done"},
                                {"Esc", "cancel"},
                                {"← → Home End", "move (Ctrl: a word)"},
                                {"Ctrl+U", "erase to the start"},
                                {"Ctrl+V", "paste"},
                                {NULL}};
static KeyHelp SEARCH_KEYS[] = {{"↑ ↓", "previous, next hit"}, {"Space", "play"},         {"F", "star"},
                                {"/", "change the search"},    {"Esc", "list all shots"}, {NULL}};

static KeyHelp DISCARD_KEYS[] = {{"Enter", "discard the changes and close"}, {"Esc", "keep them"}, {NULL}};

const KeyHelp *key_legend(const Viewer *viewer) {
    if (viewer->asking_to_discard)
        return DISCARD_KEYS;
    if (viewer->prompt)
        return PROMPT_KEYS;
    if (viewer->in_queue)
        return QUEUE_KEYS;
    return viewer->hits ? SEARCH_KEYS : MAIN_KEYS;
}

static void go_to_mark(Viewer *viewer, int index, const char *otherwise) {
    const Mark *mark = ss_review_mark(&viewer->review, index);
    viewer_play(viewer, 0);
    if (!mark) {
        viewer_say(viewer, false, "%s", otherwise);
        return;
    }
    viewer_go(viewer, mark->boundary);
    viewer->review.chosen = index;
}

static void go_to_scene(Viewer *viewer, bool later) {
    const Review *review = &viewer->review;
    if (later) {
        go_to_mark(viewer, ss_review_scene_end(review, viewer_shot(viewer)) - 1, "There is no later scene");
        return;
    }
    const int first = ss_review_scene_start(review, ss_review_after(review, viewer->frame - 1));
    if (first)
        go_to_mark(viewer, first - 1, "");
    else
        viewer_go(viewer, review->span.start.frame);
}

static void step_to(Viewer *viewer, int64_t frame) {
    viewer_play(viewer, 0);
    viewer_go(viewer, frame);
}

/* Each press in one direction doubles the speed. */
static void shuttle(Viewer *viewer, int direction) {
    viewer_play(viewer, direction * SS_CLAMP(2 * direction * viewer->speed, 1, TOP_SPEED));
}

static void next_audio_track(Viewer *viewer) {
    const int tracks = viewer->result->video.audio_tracks;
    speaker_close(&viewer->speaker);
    viewer->speaker.track = (viewer->speaker.track + 1) % (tracks + 1);
    if (viewer->speaker.track < tracks)
        viewer_say(viewer, false, "Sound: track %d of %d", viewer->speaker.track + 1, tracks);
    else
        viewer_say(viewer, false, "%s", tracks ? "Sound: off" : "The video has no sound");
}

/* This function and the others that return a bool for a key are false if the key is not theirs. */
static bool navigate(Viewer *viewer, int key, bool shift) {
    const Review *review = &viewer->review;
    if (key == SDLK_SPACE)
        viewer_play(viewer, !viewer->speed);
    else if (key == SDLK_j || key == SDLK_l)
        shuttle(viewer, key == SDLK_j ? -1 : 1);
    else if (key == SDLK_k)
        viewer_play(viewer, 0);
    else if (key == SDLK_LEFT || key == SDLK_RIGHT)
        step_to(viewer, viewer->frame + (key == SDLK_LEFT ? -1 : 1) * (shift ? LONG_STEP : 1));
    else if (key == SDLK_HOME || key == SDLK_END)
        step_to(viewer, key == SDLK_HOME ? 0 : review->span.end.frame);
    else if ((key == SDLK_DOWN || key == SDLK_UP) && shift)
        go_to_scene(viewer, key == SDLK_DOWN);
    else if ((key == SDLK_DOWN || key == SDLK_UP) && viewer->hits)
        logging_go_to_hit(viewer, key == SDLK_DOWN ? 1 : -1);
    else if (key == SDLK_DOWN)
        go_to_mark(viewer, ss_review_after(review, viewer->frame), "There is no later transition");
    else if (key == SDLK_UP)
        go_to_mark(viewer, ss_review_after(review, viewer->frame - 1) - 1, "There is no earlier transition");
    else if (key == SDLK_u)
        queue_show(viewer, queue_place(viewer));
    else
        return false;
    return true;
}

static bool change_view(Viewer *viewer, int key) {
    if (key == SDLK_PLUS || key == SDLK_EQUALS || key == SDLK_KP_PLUS)
        timeline_zoom(viewer, 0.5, viewer->frame);
    else if (key == SDLK_MINUS || key == SDLK_KP_MINUS)
        timeline_zoom(viewer, 2, viewer->frame);
    else if (key == SDLK_0 || key == SDLK_KP_0)
        timeline_zoom(viewer, SHOTSEG_MAX_FRAMES, viewer->frame);
    else if (key == SDLK_PAGEUP || key == SDLK_PAGEDOWN)
        timeline_scroll(viewer, key == SDLK_PAGEUP ? -0.8 : 0.8);
    else if (key == SDLK_e)
        viewer->show_edges = !viewer->show_edges;
    else if (key == SDLK_r)
        viewer->show_table = !viewer->show_table;
    else if (key == SDLK_h)
        viewer->show_histogram = !viewer->show_histogram;
    else
        return false;
    return true;
}

static void nudge(Viewer *viewer, int by) {
    viewer_edited(viewer, ss_review_move(&viewer->review, by));
    go_to_mark(viewer, viewer->review.chosen, "");
}

static void edit_chosen(Viewer *viewer, int key) {
    Review *review = &viewer->review;
    const Mark *mark = viewer_chosen(viewer);
    if (!mark)
        return;
    if (key == SDLK_DELETE || key == SDLK_BACKSPACE)
        viewer_edited(viewer, ss_review_remove(review));
    else if (key == SDLK_COMMA || key == SDLK_PERIOD)
        nudge(viewer, key == SDLK_COMMA ? -1 : 1);
    else if (key == SDLK_m)
        viewer_edited(viewer, ss_review_move(review, viewer->frame - mark->boundary));
    else if (key == SDLK_RETURN) /* a move by no frames confirms the transition */
        viewer_edited(viewer, ss_review_move(review, 0));
    else if (key == SDLK_i)
        viewer_edited(viewer, ss_review_set_extent(review, viewer->frame, mark->end));
    else if (key == SDLK_o)
        viewer_edited(viewer, ss_review_set_extent(review, mark->start, viewer->frame + 1));
    else if (key == SDLK_t)
        viewer_edited(viewer, ss_review_set_type(review, (mark->type + 1) % (SHOTSEG_OTHER + 1)));
}

static void undo_or_redo(Viewer *viewer, bool redo) {
    int64_t frame;
    if (redo)
        frame = ss_review_redo(&viewer->review);
    else
        frame = ss_review_undo(&viewer->review);
    if (frame < 0) {
        viewer_say(viewer, false, "There is nothing to %s", redo ? "redo" : "undo");
        return;
    }
    const bool in_queue = viewer->in_queue;
    viewer_go(viewer, frame);
    viewer_edited(viewer, true);
    for (int place = 0; in_queue && place < (int)viewer->doubts->len; place++)
        if (g_array_index(viewer->doubts, Doubt, place).mark.boundary == frame)
            queue_show(viewer, place);
}

static bool press_in_queue(Viewer *viewer, int key) {
    if (key == SDLK_RETURN || key == SDLK_DELETE || key == SDLK_BACKSPACE)
        queue_settle(viewer, key == SDLK_RETURN);
    else if (key == SDLK_u || key == SDLK_DOWN || key == SDLK_UP)
        queue_show(viewer, queue_place(viewer) + (key == SDLK_UP ? -1 : 1));
    else if (key == SDLK_ESCAPE)
        viewer->in_queue = false;
    else if (viewer->doubt.missed && key > 0 && key <= SDLK_z && strchr(",.miot", key))
        viewer_say(viewer, false, "This is no transition yet: Enter makes it one");
    else
        return false;
    return true;
}

/* On many keyboards the slash has no key of its own, so Ctrl+F searches too. */
static bool log_shot(Viewer *viewer, int key, bool shift, bool control) {
    if (key == SDLK_SLASH || key == SDLK_KP_DIVIDE || (key == SDLK_f && control))
        prompt_open(viewer, PROMPT_SEARCH);
    else if (key == SDLK_ESCAPE && viewer->hits)
        logging_search(viewer, NULL);
    else if (key == SDLK_n)
        prompt_open(viewer, shift ? PROMPT_SCENE_TITLE : PROMPT_TITLE);
    else if (key == SDLK_c)
        prompt_open(viewer, PROMPT_NOTE);
    else if (key == SDLK_f)
        logging_toggle_star(viewer, viewer_shot(viewer));
    else if (key == SDLK_p)
        logging_toggle_still(viewer);
    else if (key == SDLK_b)
        logging_toggle_scene(viewer);
    else if (key == SDLK_x)
        prompt_open(viewer, shift ? PROMPT_EXPORT_STARRED : PROMPT_EXPORT);
    else
        return false;
    return true;
}

static bool run_command(Viewer *viewer, int key, bool shift) {
    if (key == SDLK_q && shift)
        discard_ask(viewer);
    else if (key == SDLK_q)
        viewer->closing = true;
    else if (key == SDLK_ESCAPE) /* it leaves the queue and prompts, so a second press must not close the window */
        viewer_say(viewer, false, "Press Q to save and close, or Shift+Q to close without saving");
    else if (key == SDLK_s)
        viewer_save_now(viewer);
    else if (key == SDLK_v)
        next_audio_track(viewer);
    else if (key == SDLK_g)
        prompt_open(viewer, PROMPT_PLACE);
    else if (key == SDLK_z || key == SDLK_y)
        undo_or_redo(viewer, key == SDLK_y || shift);
    else if (key == SDLK_a)
        viewer_edited(viewer, ss_review_add(&viewer->review, ss_cut_mark(viewer->frame)));
    else
        return false;
    return true;
}

void viewer_press(Viewer *viewer, int key, bool shift, bool control) {
    if (key == SDLK_KP_ENTER)
        key = SDLK_RETURN;
    viewer->message[0] = '\0';
    if (viewer->asking_to_discard) {
        viewer->asking_to_discard = false;
        if (key == SDLK_RETURN)
            discard_and_close(viewer);
        return;
    }
    if (viewer->prompt) {
        prompt_press(viewer, key, control);
        return;
    }
    if (viewer->in_queue) {
        if (press_in_queue(viewer, key))
            return;
    }
    if (log_shot(viewer, key, shift, control))
        return;
    if (run_command(viewer, key, shift))
        return;
    if (navigate(viewer, key, shift))
        return;
    if (change_view(viewer, key))
        return;
    edit_chosen(viewer, key);
}
