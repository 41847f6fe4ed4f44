#include "vision/words/ocr.h"

#include "base/terms.h"
#include "vision/pictures.h"
#include "vision/words/tesseract.h"
#include "vision/words/text_lines.h"

enum {
    PICTURE_SIDE = 1280,
    LEAST_FRAMES = 3,
    SECONDS_BETWEEN_FRAMES = 3, /* a name under a speaker stays for about this long, or longer */
    MOST_MISSES = 10,           /* in one frame: lines that were tried and are no text */
    TRIES_AT_ONE_PLACE = 4,
    RECENT_LINES = 200 /* of a shot, which a new line is compared with */
};

/* A word is kept from the first confidence on, if its line has a word of SURE_LENGTH letters or digits with the
 * second, and most of the line is kept. */
enum { KEPT_CONFIDENCE = 80, SURE_CONFIDENCE = 88, SURE_LENGTH = 3 };

/* A line that is read with less, on average, is tried again as another threshold shows it. */
static const double FINAL_CONFIDENCE = 92;

/* A line has not changed if its ink differs by less than this share of one letter's. */
static const double SAME_INK = 0.03;

typedef struct {
    TextLine place;
    char *text;   /* NULL if it was not read with confidence */
    double merit; /* the sum over its letters of their confidence */
    bool beyond_doubt;
} TriedLine;

typedef struct {
    LineReader *reader;
    GArray *before;           /* a TriedLine for each of the frame before */
    GPtrArray *texts, *terms; /* of the shot's lines so far */
} Ocr;

typedef struct {
    GString *kept;
    int letters, kept_letters;
    double merit;
    bool sure;
} LineReading;

static void clear_tried(void *line) {
    g_free(((TriedLine *)line)->text);
}

static GArray *new_tried_list(void) {
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(TriedLine));
    g_array_set_clear_func(lines, clear_tried);
    return lines;
}

static bool open_ocr(void *state, const DescribeSettings *settings, shotseg_error *error) {
    Ocr *ocr = state;
    *ocr =
        (Ocr){NULL, new_tried_list(), g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)};
    ocr->reader = ss_line_reader_open(settings->ocr_language ? settings->ocr_language : "eng", error);
    return ocr->reader;
}

static void close_ocr(void *state) {
    Ocr *ocr = state;
    ss_line_reader_close(ocr->reader);
    g_array_unref(ocr->before);
    g_ptr_array_unref(ocr->texts);
    g_ptr_array_unref(ocr->terms);
}

static void weigh_word(void *user, const char *word, double confidence) {
    LineReading *reading = user;
    if (!g_utf8_validate(word, -1, NULL))
        return;
    int letters = 0;
    for (const char *at = word; *at; at = g_utf8_next_char(at)) /* an ideograph says as much as a few letters */
        letters += g_unichar_isalnum(g_utf8_get_char(at)) * (1 + g_unichar_iswide(g_utf8_get_char(at)));
    reading->letters += letters;
    if (confidence < KEPT_CONFIDENCE || (!letters && !g_str_equal(word, "&")))
        return;
    g_string_append_printf(reading->kept, "%s%s", reading->kept->len ? " " : "", word);
    reading->kept_letters += letters;
    reading->merit += letters * confidence;
    reading->sure |= confidence >= SURE_CONFIDENCE && letters >= SURE_LENGTH;
}

/* Whether the frame before had this very line, as a slide or a logo does. */
static const TriedLine *tried_before(const Ocr *ocr, const TextLine *line) {
    for (guint i = 0; i < ocr->before->len; i++) {
        const TriedLine *tried = &g_array_index(ocr->before, TriedLine, i);
        const TextLine *old = &tried->place;
        if (old->left == line->left && old->right == line->right && old->top == line->top &&
            old->bottom == line->bottom && old->shapes == line->shapes && old->dark == line->dark &&
            abs(old->area - line->area) <= SAME_INK * line->area / line->shapes)
            return tried;
    }
    return NULL;
}

static bool try_line(const Ocr *ocr, const Bitmap *gray, TriedLine *line, shotseg_error *error) {
    const TriedLine *known = tried_before(ocr, &line->place);
    if (known) {
        line->text = g_strdup(known->text);
        line->merit = known->merit;
        line->beyond_doubt = known->beyond_doubt;
        return true;
    }
    Bitmap drawn;
    if (!ss_redraw_line(gray, &line->place, &drawn, error))
        return false;
    LineReading reading = {g_string_new(NULL)};
    ss_read_line(ocr->reader, &drawn, weigh_word, &reading);
    ss_bitmap_free(&drawn);
    const bool confident = reading.sure && 2 * reading.kept_letters > reading.letters;
    line->merit = confident ? reading.merit : 0;
    line->beyond_doubt = confident && reading.merit >= FINAL_CONFIDENCE * reading.letters;
    line->text = g_string_free(reading.kept, !confident);
    return true;
}

static bool is_at_same_place(const TriedLine *tried, const TextLine *line) {
    return ss_lines_overlap(&tried->place, line) >= 0.5;
}

/* Whether the line has no room for a letter beyond either end of the tried one. */
static bool spans(const TriedLine *tried, const TextLine *line) {
    const int letter = (line->bottom - line->top) / 3;
    return tried->place.left - line->left < letter && line->right - tried->place.right < letter;
}

static bool is_settled(const GArray *tried, const TextLine *line) {
    int tries = 0;
    for (guint i = 0; i < tried->len; i++) {
        const TriedLine *other = &g_array_index(tried, TriedLine, i);
        if (!is_at_same_place(other, line))
            continue;
        if (other->beyond_doubt && spans(other, line))
            return true;
        tries++;
    }
    return tries >= TRIES_AT_ONE_PLACE;
}

/* Whether another try at the same place has read more, or with more confidence. */
static bool is_outdone(const GArray *tried, guint index) {
    const TriedLine *line = &g_array_index(tried, TriedLine, index);
    for (guint i = 0; i < tried->len; i++) {
        const TriedLine *other = &g_array_index(tried, TriedLine, i);
        if (other->merit > line->merit && is_at_same_place(other, &line->place))
            return true;
    }
    return false;
}

static bool read_frame(const Ocr *ocr, const Bitmap *gray, GArray *tried, shotseg_error *error) {
    g_autoptr(GArray) lines = ss_find_text_lines(gray);
    int misses_left = MOST_MISSES;
    for (guint i = 0; i < lines->len && misses_left > 0; i++) {
        TriedLine line = {g_array_index(lines, TextLine, i)};
        if (is_settled(tried, &line.place))
            continue;
        if (!try_line(ocr, gray, &line, error))
            return false;
        g_array_append_val(tried, line);
        misses_left += line.text ? 1 : -1; /* a frame with much text may have much that is not read, too */
    }
    return true;
}

/* Of two readings of which one holds the other, the longer is kept. */
static void keep_line(Ocr *ocr, const char *text) {
    g_autoptr(GString) terms = g_string_new(" ");
    ss_append_terms(terms, text);
    guint place = ocr->texts->len;
    for (guint i = place - MIN(place, RECENT_LINES); i < ocr->texts->len; i++) {
        if (strstr(ocr->terms->pdata[i], terms->str))
            return;
        if (strstr(terms->str, ocr->terms->pdata[i]))
            place = i;
    }
    if (place < ocr->texts->len) {
        g_ptr_array_remove_index(ocr->texts, place);
        g_ptr_array_remove_index(ocr->terms, place);
    }
    g_ptr_array_insert(ocr->texts, (int)place, g_strdup(text));
    g_ptr_array_insert(ocr->terms, (int)place, g_strdup(terms->str));
}

static int by_top(const void *a, const void *b) {
    const TextLine *first = &((const TriedLine *)a)->place, *second = &((const TriedLine *)b)->place;
    return first->top != second->top ? first->top - second->top : first->left - second->left;
}

static bool add(void *state, const ShotPicture *shot_picture, shotseg_error *error) {
    Ocr *ocr = state;
    Bitmap gray = {0};
    if (!ss_gray_copy(shot_picture->picture, &gray, error))
        return false;
    GArray *tried = new_tried_list();
    const bool read = read_frame(ocr, &gray, tried, error);
    ss_bitmap_free(&gray);
    g_array_unref(ocr->before);
    ocr->before = tried;
    g_array_sort(tried, by_top);
    for (guint i = 0; i < tried->len; i++)
        if (g_array_index(tried, TriedLine, i).text && !is_outdone(tried, i))
            keep_line(ocr, g_array_index(tried, TriedLine, i).text);
    return read;
}

static bool end_shot(void *state, const ShotStore *store) {
    Ocr *ocr = state;
    g_ptr_array_add(ocr->texts, NULL);
    g_autofree char *text = g_strjoinv("\n", (char **)ocr->texts->pdata);
    g_ptr_array_set_size(ocr->texts, 0);
    g_ptr_array_set_size(ocr->terms, 0);
    g_array_set_size(ocr->before, 0);
    store->shot->ocr = ss_arena_text(store->arena, text);
    return store->shot->ocr;
}

const Describer OCR_DESCRIBER = {
    .state_bytes = sizeof(Ocr),
    .side = PICTURE_SIDE,
    .spread = LEAST_FRAMES,
    .spread_seconds = SECONDS_BETWEEN_FRAMES,
    .add = add,
    .end_shot = end_shot,
    .open = open_ocr,
    .close = close_ocr,
};
