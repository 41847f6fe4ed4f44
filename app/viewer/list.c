/* The column that lists the shots, or the queue. */
#include "app/viewer/viewer.h"
#include "result/segments.h"

enum { HEADING = LINE + 6, PAD = 6 };

static int row_count(const Viewer *viewer) {
    return viewer->in_queue ? (int)viewer->doubts->len : (int)viewer->review.marks->len + 1;
}

static void draw_row(cairo_t *canvas, const Viewer *viewer, int row, int y, const Mark *mark, int64_t frame,
                     TextStyle style, const char *text) {
    const ScreenArea box = viewer->layout.list;
    if (mark && mark->type != SHOTSEG_CUT)
        ss_fill_box(canvas, ss_transition_colour(mark->type), box.x, y + 1, 3, LINE - 2);
    ss_draw_text(canvas, (TextStyle){12, PALE_INK, .alignment = ALIGN_RIGHT}, box.x + 40, y + 3, "%d", row + 1);
    const double taken =
        48 + ss_draw_text(canvas, (TextStyle){12, INK}, box.x + 48, y + 3, "%s", viewer_timecode(viewer, frame).text);
    style.max_width = box.width - taken - 2 * PAD - 2;
    ss_draw_text(canvas, style, box.x + taken + PAD + 2, y + 3, "%s", text);
}

static void draw_shot(cairo_t *canvas, const Viewer *viewer, int shot, int y) {
    const Review *review = &viewer->review;
    const int64_t start = ss_review_shot_start(review, shot), end = ss_review_shot_start(review, shot + 1);
    const shotseg_segment *segment = ss_segment_at(viewer->result, (start + end) / 2);
    g_autofree char *title = ss_review_remark(review, shot, REMARK_TITLE);
    g_autofree char *length = g_strdup_printf("%.1f s  %s", viewer_time(viewer, end) - viewer_time(viewer, start),
                                              segment ? shotseg_segment_name(segment->type) : "");
    g_strdelimit(title, "\r\n", ' ');
    draw_row(canvas, viewer, shot, y, ss_review_mark(review, shot - 1), start, (TextStyle){12, *title ? INK : PALE_INK},
             *title ? title : length);
}

static void draw_doubt(cairo_t *canvas, const Viewer *viewer, int place, int y) {
    const Doubt *doubt = &g_array_index(viewer->doubts, Doubt, place);
    g_autofree char *text = g_strdup_printf("%d%% %s", confidence_percent(ss_doubt_confidence(doubt)),
                                            doubt->missed ? "near miss" : shotseg_transition_name(doubt->mark.type));
    draw_row(canvas, viewer, place, y, &doubt->mark, doubt->mark.boundary,
             (TextStyle){12, doubt->missed ? DOUBT_COLOUR : PALE_INK}, text);
}

void draw_list(cairo_t *canvas, Viewer *viewer) {
    const ScreenArea box = viewer->layout.list;
    const int count = row_count(viewer), shown = SS_MAX((box.height - HEADING) / LINE, 1);
    const int current = viewer->in_queue ? queue_place(viewer) : ss_review_after(&viewer->review, viewer->frame);
    if (!viewer->list_scrolled && (current < viewer->first_row || current >= viewer->first_row + shown))
        viewer->first_row = current - shown / 2;
    viewer->first_row = SS_CLAMP(viewer->first_row, 0, SS_MAX(count - shown, 0));
    ss_fill_box(canvas, PANEL, box.x, box.y, box.width, box.height);
    ss_draw_text(canvas, (TextStyle){TEXT_SIZE, INK, true}, box.x + PAD, box.y + 4, "%s: %d",
                 viewer->in_queue ? "In doubt" : "Shots", count);
    if (viewer->in_queue)
        ss_draw_text(canvas, (TextStyle){12, PALE_INK, .alignment = ALIGN_RIGHT}, box.x + box.width - PAD, box.y + 5,
                     "%% is confidence");
    else if (viewer->doubts->len)
        ss_draw_text(canvas, (TextStyle){12, DOUBT_COLOUR, .alignment = ALIGN_RIGHT}, box.x + box.width - PAD,
                     box.y + 5, "%u in doubt", viewer->doubts->len);
    for (int row = viewer->first_row; row < SS_MIN(viewer->first_row + shown, count); row++) {
        const int y = box.y + HEADING + (row - viewer->first_row) * LINE;
        if (row == current)
            ss_fill_box(canvas, HIGHLIGHT, box.x, y, box.width, LINE);
        if (viewer->in_queue)
            draw_doubt(canvas, viewer, row, y);
        else
            draw_shot(canvas, viewer, row, y);
    }
    const double track = box.height - HEADING - LINE;
    if (count > shown)
        ss_fill_box(canvas, PALE_INK, box.x + box.width - 3, box.y + HEADING + track * viewer->first_row / count, 3,
                    LINE + track * shown / count);
}

void list_click(Viewer *viewer, int y) {
    const int below = y - viewer->layout.list.y - HEADING, row = viewer->first_row + below / LINE;
    if (below < 0 || row >= row_count(viewer))
        return;
    if (viewer->in_queue) {
        queue_show(viewer, row);
        return;
    }
    viewer_go(viewer, ss_review_shot_start(&viewer->review, row));
    viewer->review.chosen = ss_review_nearest(&viewer->review, viewer->frame);
}
