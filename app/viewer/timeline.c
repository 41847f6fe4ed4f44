/* The whole video in an overview, and a part of it in a timeline that zooms and scrolls. */
#include "app/viewer/viewer.h"
#include "result/shots.h"

enum { FEWEST_FRAMES = 20, RULER = 16, LANE = 22, MOST_CURVE_FRAMES_A_PIXEL = 8, SEGMENT_COLOUR = 0x8a63d2 };
static const uint32_t SHOT_COLOURS[] = {0x3d5a80, 0x5d84b5};

typedef enum { CBM, LBM, SCORE, CURVE_COUNT } Curve;

static const struct {
    const char *name;
    uint32_t colour;
} CURVES[] = {{"CBM", 0x7cc4ff}, {"LBM", 0x9be37d}, {"score", 0xffd166}};

/* A run of frames drawn across a box. */
typedef struct {
    ScreenArea box;
    int64_t first, frames;
} Axis;

static Axis overview_axis(const Viewer *viewer) {
    const shotseg_span span = viewer->review.span;
    return (Axis){viewer->layout.overview, span.start.frame, span.end.frame - span.start.frame};
}

static Axis timeline_axis(const Viewer *viewer) {
    return (Axis){viewer->layout.timeline, viewer->view_first, viewer->view_count};
}

/* The same frames across some rows of the box. */
static Axis band(Axis axis, int top, int height) {
    return (Axis){{axis.box.x, axis.box.y + top, axis.box.width, height}, axis.first, axis.frames};
}

void timeline_scroll(Viewer *viewer, double widths) {
    const Axis whole = overview_axis(viewer);
    viewer->view_count = SS_MIN(SS_MAX(viewer->view_count, FEWEST_FRAMES), whole.frames);
    const int64_t first = viewer->view_first + llround(widths * (double)viewer->view_count);
    viewer->view_first = SS_CLAMP(first, whole.first, whole.first + whole.frames - viewer->view_count);
}

void timeline_zoom(Viewer *viewer, double factor, int64_t pivot) {
    const double place = (double)(pivot - viewer->view_first) / (double)viewer->view_count;
    viewer->view_count = llround((double)viewer->view_count * factor);
    timeline_scroll(viewer, 0);
    viewer->view_first = pivot;
    timeline_scroll(viewer, place >= 0 && place < 1 ? -place : -0.5);
}

void timeline_follow(Viewer *viewer) {
    if (viewer->frame >= viewer->view_first && viewer->frame < viewer->view_first + viewer->view_count)
        return;
    viewer->view_first = viewer->frame;
    double playhead_place = 0.5; /* as a share of the timeline's width */
    if (viewer->speed > 0)
        playhead_place = 0.1;
    else if (viewer->speed < 0)
        playhead_place = 0.9;
    timeline_scroll(viewer, -playhead_place);
}

static double x_of(Axis axis, double frame) {
    return axis.box.x + (frame - (double)axis.first) * axis.box.width / (double)axis.frames;
}

int64_t timeline_frame_at(const Viewer *viewer, int x, int y) {
    const Axis axes[] = {overview_axis(viewer), timeline_axis(viewer)};
    for (size_t i = 0; i < SS_COUNT(axes); i++) {
        const ScreenArea box = axes[i].box;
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

static bool starts_within(const Viewer *viewer, Axis axis, int shot) {
    return shot <= (int)viewer->review.marks->len &&
           ss_review_shot_start(&viewer->review, shot) < axis.first + axis.frames;
}

/* Draws each shot with a height that shows its length, on a logarithmic scale. This shows the pace of the cutting even
 * where single shots are too narrow to see. */
static void draw_pace(cairo_t *canvas, const Viewer *viewer, Axis axis) {
    static const double SHORTEST = 0.5, LONGEST = 60;
    const Review *review = &viewer->review;
    for (int shot = ss_review_after(review, axis.first); starts_within(viewer, axis, shot); shot++) {
        const int64_t start = ss_review_shot_start(review, shot), end = ss_review_shot_start(review, shot + 1);
        const double seconds = viewer_time(viewer, end) - viewer_time(viewer, start);
        const int height = (int)(axis.box.height * SS_CLAMP(log(seconds / SHORTEST) / log(LONGEST / SHORTEST), 0.1, 1));
        draw_stretch(canvas, band(axis, axis.box.height - height, height), start, end, SHOT_COLOURS[shot % 2], 1);
    }
}

static void draw_shots(cairo_t *canvas, const Viewer *viewer, Axis axis) {
    const Review *review = &viewer->review;
    for (int shot = ss_review_after(review, axis.first); starts_within(viewer, axis, shot); shot++) {
        const int64_t start = ss_review_shot_start(review, shot), end = ss_review_shot_start(review, shot + 1);
        draw_stretch(canvas, axis, start, end, SHOT_COLOURS[shot % 2], 1);
        const double left = fmax(x_of(axis, (double)start), axis.box.x) + 3, room = x_of(axis, (double)end) - left;
        if (room < 8 * log10(10.0 * (shot + 1)) + 2)
            continue;
        g_autofree char *title = g_strdelimit(ss_review_remark(review, shot, REMARK_TITLE), "\r\n", ' ');
        ss_draw_text(canvas, (TextStyle){11, INK, .max_width = fmin(room, axis.box.width)}, left, axis.box.y + 4,
                     "%d%s%s", shot + 1, *title ? " " : "", title);
    }
}

static void draw_marks(cairo_t *canvas, const Viewer *viewer, Axis axis) {
    const Review *review = &viewer->review;
    for (int i = SS_MAX(ss_review_after(review, axis.first) - 1, 0); i < (int)review->marks->len; i++) {
        const Mark *mark = ss_review_mark(review, i);
        if (mark->start >= axis.first + axis.frames)
            break;
        draw_stretch(canvas, axis, mark->start, mark->end, ss_transition_colour(mark->type), 0.45);
    }
}

/* A line through the box at the start of each scene. */
static void draw_scenes(cairo_t *canvas, const Viewer *viewer, Axis axis) {
    const Review *review = &viewer->review;
    for (int shot = SS_MAX(ss_review_after(review, axis.first), 1); starts_within(viewer, axis, shot); shot++)
        if (ss_review_starts_scene(review, shot))
            ss_fill_box(canvas, SCENE_COLOUR, floor(x_of(axis, (double)ss_review_shot_start(review, shot))) - 1,
                        axis.box.y, 2, axis.box.height);
}

/* Damage, segments and doubts, in a thin band. */
static void draw_findings(cairo_t *canvas, const Viewer *viewer, Axis axis) {
    const shotseg_result *result = viewer->result;
    for (size_t i = 0; i < result->segments.count; i++)
        draw_stretch(canvas, axis, result->segments.items[i].start.frame, result->segments.items[i].end.frame,
                     SEGMENT_COLOUR, 1);
    for (size_t i = 0; i < result->damage.count; i++)
        draw_stretch(canvas, axis, result->damage.items[i].start.frame, result->damage.items[i].end.frame, ALARM, 1);
    for (unsigned i = 0; i < viewer->doubts->len; i++) {
        const Doubt *doubt = &g_array_index(viewer->doubts, Doubt, i);
        draw_stretch(canvas, axis, doubt->mark.start, doubt->mark.end, DOUBT_COLOUR, fmin(2 * doubt->chance, 1));
    }
}

/* Ticks stand at round timecodes. */
static void draw_ruler(cairo_t *canvas, const Viewer *viewer, Axis axis) {
    static const int SECONDS[] = {1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600};
    enum { LABEL_WIDTH = 100 };
    const EditClock *clock = &viewer->clock;
    const int64_t first = ss_clock_count(clock, viewer_position(viewer, axis.first)),
                  end = ss_clock_count(clock, viewer_position(viewer, axis.first + axis.frames));
    const int64_t least = (end - first) * LABEL_WIDTH / axis.box.width + 1;
    int64_t step = least <= 5 ? 5 : 0;
    for (size_t i = 0; step < least; i++)
        step = i < SS_COUNT(SECONDS) ? (int64_t)SECONDS[i] * clock->labels : 2 * step;
    for (int64_t label = first / step * step;; label += step) {
        /* Drop-frame timecode skips the first labels of each minute, except of every tenth. */
        const int64_t minutes = label / clock->labels / 60;
        const int64_t skipped = minutes % 10 ? SS_MAX(clock->dropped - label % (60L * clock->labels), 0) : 0;
        const int64_t count = label + skipped - clock->dropped * (minutes - minutes / 10);
        if (count >= end)
            return;
        if (count < first)
            continue;
        const int64_t frame =
            viewer_frame_at(viewer, ((double)(count - clock->origin) + 0.499) / ss_ratio_value(clock->rate));
        draw_stretch(canvas, axis, frame, frame, PALE_INK, 1);
        ss_draw_text(canvas, (TextStyle){10, PALE_INK}, x_of(axis, (double)frame) + 4, axis.box.y + 1, "%s",
                     ss_timecode(clock, count).text);
    }
}

static void draw_pointer(cairo_t *canvas, Axis axis, int64_t frame) {
    cairo_move_to(canvas, x_of(axis, (double)frame) - 6, axis.box.y);
    cairo_rel_line_to(canvas, 12, 0);
    cairo_rel_line_to(canvas, -6, 8);
    ss_set_colour(canvas, INK, 1);
    cairo_fill(canvas);
}

static float value_of(const FrameNote *note, Curve curve) {
    if (curve == CBM)
        return note->cbm;
    if (curve == LBM)
        return note->lbm;
    return fmaxf(note->cut_score, note->gradual_score);
}

/* Where frames share a pixel, the one that most looks like a transition is shown. */
static void draw_curve(cairo_t *canvas, const Viewer *viewer, Axis axis, Curve curve, int64_t end) {
    const int64_t step = SS_MAX(axis.frames / axis.box.width, 1);
    for (int64_t frame = axis.first; frame < end; frame += step) {
        float value = value_of(ss_log_note(viewer->review.log, frame), curve);
        for (int64_t other = frame + 1; other < SS_MIN(frame + step, end); other++) {
            const float others = value_of(ss_log_note(viewer->review.log, other), curve);
            value = curve == SCORE ? fmaxf(value, others) : fminf(value, others);
        }
        cairo_line_to(canvas, x_of(axis, (double)frame + 0.5),
                      axis.box.y + 4 + (1 - SS_CLAMP(value, 0, 1)) * (axis.box.height - 26.0));
    }
    ss_set_colour(canvas, CURVES[curve].colour, 1);
    cairo_set_line_width(canvas, 1.5);
    cairo_set_line_join(canvas, CAIRO_LINE_JOIN_BEVEL);
    cairo_stroke(canvas);
}

static void draw_curves(cairo_t *canvas, const Viewer *viewer, Axis axis) {
    const int64_t reached = viewer->curves.reached;
    double x = axis.box.x + 6;
    for (Curve curve = CBM; curve < CURVE_COUNT; curve++) {
        draw_curve(canvas, viewer, axis, curve, SS_MIN(reached, axis.first + axis.frames));
        if (viewer->frame < reached)
            x += 14 + ss_draw_text(canvas, (TextStyle){12, CURVES[curve].colour}, x, axis.box.y + axis.box.height - 18,
                                   "%s %.2f", CURVES[curve].name,
                                   value_of(ss_log_note(viewer->review.log, viewer->frame), curve));
    }
}

static void draw_progress(cairo_t *canvas, const Viewer *viewer, ScreenArea box) {
    const TextStyle style = {12, INK, .alignment = ALIGN_RIGHT, .max_width = box.width / 2.0};
    const Axis whole = overview_axis(viewer);
    const int x = box.x + box.width - 6, y = box.y + box.height - 18;
    const GrowingResult *growing = viewer->growing;
    if (growing && growing->expected_frames > growing->frames_read)
        ss_draw_text(canvas, style, x, y, "Detecting: %d%% of the video",
                     (int)(100 * growing->frames_read / growing->expected_frames));
    else if (growing)
        ss_draw_text(canvas, style, x, y, "Detecting…");
    else if (!viewer->curves.done)
        ss_draw_text(canvas, style, x, y, "Measuring curves: %d%%",
                     (int)(100 * SS_MAX(viewer->curves.reached - whole.first, 0) / whole.frames));
    else if (viewer->curves.error.status != SHOTSEG_OK && g_utf8_validate(viewer->curves.error.message, -1, NULL))
        ss_draw_text(canvas, style, x, y, "No curves: %s", viewer->curves.error.message);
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
    enum { FINDINGS = 5 };
    const Axis whole = overview_axis(viewer), near = timeline_axis(viewer);
    begin_axis(canvas, whole);
    draw_pace(canvas, viewer, band(whole, FINDINGS, whole.box.height - FINDINGS));
    draw_findings(canvas, viewer, band(whole, 0, FINDINGS));
    draw_scenes(canvas, viewer, band(whole, FINDINGS, whole.box.height - FINDINGS));
    if (near.frames < whole.frames)
        draw_stretch(canvas, whole, near.first, near.first + near.frames, INK, 0.3);
    end_axis(canvas, viewer, whole);

    const Axis shots = band(near, RULER + FINDINGS, near.box.height - RULER - FINDINGS);
    begin_axis(canvas, near);
    draw_ruler(canvas, viewer, band(near, 0, RULER));
    draw_findings(canvas, viewer, band(near, RULER, FINDINGS));
    if (near.frames > (int64_t)MOST_CURVE_FRAMES_A_PIXEL * near.box.width) {
        draw_pace(canvas, viewer, shots);
    } else {
        draw_shots(canvas, viewer, band(shots, 0, LANE));
        draw_marks(canvas, viewer, band(shots, LANE, shots.box.height - LANE));
        draw_curves(canvas, viewer, band(shots, LANE, shots.box.height - LANE));
    }
    draw_scenes(canvas, viewer, band(shots, 0, LANE));
    if (viewer_chosen(viewer) && !viewer->in_queue)
        draw_pointer(canvas, band(near, RULER, 0), viewer_chosen(viewer)->boundary);
    draw_progress(canvas, viewer, near.box);
    end_axis(canvas, viewer, near);
}
