/* The whole video in a strip, and the curves around the playhead. */
#include "app/viewer/viewer.h"

typedef enum { CBM, LBM, SCORE, CURVE_COUNT } Curve;

static const struct {
    const char *name;
    uint32_t colour;
} CURVES[] = {{"CBM", 0x7cc4ff}, {"LBM", 0x9be37d}, {"score", 0xffd166}};

/* A run of frames drawn across a box. */
typedef struct {
    Area box;
    int64_t first, frames;
} Axis;

static Axis overview_axis(const Viewer *viewer) {
    const shotseg_span span = viewer->review.span;
    return (Axis){viewer->layout.overview, span.start.frame, span.end.frame - span.start.frame};
}

/* It moves in steps of half its width, so that the curves stand still under the pointer. */
static Axis curve_axis(const Viewer *viewer) {
    const Axis whole = overview_axis(viewer);
    const int64_t frames = SS_MIN(viewer->curve_frames, whole.frames), half = SS_MAX(frames / 2, 1);
    const int64_t first = viewer->frame / half * half - half / 2;
    return (Axis){viewer->layout.curves, SS_CLAMP(first, whole.first, whole.first + whole.frames - frames), frames};
}

static double x_of(Axis axis, double frame) {
    return axis.box.x + (frame - (double)axis.first) * axis.box.width / (double)axis.frames;
}

int64_t timeline_frame_at(const Viewer *viewer, int x, int y) {
    const Axis axes[] = {overview_axis(viewer), curve_axis(viewer)};
    for (size_t i = 0; i < SS_COUNT(axes); i++) {
        const Area box = axes[i].box;
        if (y >= box.y && y < box.y + box.height)
            return axes[i].first + SS_CLAMP(x - box.x, 0, box.width - 1) * axes[i].frames / box.width;
    }
    return -1;
}

static void draw_stretch(cairo_t *canvas, Axis axis, int64_t start, int64_t end, uint32_t colour, double opacity) {
    const double left = floor(x_of(axis, (double)start));
    ss_set_colour(canvas, colour, opacity);
    cairo_rectangle(canvas, left, axis.box.y, fmax(floor(x_of(axis, (double)end)) - left, 1), axis.box.height);
    cairo_fill(canvas);
}

static void draw_marks(cairo_t *canvas, const Viewer *viewer, Axis axis, double gradual_opacity) {
    const Review *review = &viewer->review;
    const Mark *mark;
    for (size_t i = 0; i < viewer->result->damage.count; i++) {
        const shotseg_span *damage = &viewer->result->damage.items[i];
        draw_stretch(canvas, axis, damage->start.frame, damage->end.frame, ALARM, 0.3);
    }
    for (int i = SS_MAX(ss_review_after(review, axis.first) - 1, 0);
         (mark = ss_review_mark(review, i)) && mark->start < axis.first + axis.frames; i++) {
        draw_stretch(canvas, axis, mark->start, mark->end, ss_transition_colour(mark->type),
                     mark->type == SHOTSEG_CUT ? 1 : gradual_opacity);
        if (i == review->chosen) {
            cairo_move_to(canvas, x_of(axis, (double)mark->boundary) - 6, axis.box.y);
            cairo_rel_line_to(canvas, 12, 0);
            cairo_rel_line_to(canvas, -6, 8);
            ss_set_colour(canvas, INK, 1);
            cairo_fill(canvas);
        }
    }
}

static float value_of(const FrameNote *note, Curve curve) {
    return curve == CBM ? note->cbm : curve == LBM ? note->lbm : fmaxf(note->cut_score, note->gradual_score);
}

/* Where frames share a pixel, the one that most looks like a transition is shown. */
static void draw_curve(cairo_t *canvas, const Viewer *viewer, Axis axis, Curve curve, int64_t end) {
    const int64_t step = SS_MAX(axis.frames / axis.box.width, 1);
    for (int64_t frame = axis.first; frame < end; frame += step) {
        float value = value_of(ss_log_note(viewer->review.log, frame), curve);
        for (int64_t other = frame + 1; other < SS_MIN(frame + step, end); other++)
            value = (curve == SCORE ? fmaxf : fminf)(value, value_of(ss_log_note(viewer->review.log, other), curve));
        cairo_line_to(canvas, x_of(axis, (double)frame + 0.5),
                      axis.box.y + 4 + (1 - SS_CLAMP(value, 0, 1)) * (axis.box.height - 26.0));
    }
    ss_set_colour(canvas, CURVES[curve].colour, 1);
    cairo_set_line_width(canvas, 1.5);
    cairo_set_line_join(canvas, CAIRO_LINE_JOIN_BEVEL);
    cairo_stroke(canvas);
}

static void draw_curves(cairo_t *canvas, const Viewer *viewer, Axis axis) {
    const bool done = viewer->curves.done;
    const int64_t reached = viewer->curves.reached;
    const int y = axis.box.y + axis.box.height - 18;
    double x = axis.box.x + 6;
    for (Curve curve = CBM; curve < CURVE_COUNT; curve++) {
        draw_curve(canvas, viewer, axis, curve, SS_MIN(reached, axis.first + axis.frames));
        const TextStyle style = {12, CURVES[curve].colour};
        if (viewer->frame < reached)
            x += 14 + ss_draw_text(canvas, style, x, y, "%s %.2f", CURVES[curve].name,
                                   value_of(ss_log_note(viewer->review.log, viewer->frame), curve));
    }
    const TextStyle remark = {12, PALE_INK, .alignment = ALIGN_RIGHT, .max_width = axis.box.width / 2.0};
    const Axis whole = overview_axis(viewer);
    if (!done)
        ss_draw_text(canvas, remark, axis.box.x + axis.box.width - 6, y, "Measuring: %d%%",
                     (int)(100 * SS_MAX(reached - whole.first, 0) / whole.frames));
    else if (viewer->curves.error.status != SHOTSEG_OK && g_utf8_validate(viewer->curves.error.message, -1, NULL))
        ss_draw_text(canvas, remark, axis.box.x + axis.box.width - 6, y, "No curves: %s", viewer->curves.error.message);
}

static void begin_axis(cairo_t *canvas, Axis axis) {
    cairo_save(canvas);
    cairo_rectangle(canvas, axis.box.x, axis.box.y, axis.box.width, axis.box.height);
    cairo_clip(canvas);
    ss_fill_box(canvas, PANEL, axis.box.x, axis.box.y, axis.box.width, axis.box.height);
}

static void end_axis(cairo_t *canvas, const Viewer *viewer, Axis axis) {
    ss_fill_box(canvas, ALARM, floor(x_of(axis, (double)viewer->frame + 0.5)) - 1, axis.box.y, 2, axis.box.height);
    cairo_restore(canvas);
}

void draw_timeline(cairo_t *canvas, const Viewer *viewer) {
    const Axis whole = overview_axis(viewer), near = curve_axis(viewer);
    begin_axis(canvas, whole);
    draw_stretch(canvas, whole, near.first, near.first + near.frames, INK, 0.12);
    draw_marks(canvas, viewer, whole, 0.9);
    end_axis(canvas, viewer, whole);
    begin_axis(canvas, near);
    draw_marks(canvas, viewer, near, 0.3);
    draw_curves(canvas, viewer, near);
    end_axis(canvas, viewer, near);
}
