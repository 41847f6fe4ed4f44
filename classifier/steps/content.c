#include "classifier/steps/content.h"

#include "compute/arithmetic.h"
#include "compute/vectors.h"

#include <string.h>

enum {
    BORDER_NOISE = 3, /* gray levels by which a border's pixels may differ from it */
    CHANGE_NOISE = 6, /* gray levels over which a still pixel may range */
    FEWEST_LINES = 6
};

/* Per cent of all change. Bars may hold subtitles, but only stillness tells an inset's surround from its content. */
enum { MOST_CHANGE_IN_BARS = 50, MOST_CHANGE_AROUND_INSET = 3 };

/* Counting */

VECTORISED(static, count_differences,
           (const uint8_t *restrict a, const uint8_t *restrict b, int b_stride, int noise, LineCounts *restrict counts),
           (a, b, b_stride, noise, counts)) {
    uint8_t columns[PICTURE_WIDTH] = {0};
    for (int y = 0; y < PICTURE_HEIGHT; y++, a += PICTURE_WIDTH, b += b_stride) {
        uint8_t row = 0;
        for (int x = 0; x < PICTURE_WIDTH; x++) {
            const uint8_t difference = (uint8_t)(SS_MAX(a[x], b[x]) - SS_MIN(a[x], b[x]));
            const uint8_t differs = difference > (uint8_t)noise;
            row += differs;
            columns[x] += differs;
        }
        counts->rows[y] = row;
    }
    memcpy(counts->columns, columns, sizeof columns);
}

VECTORISED(static, widen_ranges, (const uint8_t *restrict luma, uint8_t *restrict darkest, uint8_t *restrict brightest),
           (luma, darkest, brightest)) {
    for (int i = 0; i < PICTURE_WIDTH * PICTURE_HEIGHT; i++) {
        darkest[i] = SS_MIN(darkest[i], luma[i]);
        brightest[i] = SS_MAX(brightest[i], luma[i]);
    }
}

static void keep_most(LineCounts *most, const LineCounts *counts) {
    for (int y = 0; y < PICTURE_HEIGHT; y++)
        most->rows[y] = SS_MAX(most->rows[y], counts->rows[y]);
    for (int x = 0; x < PICTURE_WIDTH; x++)
        most->columns[x] = SS_MAX(most->columns[x], counts->columns[x]);
}

/* Of the four corners' levels, the one that most of the picture's rim has. */
static int border_level(const SmallPicture *picture) {
    enum { RIGHT = PICTURE_WIDTH - 1, BOTTOM = PICTURE_HEIGHT - 1, SPACING = 4 };
    int best = 0, most = -1;
    for (int corner = 0; corner < 4; corner++) {
        const int level = picture->luma[corner / 2 * BOTTOM][corner % 2 * RIGHT];
        int alike = 0;
        for (int x = 0; x < PICTURE_WIDTH; x += SPACING)
            alike += (abs(picture->luma[0][x] - level) <= 1) + (abs(picture->luma[BOTTOM][x] - level) <= 1);
        for (int y = 0; y < PICTURE_HEIGHT; y += SPACING)
            alike += (abs(picture->luma[y][0] - level) <= 1) + (abs(picture->luma[y][RIGHT] - level) <= 1);
        if (alike > most) {
            most = alike;
            best = level;
        }
    }
    return best;
}

/* Rectangles */

typedef struct {
    int from, to;
} LineRun;

static int total(const uint8_t *counts, int from, int to) {
    int sum = 0;
    for (int line = from; line < to; line++)
        sum += counts[line];
    return sum;
}

/* The longest run of lines that have over a third of the fullest line's count. It leaves out a subtitle or a logo in a
 * bar. If much would be left out, as with two pictures side by side, it is all from the first such line to the last. */
static LineRun filled_lines(const uint8_t *counts, int lines) {
    int fullest = 0;
    for (int line = 0; line < lines; line++)
        fullest = ss_max(fullest, counts[line]);
    LineRun longest = {0, 0}, all = {lines, 0};
    for (int line = 0, from = 0; line < lines; line++) {
        if (3 * counts[line] <= fullest) {
            from = line + 1;
            continue;
        }
        all = (LineRun){ss_min(all.from, line), line + 1};
        if (line + 1 - from > longest.to - longest.from)
            longest = (LineRun){from, line + 1};
    }
    return 3 * total(counts, longest.from, longest.to) >= 2 * total(counts, 0, lines) ? longest : all;
}

/* Whether each end of a run is the picture's own, or a straight edge: nearly full just inside, and nearly empty just
 * outside. The lines at the ends may be covered in part, so they are passed over. */
static bool ends_abruptly(const uint8_t *counts, int lines, LineRun run, int full) {
    if (run.to - run.from < FEWEST_LINES)
        return false;
    const bool first =
        run.from == 0 || (3 * counts[run.from + 1] >= 2 * full && 4 * counts[ss_max(run.from - 2, 0)] <= full);
    const bool last =
        run.to == lines || (3 * counts[run.to - 2] >= 2 * full && 4 * counts[ss_min(run.to + 1, lines - 1)] <= full);
    return first && last;
}

/* Whether an area reaches across the picture, so that its border is two bars. */
static bool lies_between_bars(Area area) {
    return 10 * (area.right - area.left) >= 9 * PICTURE_WIDTH || 10 * (area.bottom - area.top) >= 9 * PICTURE_HEIGHT;
}

/* A title has straight edges too, but it is a thin strip, or full of gaps. */
static bool may_be_text(const LineCounts *counts, Area area) {
    const int width = area.right - area.left, height = area.bottom - area.top;
    const bool strip = height <= PICTURE_HEIGHT / 7 && width > 6 * height;
    return strip || 8 * total(counts->rows, area.top, area.bottom) < 7 * ss_area_pixels(area);
}

static bool find_rectangle(const LineCounts *counts, Area *area) {
    const LineRun rows = filled_lines(counts->rows, PICTURE_HEIGHT);
    const LineRun columns = filled_lines(counts->columns, PICTURE_WIDTH);
    *area = (Area){columns.from, rows.from, columns.to, rows.to};
    if (!lies_between_bars(*area) && may_be_text(counts, *area))
        return false;
    return ends_abruptly(counts->rows, PICTURE_HEIGHT, rows, columns.to - columns.from) &&
           ends_abruptly(counts->columns, PICTURE_WIDTH, columns, rows.to - rows.from);
}

/* One picture */

/* How many sixteenths of the line at `edge` lie outside the content. The content is averaged with the border there, so
 * the line stands out from the border that much less than the next line inwards. */
static int uncovered(const uint8_t *edge, int inwards, int along, int length, int border) {
    int outer = 0, inner = 0;
    for (int i = 0; i < length; i++) {
        outer += abs(edge[i * along] - border);
        inner += abs(edge[i * along + inwards] - border);
    }
    return outer >= inner ? 0 : SUBPIXELS - (SUBPIXELS * outer + inner / 2) / inner;
}

static Area in_sixteenths(const SmallPicture *picture, Area area, int border) {
    const uint8_t *first = (const uint8_t *)picture + area.top * PICTURE_WIDTH + area.left;
    const int width = area.right - area.left, height = area.bottom - area.top;
    Area fine = {area.left * SUBPIXELS, area.top * SUBPIXELS, area.right * SUBPIXELS, area.bottom * SUBPIXELS};
    if (area.left > 0)
        fine.left += uncovered(first, 1, PICTURE_WIDTH, height, border);
    if (area.top > 0)
        fine.top += uncovered(first, PICTURE_WIDTH, 1, width, border);
    if (area.right < PICTURE_WIDTH)
        fine.right -= uncovered(first + width - 1, -1, PICTURE_WIDTH, height, border);
    if (area.bottom < PICTURE_HEIGHT)
        fine.bottom -= uncovered(first + (height - 1) * PICTURE_WIDTH, -PICTURE_WIDTH, 1, width, border);
    return fine;
}

void ss_content_start(ContentGatherer *gatherer, const SmallPicture *previous) {
    gatherer->filled = (LineCounts){0};
    memcpy(gatherer->darkest, previous->luma, sizeof previous->luma);
    memcpy(gatherer->brightest, previous->luma, sizeof previous->luma);
}

bool ss_content_add(ContentGatherer *gatherer, const SmallPicture *picture, Area *own) {
    const uint8_t *luma = (const uint8_t *)picture;
    widen_ranges(luma, (uint8_t *)gatherer->darkest, (uint8_t *)gatherer->brightest);

    const int border = border_level(picture);
    uint8_t border_row[PICTURE_WIDTH];
    memset(border_row, border, sizeof border_row);
    LineCounts filled;
    count_differences(luma, border_row, 0, BORDER_NOISE, &filled);
    keep_most(&gatherer->filled, &filled);

    Area area;
    if (!find_rectangle(&filled, &area) || ss_area_pixels(area) == ss_area_pixels(WHOLE_AREA))
        return false;
    /* In a dark picture, what looks like an edge may be a shadow's. */
    if (8 * total(filled.rows, area.top, area.bottom) < 7 * ss_area_pixels(area))
        return false;
    *own = in_sixteenths(picture, area, border);
    return true;
}

/* Blocks */

ContentEvidence ss_content_evidence(const ContentGatherer *gatherer) {
    ContentEvidence evidence = {gatherer->filled};
    count_differences((const uint8_t *)gatherer->brightest, (const uint8_t *)gatherer->darkest, PICTURE_WIDTH,
                      CHANGE_NOISE, &evidence.changed);
    return evidence;
}

/* At least this many of the counted pixels lie outside an area. */
static int count_outside(const LineCounts *counts, Area area) {
    const int all = total(counts->rows, 0, PICTURE_HEIGHT);
    return all - ss_min(total(counts->rows, area.top, area.bottom), total(counts->columns, area.left, area.right));
}

/* Per cent of the changes that lie outside an area. */
static int change_outside(const ContentEvidence *blocks, int count, Area area) {
    int all = 1, outside = 0;
    for (int i = 0; i < count; i++) {
        all += total(blocks[i].changed.rows, 0, PICTURE_HEIGHT);
        outside += count_outside(&blocks[i].changed, area);
    }
    return 100 * outside / all;
}

/* An inset changes most of the time, unlike a caption or a window that pops up. */
static bool keeps_changing(const ContentEvidence *blocks, int count, Area area) {
    int lively = 0;
    for (int i = 0; i < count; i++)
        lively += 10 * total(blocks[i].changed.rows, area.top, area.bottom) >= ss_area_pixels(area);
    return 2 * lively > count;
}

static Area without_edge_lines(Area area) {
    return (Area){area.left + (area.left > 0), area.top + (area.top > 0), area.right - (area.right < PICTURE_WIDTH),
                  area.bottom - (area.bottom < PICTURE_HEIGHT)};
}

Area ss_content_of_blocks(const ContentEvidence *blocks, int count) {
    ContentEvidence most = {0};
    for (int i = 0; i < count; i++) {
        keep_most(&most.filled, &blocks[i].filled);
        keep_most(&most.changed, &blocks[i].changed);
    }
    Area barred, moving;
    /* A photograph on a slide is a rectangle too, but there it is the text around it that changes. */
    if (!find_rectangle(&most.filled, &barred) || change_outside(blocks, count, barred) > MOST_CHANGE_IN_BARS)
        barred = WHOLE_AREA;
    const bool inset = find_rectangle(&most.changed, &moving) && keeps_changing(blocks, count, moving) &&
                       change_outside(blocks, count, moving) <= MOST_CHANGE_AROUND_INSET &&
                       2 * ss_area_pixels(moving) <= ss_area_pixels(barred);
    return without_edge_lines(inset ? moving : barred);
}
