#include "vision/words/text_lines.h"

#include <math.h>

enum {
    LEAST_HEIGHT = 6,    /* of a small letter, in pixels; Tesseract misreads smaller ones */
    LEAST_CONTRAST = 40, /* between a shape and what lies beside it */
    BESIDE = 2,          /* pixels from a shape's edge, which is past its blur */
    INK_TOLERANCE = 50,  /* between neighbouring letters */
    MOST_SHAPES = 6000,  /* at one threshold. A page of small print has fewer, and noise has more */
    DRAWN_HEIGHT = 40
};

/* Text of LEAST_CONTRAST or a little more is split from its ground by one of these. */
static const int THRESHOLDS[] = {45, 80, 115, 150, 185, 220};

/* In heights of a letter. A typewriter's space is the widest gap. */
static const double WIDEST_GAP = 1.7, WIDEST_SHAPE = 7, MARGIN = 0.4;

/* The share of the way from the ink to the ground that is drawn as black to white. */
static const double INK_RANGE = 0.85;

/* A stretch of one row that is above the threshold. Runs that touch form a shape, which the first of them sums up. */
typedef struct {
    int start, end;
    guint parent;
    int left, top, right, bottom;
    int area, runs;
    int64_t ink, ground; /* sums over the runs */
} PixelRun;

static guint root_of(PixelRun *runs, guint run) {
    while (runs[run].parent != run)
        run = runs[run].parent = runs[runs[run].parent].parent;
    return run;
}

static void join_runs(PixelRun *runs, guint a, guint b) {
    a = root_of(runs, a);
    b = root_of(runs, b);
    if (a == b)
        return;
    PixelRun *kept = &runs[MIN(a, b)], *joined = &runs[MAX(a, b)];
    joined->parent = kept->parent;
    kept->left = MIN(kept->left, joined->left);
    kept->right = MAX(kept->right, joined->right);
    kept->bottom = MAX(kept->bottom, joined->bottom);
    kept->area += joined->area;
    kept->runs += joined->runs;
    kept->ink += joined->ink;
    kept->ground += joined->ground;
}

/* The darkest pixel near a run's end, as the gap to the next stroke may be narrow. */
static int ground_beside(const uint8_t *row, int width, int x, int step) {
    int darkest = UINT8_MAX;
    for (int i = 0; i <= BESIDE; i++)
        darkest = MIN(darkest, row[CLAMP(x + i * step, 0, width - 1)]);
    return darkest;
}

static void add_runs(GArray *runs, const uint8_t *row, int width, int y, int threshold) {
    for (int x = 0; x < width; x++) {
        if (row[x] < threshold)
            continue;
        const int start = x;
        int ink = 0;
        for (; x < width && row[x] >= threshold; x++)
            ink = MAX(ink, row[x]);
        const int ground = (ground_beside(row, width, start - 1, -1) + ground_beside(row, width, x, 1)) / 2;
        const PixelRun run = {start, x, runs->len, start, y, x, y + 1, x - start, 1, ink, ground};
        g_array_append_val(runs, run);
    }
}

static void find_runs(GArray *runs, const Bitmap *gray, int threshold) {
    g_array_set_size(runs, 0);
    guint above = 0;
    for (int y = 0; y < gray->height; y++) {
        const guint first = runs->len;
        add_runs(runs, gray->pixels + (size_t)y * gray->width, gray->width, y, threshold);
        PixelRun *all = (PixelRun *)runs->data;
        for (guint i = first; i < runs->len; i++) {
            while (above < first && all[above].end < all[i].start)
                above++;
            for (guint k = above; k < first && all[k].start <= all[i].end; k++)
                join_runs(all, k, i);
        }
        above = first;
    }
}

static int height_of(const TextLine *line) {
    return line->bottom - line->top;
}

static bool may_be_letter(const PixelRun *shape, int picture_height) {
    const int width = shape->right - shape->left, height = shape->bottom - shape->top;
    if (height < LEAST_HEIGHT || height > 0.8 * picture_height || width > WIDEST_SHAPE * height)
        return false;
    const double filled = (double)shape->area / width / height;
    const bool is_blob = filled > 0.85 && 2 * width > height; /* an l or an I is solid too, but narrow */
    return filled > 0.12 && !is_blob && shape->ink - shape->ground >= (int64_t)LEAST_CONTRAST * shape->runs;
}

static int by_left(const void *a, const void *b) {
    return ((const TextLine *)a)->left - ((const TextLine *)b)->left;
}

/* Each as a line of one shape, from left to right. */
static GArray *letters_among(const GArray *runs, int picture_height, bool dark) {
    GArray *letters = g_array_new(FALSE, FALSE, sizeof(TextLine));
    for (guint i = 0; i < runs->len && letters->len < MOST_SHAPES; i++) {
        const PixelRun *shape = &g_array_index(runs, PixelRun, i);
        if (shape->parent != i || !may_be_letter(shape, picture_height))
            continue;
        const TextLine letter = {shape->left,
                                 shape->top,
                                 shape->right,
                                 shape->bottom,
                                 1,
                                 shape->area,
                                 dark,
                                 (double)shape->ink / shape->runs,
                                 (double)shape->ground / shape->runs};
        g_array_append_val(letters, letter);
    }
    g_array_sort(letters, by_left);
    return letters;
}

/* Neighbours share their baseline or their top, as "ep" and "eh" do; "ph" shares half its height. */
static bool follows(const TextLine *before, const TextLine *letter) {
    const int low = MIN(height_of(before), height_of(letter)), high = MAX(height_of(before), height_of(letter));
    const int shared = MIN(before->bottom, letter->bottom) - MAX(before->top, letter->top);
    const int gap = letter->left - before->right;
    return high <= 2 * low && shared >= 0.65 * low && gap <= WIDEST_GAP * high && gap >= -low / 2 &&
           fabs(before->ink - letter->ink) <= INK_TOLERANCE;
}

static void extend(TextLine *line, const TextLine *letter) {
    line->top = MIN(line->top, letter->top);
    line->bottom = MAX(line->bottom, letter->bottom);
    line->right = MAX(line->right, letter->right);
    line->shapes++;
    line->area += letter->area;
    line->ink += (letter->ink - line->ink) / line->shapes;
    line->ground += (letter->ground - line->ground) / line->shapes;
}

/* Takes the letters of the line that starts at one of them, and marks them as taken. */
static TextLine take_line(TextLine *letters, guint first, guint count) {
    TextLine line = letters[first], last = line;
    int tallest = height_of(&last);
    for (guint i = first + 1; i < count && letters[i].left <= last.right + 2 * WIDEST_GAP * height_of(&last); i++) {
        if (!letters[i].shapes || !follows(&last, &letters[i]))
            continue;
        tallest = MAX(tallest, height_of(&letters[i]));
        if (MAX(line.bottom, letters[i].bottom) - MIN(line.top, letters[i].top) > 1.6 * tallest) /* it wanders */
            continue;
        last = letters[i];
        extend(&line, &last);
        letters[i].shapes = 0;
    }
    return line;
}

static void add_lines(GArray *lines, const Bitmap *picture, bool dark) {
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(PixelRun));
    for (size_t t = 0; t < G_N_ELEMENTS(THRESHOLDS); t++) {
        find_runs(runs, picture, THRESHOLDS[t]);
        g_autoptr(GArray) letters = letters_among(runs, picture->height, dark);
        for (guint i = 0; i < letters->len; i++) {
            if (!g_array_index(letters, TextLine, i).shapes)
                continue;
            TextLine line = take_line((TextLine *)letters->data, i, letters->len);
            line.threshold = THRESHOLDS[t];
            if (line.shapes >= 3 && line.right - line.left >= 1.5 * height_of(&line))
                g_array_append_val(lines, line);
        }
    }
}

/* Long, clear lines come first, so that a whole line is read before a piece of it. */
static double likelihood(const TextLine *line) {
    return sqrt((double)(line->right - line->left) / height_of(line) * line->shapes) * (line->ink - line->ground);
}

static int by_likelihood(const void *a, const void *b) {
    return (likelihood(a) < likelihood(b)) - (likelihood(a) > likelihood(b));
}

GArray *ss_find_text_lines(const Bitmap *gray) {
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(TextLine));
    const size_t size = (size_t)gray->width * gray->height;
    g_autofree uint8_t *negative = g_malloc(size);
    for (size_t i = 0; i < size; i++)
        negative[i] = UINT8_MAX - gray->pixels[i];
    add_lines(lines, gray, false);
    add_lines(lines, &(Bitmap){negative, gray->width, gray->height, 1}, true);
    g_array_sort(lines, by_likelihood);
    return lines;
}

double ss_lines_overlap(const TextLine *a, const TextLine *b) {
    const int width = MIN(a->right, b->right) - MAX(a->left, b->left);
    const int height = MIN(a->bottom, b->bottom) - MAX(a->top, b->top);
    if (width <= 0 || height <= 0)
        return 0;
    return (double)width * height / MIN((a->right - a->left) * height_of(a), (b->right - b->left) * height_of(b));
}

/* A new picture of the line with a margin, in which the ink is light. */
static bool cut_out(const Bitmap *gray, const TextLine *line, Bitmap *cut, shotseg_error *error) {
    const int margin = (int)ceil(MARGIN * height_of(line));
    if (!ss_bitmap_new(cut, line->right - line->left + 4 * margin, height_of(line) + 2 * margin, 1, error))
        return false;
    const int left = line->left - 2 * margin, top = line->top - margin;
    for (int y = MAX(top, 0); y < MIN(top + cut->height, gray->height); y++)
        for (int x = MAX(left, 0); x < MIN(left + cut->width, gray->width); x++) {
            const uint8_t value = gray->pixels[(size_t)y * gray->width + x];
            cut->pixels[(size_t)(y - top) * cut->width + x - left] = line->dark ? UINT8_MAX - value : value;
        }
    return true;
}

/* Draws a run and the pixels around it, which hold its soft edge. */
static void draw_run(const Bitmap *cut, const TextLine *line, const PixelRun *run, int y, Bitmap *page) {
    const int reach = 1 + height_of(line) / 30;
    for (int row = MAX(y - reach, 0); row <= MIN(y + reach, cut->height - 1); row++)
        for (int x = MAX(run->start - reach, 0); x < MIN(run->end + reach, cut->width); x++) {
            const size_t at = (size_t)row * cut->width + x;
            const double paper = (line->ink - cut->pixels[at]) / (INK_RANGE * (line->ink - line->ground));
            page->pixels[at] = (uint8_t)lround(UINT8_MAX * CLAMP(paper, 0, 1));
        }
}

static bool reaches_edge(const PixelRun *shape, const Bitmap *cut) {
    return shape->left == 0 || shape->top == 0 || shape->right == cut->width || shape->bottom == cut->height;
}

/* Whether one letter lies on both sides of a run, as it does of the ground inside an outlined O. */
static bool is_enclosed(PixelRun *runs, guint index, guint count, const Bitmap *cut) {
    if (index == 0 || index + 1 == count || runs[index - 1].top != runs[index + 1].top)
        return false;
    const guint around = root_of(runs, index - 1);
    return around == root_of(runs, index + 1) && around != root_of(runs, index) && !reaches_edge(&runs[around], cut);
}

/* Shapes that reach the edge of the cut are the ground or another line, and so are those far from the ink. */
static void draw_shapes(const Bitmap *cut, const TextLine *line, Bitmap *page) {
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(PixelRun));
    find_runs(found, cut, MAX(line->threshold, (int)(line->ink + line->ground) / 2));
    PixelRun *runs = (PixelRun *)found->data;
    memset(page->pixels, UINT8_MAX, (size_t)page->width * page->height);
    for (guint i = 0; i < found->len; i++) {
        const PixelRun *shape = &runs[root_of(runs, i)];
        const bool inked = (double)shape->ink / shape->runs > line->ink - 2 * INK_TOLERANCE;
        if (inked && !reaches_edge(shape, cut) && !is_enclosed(runs, i, found->len, cut))
            draw_run(cut, line, &runs[i], runs[i].top, page);
    }
}

bool ss_redraw_line(const Bitmap *gray, const TextLine *line, Bitmap *drawn, shotseg_error *error) {
    const double scale = (double)DRAWN_HEIGHT / height_of(line);
    Bitmap cut = {0}, page = {0};
    bool redrawn = false;
    if (!cut_out(gray, line, &cut, error))
        goto done;
    if (!ss_bitmap_new(&page, cut.width, cut.height, 1, error))
        goto done;
    draw_shapes(&cut, line, &page);
    redrawn = ss_bitmap_resize(&page, (int)lround(page.width * scale), (int)lround(page.height * scale), drawn, error);
done:
    ss_bitmap_free(&cut);
    ss_bitmap_free(&page);
    return redrawn;
}
