/* The window's layout and its lines of text. */
#include "app/viewer/viewer.h"

#include <inttypes.h>

enum { OVERVIEW_HEIGHT = 34, LIST_WIDTH = 270, LEGEND_WIDTH = 3700 };

static Layout lay_out(int width, int height) {
    const int inner = width - 2 * MARGIN, side = inner / 5, side_x = width - MARGIN - side;
    const int key_height = LINE * ((LEGEND_WIDTH + inner - 1) / inner), timeline_height = SS_MAX(height / 6, 100);
    Layout layout = {.keys = {MARGIN, height - MARGIN / 2 - key_height, inner, key_height}};
    layout.timeline = (ScreenArea){MARGIN, layout.keys.y - 8 - timeline_height, inner, timeline_height};
    layout.overview = (ScreenArea){MARGIN, layout.timeline.y - 6 - OVERVIEW_HEIGHT, inner, OVERVIEW_HEIGHT};
    layout.status = (ScreenArea){MARGIN, layout.overview.y - 4 - LINE, inner, LINE};
    layout.list = (ScreenArea){MARGIN, MARGIN, LIST_WIDTH, layout.status.y - MARGIN - 8};
    layout.stage = (ScreenArea){2 * MARGIN + LIST_WIDTH, MARGIN, inner - LIST_WIDTH - MARGIN, layout.list.height};
    layout.picture = (ScreenArea){layout.stage.x, MARGIN, layout.stage.width - side - MARGIN, layout.stage.height};
    layout.details = (ScreenArea){side_x, MARGIN, side, 2 * LINE + 8};
    const int side_height = (layout.picture.height - layout.details.height) / 2 - LINE - 4;
    layout.before = (ScreenArea){side_x, MARGIN + layout.details.height + LINE + 4, side, side_height};
    layout.after = (ScreenArea){side_x, layout.before.y + side_height + LINE + 4, side, side_height};
    return layout;
}

static void draw_status(cairo_t *canvas, const Viewer *viewer) {
    const ScreenArea box = viewer->layout.status;
    const int shot = ss_review_after(&viewer->review, viewer->frame);
    double taken = MARGIN + ss_draw_text(canvas, (TextStyle){16, INK, true}, box.x, box.y - 2, "%s",
                                         viewer_timecode(viewer, viewer->frame).text);
    taken += MARGIN + ss_draw_text(canvas, (TextStyle){TEXT_SIZE, PALE_INK}, box.x + taken, box.y,
                                   "%s   frame %" PRId64 "   shot %d",
                                   ss_clock_time(viewer_time(viewer, viewer->frame)).text, viewer->frame, shot + 1);
    if (ss_review_has_scenes(&viewer->review))
        taken += MARGIN + ss_draw_text(canvas, (TextStyle){TEXT_SIZE, PALE_INK}, box.x + taken, box.y, "scene %d",
                                       ss_review_scene(&viewer->review, shot) + 1);
    if (ss_review_still(&viewer->review, shot) == viewer->frame)
        taken += MARGIN + ss_draw_text(canvas, (TextStyle){TEXT_SIZE, STAR_COLOUR}, box.x + taken, box.y, "its still");
    if (viewer->speed)
        taken += MARGIN + ss_draw_text(canvas, (TextStyle){TEXT_SIZE, INK}, box.x + taken, box.y, "%s %d×",
                                       viewer->speed > 0 ? "▶" : "◀", abs(viewer->speed));
    const bool alarming = viewer->asking_to_discard || (*viewer->message && viewer->alarming);
    const TextStyle style = {TEXT_SIZE, alarming ? ALARM : PALE_INK, .alignment = ALIGN_RIGHT,
                             .max_width = fmax(box.width - taken, 1)};
    g_autofree char *note = ss_review_remark(&viewer->review, shot, REMARK_NOTE);
    const char *text = g_strdelimit(note, "\r\n", ' ');
    if (viewer->asking_to_discard)
        text = "Discard every change since this window opened, and close?";
    else if (*viewer->message)
        text = viewer->message;
    else if (viewer->unsaved)
        text = "Not yet saved";
    ss_draw_text(canvas, style, box.x + box.width, box.y, "%s", text);
}

static void draw_keys(cairo_t *canvas, ScreenArea box, const KeyHelp *legend) {
    enum { LETTER_WIDTH = 7 };
    double x = box.x, y = box.y;
    for (size_t i = 0; legend[i][0]; i++) {
        const double letters = (double)(g_utf8_strlen(legend[i][0], -1) + g_utf8_strlen(legend[i][1], -1) + 1);
        if (x + LETTER_WIDTH * letters > box.x + box.width) {
            x = box.x;
            y += LINE;
        }
        x += ss_draw_text(canvas, (TextStyle){12, INK, true}, x, y, "%s", legend[i][0]) + 5;
        x += ss_draw_text(canvas, (TextStyle){12, PALE_INK}, x, y, "%s", legend[i][1]) + 16;
    }
}

void draw_screen(cairo_t *canvas, Viewer *viewer, int width, int height) {
    viewer->layout = lay_out(width, height);
    ss_fill_box(canvas, BACKGROUND, 0, 0, width, height);
    draw_list(canvas, viewer);
    draw_stage(canvas, viewer);
    if (viewer->prompt)
        draw_prompt(canvas, viewer);
    else
        draw_status(canvas, viewer);
    draw_timeline(canvas, viewer);
    draw_keys(canvas, viewer->layout.keys, key_legend(viewer));
}
