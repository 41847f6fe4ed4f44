/* The pictures: the current frame beside the chosen transition, or the frames around a doubt. */
#include "app/viewer/viewer.h"

#include <inttypes.h>

/* Returns the part of the box that the frame covers. */
static ScreenArea draw_frame(cairo_t *canvas, ScreenArea box, FrameView *view, Frames *frames, int64_t number) {
    ss_fill_box(canvas, 0, box.x, box.y, box.width, box.height);
    cairo_surface_t *surface = frame_view_update(view, frames, number, box.width, box.height);
    if (!surface) {
        ss_draw_text(canvas, (TextStyle){TEXT_SIZE, ALARM}, box.x + MARGIN, box.y + MARGIN,
                     "This frame cannot be decoded");
        return box;
    }
    const double width = cairo_image_surface_get_width(surface), height = cairo_image_surface_get_height(surface);
    const double scale = fmin(box.width / width, box.height / height);
    ScreenArea covered = {.width = (int)(width * scale), .height = (int)(height * scale)};
    covered.x = box.x + (box.width - covered.width) / 2;
    covered.y = box.y + (box.height - covered.height) / 2;
    cairo_save(canvas);
    cairo_translate(canvas, covered.x, covered.y);
    cairo_scale(canvas, scale, scale);
    cairo_set_source_surface(canvas, surface, 0, 0);
    cairo_pattern_set_filter(cairo_get_source(canvas), CAIRO_FILTER_BILINEAR);
    cairo_paint(canvas);
    cairo_restore(canvas);
    return covered;
}

/* Draws a frame other than the current one, with its label above it. */
static void draw_side(cairo_t *canvas, Viewer *viewer, ScreenArea box, FrameView *view, const char *label,
                      int64_t frame) {
    frame = SS_CLAMP(frame, viewer->review.span.start.frame, viewer->review.span.end.frame - 1);
    if (viewer->speed && view->number != frame) /* seeking would stall the picture */
        return;
    ss_draw_text(canvas, (TextStyle){TEXT_SIZE, PALE_INK, .max_width = box.width}, box.x, box.y - LINE + 1,
                 "%s%" PRId64, label, frame);
    draw_frame(canvas, box, view, &viewer->side_frames, frame);
}

/* Returns its width. */
static double draw_heading(cairo_t *canvas, const Viewer *viewer, ScreenArea box, const Mark *mark,
                           const char *ending) {
    const TextStyle style = {16, mark->type == SHOTSEG_CUT ? INK : ss_transition_colour(mark->type), true,
                             .max_width = box.width};
    return ss_draw_text(canvas, style, box.x, box.y, "%s at %s%s", shotseg_transition_name(mark->type),
                        viewer_timecode(viewer, mark->start).text, ending);
}

static void draw_chosen(cairo_t *canvas, Viewer *viewer) {
    const ScreenArea box = viewer->layout.details;
    const Mark *mark = viewer_chosen(viewer);
    const TextStyle plain = {TEXT_SIZE, PALE_INK, .max_width = box.width};
    if (!mark) {
        ss_draw_text(canvas, plain, box.x, box.y, "No transitions; A adds one");
        return;
    }
    draw_heading(canvas, viewer, box, mark, "");
    if (mark->type == SHOTSEG_CUT)
        ss_draw_text(canvas, plain, box.x, box.y + LINE + 4, "Confidence %d%%", confidence_percent(mark->confidence));
    else
        ss_draw_text(canvas, plain, box.x, box.y + LINE + 4, "Confidence %d%% · %" PRId64 " frames",
                     confidence_percent(mark->confidence), mark->end - mark->start);
    draw_side(canvas, viewer, viewer->layout.before, &viewer->before, "Before: frame ", mark->start - 1);
    draw_side(canvas, viewer, viewer->layout.after, &viewer->after, "After: frame ", mark->end);
}

/* Draws the queue's current doubt: the frames before and after it, above a strip of frames that runs through it. The
 * strip tells a flash from a cut. */
static void draw_question(cairo_t *canvas, Viewer *viewer) {
    enum { GAP = 6 };
    const ScreenArea box = viewer->layout.stage;
    const Mark *mark = &viewer->doubt.mark;
    const double taken = draw_heading(canvas, viewer, box, mark, "?") + MARGIN;
    ss_draw_text(canvas, (TextStyle){TEXT_SIZE, DOUBT_COLOUR, .max_width = fmax(box.width - taken, 1)}, box.x + taken,
                 box.y + 3, "%s, confidence %d%%. Enter: yes. Delete: no.",
                 viewer->doubt.missed ? "Nearly found" : "Found",
                 confidence_percent(ss_doubt_confidence(&viewer->doubt)));
    const int step = (box.width + GAP) / STRIP_FRAMES, height = SS_MIN((step - GAP) * 9 / 16, box.height / 4);
    const int64_t reach = SS_MAX(mark->end - mark->start + 1, STRIP_FRAMES - 1);
    const int64_t first = (mark->start + mark->end - reach) / 2;
    for (int i = 0; i < STRIP_FRAMES; i++)
        draw_side(canvas, viewer, (ScreenArea){box.x + i * step, box.y + box.height - height, step - GAP, height},
                  &viewer->strip[i], "", first + i * reach / (STRIP_FRAMES - 1));
    ScreenArea side = {box.x, box.y + 2 * LINE + 8, 3 * step - GAP, box.height - height - 3 * LINE - 16};
    draw_side(canvas, viewer, side, &viewer->before, "Before: frame ", mark->start - 1);
    side.x += 3 * step;
    draw_side(canvas, viewer, side, &viewer->after, "After: frame ", mark->end);
}

void draw_stage(cairo_t *canvas, Viewer *viewer) {
    if (viewer->in_queue) {
        draw_question(canvas, viewer);
        return;
    }
    const ScreenArea picture =
        draw_frame(canvas, viewer->layout.picture, &viewer->picture, &viewer->frames, viewer->frame);
    draw_overlays(canvas, viewer, picture);
    draw_chosen(canvas, viewer);
}
