/* The line on which a place, a title, a note, a search or a file's name is typed. */
#include "app/viewer/viewer.h"
#include "base/text.h"

#include <SDL_keycode.h>

static RemarkKind remark_kind(Prompt prompt) {
    if (prompt == PROMPT_SCENE_TITLE)
        return REMARK_SCENE_TITLE;
    return prompt == PROMPT_TITLE ? REMARK_TITLE : REMARK_NOTE;
}

static char *old_remark(const Viewer *viewer) {
    const int shot = ss_review_after(&viewer->review, viewer->prompted_frame);
    return ss_review_remark(&viewer->review, shot, remark_kind(viewer->prompt));
}

/* A timeline beside the saved result. */
static char *export_name(const Viewer *viewer) {
    g_autofree char *folder = g_path_get_dirname(viewer->save_path), *stem = ss_stem(viewer->save_path);
    g_autofree char *name = g_strconcat(stem, viewer->prompt == PROMPT_EXPORT ? "" : "-starred", ".edl", NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_utf8_make_valid(path, -1);
}

static char *first_text(const Viewer *viewer) {
    switch (viewer->prompt) {
    case PROMPT_PLACE:
        return g_strdup("");
    case PROMPT_SEARCH:
        return g_strdup(viewer->query ? viewer->query : "");
    case PROMPT_EXPORT:
    case PROMPT_EXPORT_STARRED:
        return export_name(viewer);
    default:
        return old_remark(viewer);
    }
}

void prompt_open(Viewer *viewer, Prompt prompt) {
    viewer_play(viewer, 0);
    viewer->prompt = prompt;
    viewer->prompted_frame = viewer->frame;
    g_clear_pointer(&viewer->to_replace, g_free);
    g_autofree char *text = first_text(viewer);
    ss_text_field_set(&viewer->typed, text);
}

static void search_as_typed(Viewer *viewer) {
    if (viewer->prompt == PROMPT_SEARCH)
        logging_search(viewer, viewer->typed.text->str);
}

void prompt_type(Viewer *viewer, const char *text) {
    if (!ss_text_field_insert(&viewer->typed, text))
        viewer_say(viewer, true, "At most %d bytes", LONGEST_TYPED_TEXT);
    search_as_typed(viewer);
}

static void cancel(Viewer *viewer) {
    if (viewer->prompt == PROMPT_SEARCH)
        logging_search(viewer, NULL);
    viewer->prompt = PROMPT_NONE;
}

void prompt_press(Viewer *viewer, int key, bool control) {
    const CaretStep step = control ? CARET_WORD : CARET_LETTER;
    if (key == SDLK_RETURN)
        prompt_accept(viewer);
    else if (key == SDLK_ESCAPE)
        cancel(viewer);
    else if (key == SDLK_LEFT || key == SDLK_RIGHT)
        ss_text_field_move(&viewer->typed, key == SDLK_RIGHT, step);
    else if (key == SDLK_HOME || key == SDLK_END)
        ss_text_field_move(&viewer->typed, key == SDLK_END, CARET_LINE);
    else if (key == SDLK_BACKSPACE || key == SDLK_DELETE)
        ss_text_field_erase(&viewer->typed, key == SDLK_DELETE, step);
    else if (key == SDLK_u && control)
        ss_text_field_erase(&viewer->typed, false, CARET_LINE);
    search_as_typed(viewer);
}

static void set_remark(Viewer *viewer, const char *text) {
    g_autofree char *old = old_remark(viewer);
    if (strcmp(text, old) == 0)
        return;
    const int shot = ss_review_after(&viewer->review, viewer->prompted_frame);
    ss_review_set_remark(&viewer->review, shot, remark_kind(viewer->prompt), text);
    viewer_edited(viewer, true);
}

void prompt_accept(Viewer *viewer) {
    g_autofree char *text = g_strstrip(g_strdup(viewer->typed.text->str));
    switch (viewer->prompt) {
    case PROMPT_PLACE:
        if (*text)
            place_go(viewer, text);
        break;
    case PROMPT_SEARCH:
        if (viewer->hits)
            logging_go_to_hit(viewer, 0);
        break;
    case PROMPT_EXPORT:
    case PROMPT_EXPORT_STARRED:
        if (*text && !logging_export(viewer, text, viewer->prompt == PROMPT_EXPORT_STARRED))
            return;
        break;
    default:
        set_remark(viewer, text);
    }
    viewer->prompt = PROMPT_NONE;
}
