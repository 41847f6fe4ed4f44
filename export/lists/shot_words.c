#include "export/lists/shot_words.h"

#include "base/terms.h"
#include "export/lists/tags.h"
#include "result/scenes.h"
#include "result/shots.h"

const char *ss_words_field_name(WordsField field) {
    static const char *const NAMES[WORDS_FIELDS] = {"title", "note", "text", "ocr", "description"};
    return NAMES[field];
}

static void add_tag(GString *description, const char *tag) {
    g_string_append_printf(description, "%s%s", description->len ? ", " : "", tag);
}

/* Many shots end in a little black, which says nothing about them. */
static bool counts_for(const shotseg_segment *segment, const shotseg_shot *shot) {
    const int64_t frames = MIN(segment->end.frame, shot->end.frame) - MAX(segment->start.frame, shot->start.frame);
    return segment->type != SHOTSEG_SEGMENT_BLACK || 2 * frames > shot->end.frame - shot->start.frame;
}

/* A bit for each type of segment that the shot has. */
static unsigned segment_types_in(const shotseg_result *result, const shotseg_shot *shot) {
    size_t low = 0;
    for (size_t high = result->segments.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (result->segments.items[middle].end.frame > shot->start.frame)
            high = middle;
        else
            low = middle + 1;
    }
    unsigned types = 0;
    for (size_t i = low; i < result->segments.count && result->segments.items[i].start.frame < shot->end.frame; i++)
        if (counts_for(&result->segments.items[i], shot))
            types |= 1U << result->segments.items[i].type;
    return types;
}

static char *describe(const shotseg_result *result, size_t shot) {
    const shotseg_shot *own = &result->shots.items[shot];
    const bool described = own->group || own->camera || own->face_count;
    json_auto_t *text = described ? ss_shot_text(result, shot) : NULL;
    GString *description = g_string_new(ss_text_of(text, "description"));
    unsigned types = segment_types_in(result, own);
    if (own->blank == SHOTSEG_BLACK)
        types |= 1U << SHOTSEG_SEGMENT_BLACK;
    for (shotseg_segment_type type = 0; shotseg_segment_name(type); type++)
        if (types >> type & 1)
            add_tag(description, type == SHOTSEG_SEGMENT_BARS ? "colour bars" : shotseg_segment_name(type));
    if (own->blank == SHOTSEG_WHITE)
        add_tag(description, "white");
    if (own->starred)
        add_tag(description, "starred");
    const char *scene_title = result->scenes.count ? result->scenes.items[ss_scene_of_shot(result, shot)].title : NULL;
    if (scene_title && *scene_title)
        add_tag(description, scene_title);
    return g_string_free(description, FALSE);
}

ShotWords ss_shot_words(const shotseg_result *result, size_t shot) {
    const shotseg_shot *own = &result->shots.items[shot];
    char *description = describe(result, shot);
    ShotWords words = {{own->title, own->note, own->text, own->ocr, description}, description};
    for (int i = 0; i < WORDS_FIELDS; i++)
        if (!words.fields[i])
            words.fields[i] = "";
    return words;
}

void ss_shot_words_free(ShotWords *words) {
    g_clear_pointer(&words->description, g_free);
}

char *ss_shot_terms(const ShotWords *words) {
    GString *terms = g_string_new(" ");
    for (int i = 0; i < WORDS_FIELDS; i++) {
        if (terms->len > 1 && *words->fields[i])
            g_string_append(terms, "\u00b6 ");
        ss_append_terms(terms, words->fields[i]);
    }
    return g_string_free(terms, FALSE);
}

static void clear_part(void *part) {
    g_free(((QueryPart *)part)->terms);
}

GArray *ss_query_new(const char *typed) {
    GArray *query = g_array_new(FALSE, FALSE, sizeof(QueryPart));
    g_array_set_clear_func(query, clear_part);
    g_auto(GStrv) parts = ss_query_parts(typed);
    for (char **text = parts; *text; text++) {
        g_autoptr(GString) terms = g_string_new(" ");
        ss_append_terms(terms, *text);
        if (terms->len == 1)
            continue;
        const QueryPart part = {g_strdup(terms->str), ss_timecode_order(*text)};
        g_array_append_val(query, part);
    }
    return query;
}

static bool holds_timecode(const EditClock *clock, const shotseg_shot *shot, long timecode) {
    const long start = ss_timecode_order(ss_timecode_at(clock, shot->start).text);
    const long end = ss_timecode_order(ss_timecode_at(clock, shot->end).text);
    if (end < start) /* it passes midnight */
        return timecode >= start || timecode < end;
    return timecode >= start && timecode < end;
}

bool ss_shot_matches(const shotseg_result *result, const EditClock *clock, size_t shot, const GArray *query) {
    if (!query->len || ss_shot_omitted(result, shot))
        return false;
    g_auto(ShotWords) words = ss_shot_words(result, shot);
    g_autofree char *terms = ss_shot_terms(&words);
    for (guint i = 0; i < query->len; i++) {
        const QueryPart *part = &g_array_index(query, QueryPart, i);
        if (strstr(terms, part->terms))
            continue;
        if (part->timecode < 0 || !holds_timecode(clock, &result->shots.items[shot], part->timecode))
            return false;
    }
    return true;
}
