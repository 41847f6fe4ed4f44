#include "export/pictures/canvas.h"
#include "export/storyboard/board.h"
#include "result/shots.h"

enum {
    MARGIN = 32,
    GAP = 16,
    HEADING = 56,
    CAPTION = 24,
    NARROWEST_CELL = 220,
    PAPER = 0xffffff,
    INK = 0x1c1e22,
    PALE_INK = 0x646a73
};

static void draw_caption(cairo_t *canvas, const Board *board, const Still *still, int x, int y, int width) {
    const shotseg_shot *shot = &board->result->shots.items[still->shot];
    const shotseg_transition *opening = ss_shot_opening(board->result, still->shot);
    const double number = ss_draw_text(canvas, (TextStyle){13, INK, true}, x, y, "%zu", still->shot + 1);
    if (still->number > 1)
        return;
    const double time = ss_draw_text(canvas, (TextStyle){13, PALE_INK}, x + number + 8, y, "%s",
                                     ss_board_time(board, shot->start).text);
    const double length = ss_draw_text(canvas, (TextStyle){13, PALE_INK, .alignment = ALIGN_RIGHT}, x + width, y, "%s",
                                       ss_spoken_length(shot->end.time - shot->start.time).text);
    const double room = width - number - time - length - 24;
    if (opening && opening->type != SHOTSEG_CUT && room > 16)
        ss_draw_text(canvas, (TextStyle){13, ss_transition_colour(opening->type), .max_width = room},
                     x + number + time + 16, y, "%s", shotseg_transition_name(opening->type));
}

static void draw_tile(cairo_t *canvas, const Bitmap *tile, int x, int y) {
    cairo_surface_t *surface = ss_surface_of_bitmap(tile);
    cairo_set_source_surface(canvas, surface, x, y);
    cairo_paint(canvas);
    cairo_surface_destroy(surface);
}

static void draw_heading(cairo_t *canvas, const Board *board, size_t sheet, int width) {
    const double taken = ss_draw_text(canvas, (TextStyle){14, PALE_INK, .alignment = ALIGN_RIGHT}, width - MARGIN,
                                      MARGIN + 8, "%zu of %zu", sheet + 1, ss_sheet_count(board));
    ss_draw_text(canvas, (TextStyle){24, INK, true, .max_width = width - 2 * MARGIN - GAP - taken}, MARGIN, MARGIN,
                 "%s", board->title);
}

/* Rows hold whole shots where they can. */
static int column_count(const Board *board, size_t tiles, bool upright) {
    const int stills = board->settings->stills;
    const bool six_is_better = upright || stills == 2 || stills == 3 || stills == 6;
    return (int)SS_MIN(tiles, six_is_better ? 6U : 5U);
}

bool ss_write_contact_sheet(Board *board, size_t sheet, const Bitmap *tiles, size_t count, shotseg_error *error) {
    int cell_width = NARROWEST_CELL, cell_height = 0;
    for (size_t i = 0; i < count; i++) {
        cell_width = SS_MAX(cell_width, tiles[i].width);
        cell_height = SS_MAX(cell_height, tiles[i].height);
    }
    const int columns = SS_MAX(column_count(board, board->stills.count, cell_height > cell_width), 1);
    const int rows = ((int)count + columns - 1) / columns, across = cell_width + GAP,
              down = cell_height + CAPTION + GAP;
    const int width = 2 * MARGIN + columns * across - GAP, height = 2 * MARGIN + HEADING + rows * down - GAP;
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    cairo_t *canvas = cairo_create(surface);
    ss_fill_box(canvas, PAPER, 0, 0, width, height);
    draw_heading(canvas, board, sheet, width);
    for (int i = 0; i < (int)count; i++) {
        const int x = MARGIN + i % columns * across, y = MARGIN + HEADING + i / columns * down;
        draw_tile(canvas, &tiles[i], x + (cell_width - tiles[i].width) / 2, y + (cell_height - tiles[i].height) / 2);
        draw_caption(canvas, board, &board->stills.items[sheet * TILES_PER_SHEET + i], x, y + cell_height + 6,
                     cell_width);
    }
    cairo_destroy(canvas);
    Bitmap picture = {0};
    g_autofree char *name = ss_sheet_name(board, sheet);
    bool written = ss_bitmap_of_surface(surface, &picture, error);
    if (written)
        written = ss_board_write_image(board, name, &picture, error);
    ss_bitmap_free(&picture);
    cairo_surface_destroy(surface);
    return written;
}
