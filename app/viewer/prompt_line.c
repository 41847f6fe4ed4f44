/* Drawing the line that is being typed, with its caret. */
#include "app/viewer/viewer.h"

enum { PAD = 6, ROOM_AFTER_CARET = 40 };

static const char *const LABELS[] = {[PROMPT_PLACE] = "Go to a timecode, time, frame or #shot:",
                                     [PROMPT_TITLE] = "Title:",
                                     [PROMPT_NOTE] = "Note:",
                                     [PROMPT_SCENE_TITLE] = "Scene's title:",
                                     [PROMPT_SEARCH] = "Search:",
                                     [PROMPT_EXPORT] = "Export all shots to:",
                                     [PROMPT_EXPORT_STARRED] = "Export the starred shots to:"};

/* A text that is too long is moved to the left until its caret shows. */
static void draw_field(cairo_t *canvas, const TextField *field, ScreenArea box) {
    PangoLayout *layout = ss_text_layout(canvas, (TextStyle){TEXT_SIZE}, field->text->str);
    pango_layout_set_single_paragraph_mode(layout, TRUE);
    PangoRectangle caret;
    pango_layout_get_cursor_pos(layout, (int)field->caret, &caret, NULL);
    const int caret_x = PANGO_PIXELS(caret.x), x = box.x - SS_MAX(caret_x + ROOM_AFTER_CARET - box.width, 0);
    cairo_save(canvas);
    cairo_rectangle(canvas, box.x, box.y, box.width, box.height);
    cairo_clip(canvas);
    ss_set_colour(canvas, INK, 1);
    cairo_move_to(canvas, x, box.y);
    pango_cairo_show_layout(canvas, layout);
    cairo_new_path(canvas);
    ss_fill_box(canvas, STAR_COLOUR, x + caret_x, box.y, 2, LINE - 4);
    cairo_restore(canvas);
    g_object_unref(layout);
}

void draw_prompt(cairo_t *canvas, const Viewer *viewer) {
    const ScreenArea box = viewer->layout.status;
    ss_fill_box(canvas, HIGHLIGHT, box.x, box.y - 2, box.width, box.height + 2);
    const TextStyle alarm = {TEXT_SIZE, DOUBT_COLOUR, .alignment = ALIGN_RIGHT, .max_width = box.width / 2.0};
    const double label =
        ss_draw_text(canvas, (TextStyle){TEXT_SIZE, INK, true}, box.x + PAD, box.y, "%s", LABELS[viewer->prompt]);
    const double message =
        ss_draw_text(canvas, alarm, box.x + box.width - PAD, box.y, "%s", viewer->alarming ? viewer->message : "");
    const int left = (int)label + 2 * PAD, right = (int)message + 2 * PAD;
    draw_field(canvas, &viewer->typed, (ScreenArea){box.x + left, box.y, box.width - left - right, box.height});
}
