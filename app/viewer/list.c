/* The column that lists the shots, the hits of a search, or the queue. */
#include "app/review/logging.h"
#include "app/viewer/viewer.h"
#include "result/segments.h"

enum { HEADING = LINE + 6, PAD = 6, SHOT_HEIGHT = THUMBNAIL_HEIGHT + 5, SHOT_LINE = 15, STAR_WIDTH = 26 };

static int row_count(const Viewer *viewer) {
    if (viewer->in_queue)
        return (int)viewer->doubts->len;
    return viewer->hits ? (int)viewer->hits->len : ss_review_shot_count(&viewer->review);
}

static int row_height(const Viewer *viewer) {
    return viewer->in_queue ? LINE : SHOT_HEIGHT;
}

static int shot_in_row(const Viewer *viewer, int row) {
    return viewer->hits ? g_array_index(viewer->hits, int, row) : row;
}

/* -1 if the current shot is not among the hits. */
static int current_row(const Viewer *viewer) {
    if (viewer->in_queue)
        return queue_place(viewer);
    const int shot = viewer_shot(viewer);
    if (!viewer->hits)
        return shot;
    for (int row = 0; row < row_count(viewer); row++)
        if (shot_in_row(viewer, row) == shot)
            return row;
    return -1;
}

static void draw_stripe(cairo_t *canvas, const Viewer *viewer, const Mark *mark, int y) {
    if (mark && mark->type != SHOTSEG_CUT)
        ss_fill_box(canvas, ss_transition_colour(mark->type), viewer->layout.list.x, y + 2, 3, row_height(viewer) - 4);
}

static void draw_thumbnail(cairo_t *canvas, Viewer *viewer, int shot, int x, int y) {
    const int64_t frame = ss_review_thumbnail_frame(&viewer->review, shot);
    cairo_surface_t *surface = thumbnails_get(&viewer->thumbnails, viewer->review.log, frame);
    ss_fill_box(canvas, BACKGROUND, x, y, THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT);
    if (!surface)
        return;
    const int left = x + (THUMBNAIL_WIDTH - cairo_image_surface_get_width(surface)) / 2;
    const int top = y + (THUMBNAIL_HEIGHT - cairo_image_surface_get_height(surface)) / 2;
    cairo_set_source_surface(canvas, surface, left, top);
    cairo_paint(canvas);
}

static char *one_line_remark(const Viewer *viewer, int shot, RemarkKind kind) {
    return g_strdelimit(ss_review_remark(&viewer->review, shot, kind), "\r\n", ' ');
}

static void draw_scene_start(cairo_t *canvas, const Viewer *viewer, int shot, ScreenArea text) {
    const ScreenArea box = viewer->layout.list;
    g_autofree char *title = one_line_remark(viewer, shot, REMARK_SCENE_TITLE);
    ss_fill_box(canvas, SCENE_COLOUR, box.x, text.y - 2, box.width, 1);
    ss_draw_text(canvas, (TextStyle){11, SCENE_COLOUR, true, .max_width = text.width}, text.x, text.y, "Scene %d%s%s",
                 ss_review_scene(&viewer->review, shot) + 1, *title ? ": " : "", title);
}

/* Its title, or else its length. */
static void draw_caption(cairo_t *canvas, const Viewer *viewer, int shot, ScreenArea text) {
    const int64_t start = ss_review_shot_start(&viewer->review, shot);
    const int64_t end = ss_review_shot_start(&viewer->review, shot + 1);
    const shotseg_segment *segment = ss_segment_at(viewer->result, (start + end) / 2);
    g_autofree char *title = one_line_remark(viewer, shot, REMARK_TITLE);
    if (*title)
        ss_draw_text(canvas, (TextStyle){12, INK, .max_width = text.width}, text.x, text.y, "%s", title);
    else
        ss_draw_text(canvas, (TextStyle){12, PALE_INK}, text.x, text.y, "%.1f s  %s",
                     viewer_time(viewer, end) - viewer_time(viewer, start),
                     segment ? shotseg_segment_name(segment->type) : "");
}

static void draw_shot(cairo_t *canvas, Viewer *viewer, int shot, int y) {
    const Review *review = &viewer->review;
    const ScreenArea box = viewer->layout.list;
    ScreenArea text = {box.x + THUMBNAIL_WIDTH + 2 * PAD, y + 2, box.width - THUMBNAIL_WIDTH - 3 * PAD};
    draw_stripe(canvas, viewer, ss_review_mark(review, shot - 1), y);
    draw_thumbnail(canvas, viewer, shot, box.x + PAD, y + 3);
    if (ss_review_starts_scene(review, shot) && ss_review_has_scenes(review)) {
        draw_scene_start(canvas, viewer, shot, text);
        text.y += SHOT_LINE;
    } else {
        text.y += SHOT_LINE / 2;
    }
    const double taken = ss_draw_text(canvas, (TextStyle){12, INK, true}, text.x, text.y, "%d", shot + 1);
    ss_draw_text(canvas, (TextStyle){12, INK}, text.x + taken + PAD, text.y, "%s",
                 viewer_timecode(viewer, ss_review_shot_start(review, shot)).text);
    const bool starred = ss_review_starred(review, shot);
    ss_draw_text(canvas, (TextStyle){14, starred ? STAR_COLOUR : 0x555b66, .alignment = ALIGN_CENTRE},
                 box.x + box.width - STAR_WIDTH / 2.0, text.y - 2, "%s", starred ? "★" : "☆");
    text.y += SHOT_LINE;
    draw_caption(canvas, viewer, shot, text);
}

static void draw_doubt(cairo_t *canvas, const Viewer *viewer, int place, int y) {
    const Doubt *doubt = &g_array_index(viewer->doubts, Doubt, place);
    const int x = viewer->layout.list.x + 40;
    draw_stripe(canvas, viewer, &doubt->mark, y);
    ss_draw_text(canvas, (TextStyle){12, PALE_INK, .alignment = ALIGN_RIGHT}, x, y + 3, "%d", place + 1);
    const double taken = ss_draw_text(canvas, (TextStyle){12, INK}, x + 8, y + 3, "%s",
                                      viewer_timecode(viewer, doubt->mark.boundary).text);
    ss_draw_text(canvas, (TextStyle){12, doubt->missed ? DOUBT_COLOUR : PALE_INK}, x + taken + 16, y + 3, "%d%% %s",
                 confidence_percent(ss_doubt_confidence(doubt)),
                 doubt->missed ? "near miss" : shotseg_transition_name(doubt->mark.type));
}

static void draw_heading(cairo_t *canvas, const Viewer *viewer) {
    const ScreenArea box = viewer->layout.list;
    const TextStyle bold = {TEXT_SIZE, INK, true, .max_width = box.width - 2 * PAD};
    const int x = box.x + PAD, right = box.x + box.width - PAD, y = box.y + 4;
    if (viewer->in_queue) {
        ss_draw_text(canvas, bold, x, y, "In doubt: %d", row_count(viewer));
        ss_draw_text(canvas, (TextStyle){12, PALE_INK, .alignment = ALIGN_RIGHT}, right, y + 1, "%% is confidence");
        return;
    }
    if (viewer->hits) {
        ss_draw_text(canvas, bold, x, y, "%d with “%s”", row_count(viewer), viewer->query);
        return;
    }
    const double taken = ss_draw_text(canvas, bold, x, y, "Shots: %d", row_count(viewer));
    const int stars = ss_review_starred_count(&viewer->review);
    if (stars)
        ss_draw_text(canvas, (TextStyle){12, STAR_COLOUR}, x + taken + MARGIN, y + 1, "★ %d", stars);
    if (viewer->doubts->len)
        ss_draw_text(canvas, (TextStyle){12, DOUBT_COLOUR, .alignment = ALIGN_RIGHT}, right, y + 1, "%u in doubt",
                     viewer->doubts->len);
}

static int rows_shown(const Viewer *viewer) {
    return SS_MAX((viewer->layout.list.height - HEADING) / row_height(viewer), 1);
}

void draw_list(cairo_t *canvas, Viewer *viewer) {
    const ScreenArea box = viewer->layout.list;
    const int count = row_count(viewer), height = row_height(viewer), shown = rows_shown(viewer);
    const int current = current_row(viewer);
    if (!viewer->list_scrolled && (current < viewer->first_row || current >= viewer->first_row + shown))
        viewer->first_row = current - shown / 2;
    viewer->first_row = SS_CLAMP(viewer->first_row, 0, SS_MAX(count - shown, 0));
    ss_fill_box(canvas, PANEL, box.x, box.y, box.width, box.height);
    draw_heading(canvas, viewer);
    thumbnails_begin(&viewer->thumbnails);
    for (int row = viewer->first_row; row < SS_MIN(viewer->first_row + shown, count); row++) {
        const int y = box.y + HEADING + (row - viewer->first_row) * height;
        if (row == current)
            ss_fill_box(canvas, HIGHLIGHT, box.x, y, box.width, height);
        if (viewer->in_queue)
            draw_doubt(canvas, viewer, row, y);
        else
            draw_shot(canvas, viewer, shot_in_row(viewer, row), y);
    }
    const double track = box.height - HEADING - LINE;
    if (count > shown)
        ss_fill_box(canvas, PALE_INK, box.x + box.width - 3, box.y + HEADING + track * viewer->first_row / count, 3,
                    LINE + track * shown / count);
}

void list_click(Viewer *viewer, int x, int y) {
    const ScreenArea box = viewer->layout.list;
    const int below = y - box.y - HEADING, row = viewer->first_row + below / row_height(viewer);
    if (below < 0 || row >= SS_MIN(row_count(viewer), viewer->first_row + rows_shown(viewer)))
        return;
    if (viewer->in_queue) {
        queue_show(viewer, row);
        return;
    }
    if (x >= box.x + box.width - STAR_WIDTH) {
        logging_toggle_star(viewer, shot_in_row(viewer, row));
        return;
    }
    viewer_go(viewer, ss_review_shot_start(&viewer->review, shot_in_row(viewer, row)));
    viewer->review.chosen = ss_review_nearest(&viewer->review, viewer->frame);
}
