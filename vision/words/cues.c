#include "vision/words/cues.h"

#include <math.h>

/* How far back a line that is still on screen can lie. Closed captions have 15 rows, but use about four. */
enum { MOST_LINES_ON_SCREEN = 16 };

/* Cues that are no further apart follow each other without a break. */
static const double TOUCHING_SECONDS = 0.02;

/* Only known tags are removed, so that "a < b" and "<laughs>" stay. ASS draws shapes between {\p1} and {\p0}, and
 * speech recognisers colour their words for a terminal. */
static const char MARKUP[] = "\\{[^{}]*\\\\p[1-9][^{}]*\\}[^{]*|\\{(\\\\|[a-z]:)[^{}]*\\}|<\\d[\\d:.]+>|\\e\\[[\\d;]*m|"
                             "</?(i|b|u|s|c|v|em|strong|font|span|lang|ruby|rt)([ .][^<>]*)?>";

static const char *const SPELLINGS[][2] = {
    {"\\N", "\n"},   {"\\n", "\n"},   {"<br>", "\n"},   {"<br/>", "\n"}, {"<br />", "\n"}, {"\\h", " "},
    {"&nbsp;", " "}, {"\u00a0", " "}, {"\t", " "},      {"\r", ""},      {"&lrm;", ""},    {"&rlm;", ""},
    {"&lt;", "<"},   {"&gt;", ">"},   {"&quot;", "\""}, {"&apos;", "'"}, {"&#39;", "'"},   {"&amp;", "&"}};

static void clear_line(void *line) {
    g_free(((CueLine *)line)->line);
}

Cues ss_cues_new(void) {
    const Cues cues = {g_array_new(FALSE, FALSE, sizeof(CueLine)),
                       .markup = g_regex_new(MARKUP, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL)};
    g_array_set_clear_func(cues.lines, clear_line);
    return cues;
}

void ss_cues_free(Cues *cues) {
    g_array_unref(cues->lines);
    g_regex_unref(cues->markup);
}

void ss_cues_begin_source(Cues *cues, bool growing) {
    cues->source++;
    cues->growing = growing;
}

static char **plain_lines(const Cues *cues, const char *text) {
    g_autofree char *bare = g_regex_replace_literal(cues->markup, text, -1, 0, "", 0, NULL);
    g_autofree char *valid = g_utf8_make_valid(bare ? bare : text, -1);
    g_autoptr(GString) plain = g_string_new(valid);
    for (size_t i = 0; i < G_N_ELEMENTS(SPELLINGS); i++)
        g_string_replace(plain, SPELLINGS[i][0], SPELLINGS[i][1], 0);
    return g_strsplit(plain->str, "\n", -1);
}

/* Counting back from the line before `end`; NULL past those that may be on screen. */
static CueLine *recent_line(const Cues *cues, guint end, guint back) {
    if (back >= MIN(end, MOST_LINES_ON_SCREEN))
        return NULL;
    CueLine *line = &g_array_index(cues->lines, CueLine, end - 1 - back);
    return line->source == cues->source ? line : NULL;
}

static CueLine *still_on_screen(const Cues *cues, guint end, double start, const char *text) {
    for (guint back = 0; recent_line(cues, end, back); back++) {
        CueLine *line = recent_line(cues, end, back);
        const bool touches = line->start <= start && start <= line->end + TOUCHING_SECONDS;
        if (touches && (cues->growing ? g_str_has_prefix(text, line->line) : g_str_equal(text, line->line)))
            return line;
    }
    return NULL;
}

void ss_cues_add(Cues *cues, double start, double end, const char *text) {
    const guint earlier = cues->lines->len;
    for (guint back = 0; recent_line(cues, earlier, back); back++)
        if (isinf(recent_line(cues, earlier, back)->end))
            recent_line(cues, earlier, back)->end = start;
    g_auto(GStrv) lines = plain_lines(cues, text);
    for (char **line = lines; *line; line++) {
        if (!*g_strstrip(*line))
            continue;
        CueLine *kept = still_on_screen(cues, earlier, start, *line);
        if (kept) {
            g_free(kept->line);
            kept->line = g_strdup(*line);
            kept->end = fmax(kept->end, end);
        } else {
            const CueLine added = {start, end, g_strdup(*line), cues->lines->len > earlier, cues->source};
            g_array_append_val(cues->lines, added);
        }
    }
}

void ss_cues_retime(Cues *cues, guint first, double shift, double scale) {
    for (guint i = first; i < cues->lines->len; i++) {
        CueLine *line = &g_array_index(cues->lines, CueLine, i);
        line->start = (line->start + shift) * scale;
        line->end = (line->end + shift) * scale;
    }
}
