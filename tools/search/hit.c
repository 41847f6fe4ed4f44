#include "tools/search/hit.h"

#include "base/terms.h"
#include "base/text.h"

Hit ss_hit_of(const shotseg_result *result, const EditClock *clock, size_t shot, const ShotWords *words) {
    const shotseg_shot *own = &result->shots.items[shot];
    Hit hit = {NULL, NULL, shot, own->start.frame, own->end.frame, own->start.time, own->end.time};
    if (clock->stated) {
        hit.start_timecode = ss_timecode_at(clock, own->start);
        hit.end_timecode = ss_timecode_at(clock, own->end);
    }
    memcpy(hit.words, words->fields, sizeof hit.words);
    return hit;
}

ClockTime ss_hit_start(const Hit *hit) {
    return *hit->start_timecode.text ? hit->start_timecode : ss_clock_time(hit->start_time);
}

/* A phrase may run over two lines, so its terms count one by one. */
static int terms_found_in(const char *line, const GArray *query) {
    g_autoptr(GString) terms = g_string_new(" ");
    ss_append_terms(terms, line);
    int found = 0;
    for (guint i = 0; i < query->len; i++) {
        for (const char *term = g_array_index(query, QueryPart, i).terms; term[1]; term = strchr(term + 1, ' '))
            found += memmem(terms->str, terms->len, term, strcspn(term + 1, " ") + 2) != NULL;
    }
    return found;
}

char *ss_hit_excerpt(const Hit *hit, const GArray *query, long length) {
    g_autofree char *best = NULL;
    int most = -1;
    for (int field = 0; field < WORDS_FIELDS; field++) {
        g_auto(GStrv) lines = g_strsplit(hit->words[field], "\n", -1);
        for (char **line = lines; *line; line++) {
            const int found = terms_found_in(*line, query);
            if (found <= most)
                continue;
            most = found;
            g_free(best);
            best = ss_printable(g_strstrip(g_strdelimit(*line, "\t", ' ')));
        }
    }
    if (!best || g_utf8_strlen(best, -1) <= length)
        return g_strdup(best ? best : "");
    *g_utf8_offset_to_pointer(best, length) = '\0';
    return g_strconcat(best, "\u2026", NULL);
}
