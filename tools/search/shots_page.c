#include "tools/search/shots_page.h"

#include "base/embed.h"
#include "base/template.h"
#include "base/text.h"
#include "export/lists/tags.h"
#include "export/storyboard/board.h"
#include "job/run.h"
#include "result/json.h"
#include "result/load.h"
#include "result/shots.h"
#include "tools/search/storyboard_stills.h"

SS_EMBED(shots_template, "tools/search/page/shots.html");
SS_EMBED(shots_style, "tools/search/page/cards.css");

/* A shot of the page, and the values that the template shows for it. */
typedef struct {
    const PageShot *shot;
    json_t *values;
} Card;

static void clear_shot(void *shot) {
    g_free(((PageShot *)shot)->remark);
}

static void clear_section(void *pointer) {
    PageSection *section = pointer;
    g_free(section->heading);
    g_free(section->summary);
    g_bytes_unref(section->picture);
    g_array_unref(section->shots);
}

GArray *ss_page_sections_new(void) {
    GArray *sections = g_array_new(FALSE, FALSE, sizeof(PageSection));
    g_array_set_clear_func(sections, clear_section);
    return sections;
}

PageSection *ss_add_page_section(GArray *sections, char *heading, char *summary) {
    const PageSection section = {heading, summary, NULL, g_array_new(FALSE, FALSE, sizeof(PageShot))};
    g_array_set_clear_func(section.shots, clear_shot);
    g_array_append_val(sections, section);
    return &g_array_index(sections, PageSection, sections->len - 1);
}

static json_t *jpeg_address(const void *bytes, size_t size) {
    g_autofree char *text = g_base64_encode(bytes, size);
    return json_sprintf("data:image/jpeg;base64,%s", text);
}

/* For g_free(). */
static char *address_from(const char *folder, const char *path) {
    g_autofree char *relative = ss_relative_path(folder, path);
    return ss_url_of_path(relative);
}

static void describe_cards(const GArray *cards, const shotseg_result *result, const char *folder) {
    const shotseg_video *video = &result->video;
    g_autofree char *storyboard = ss_storyboard_beside(result->origin.path), *board = address_from(folder, storyboard);
    g_autoptr(GPtrArray) stills = ss_storyboard_still_names(storyboard, result);
    const char *path = video->path ? video->path : result->origin.path;
    g_autofree char *name = g_path_get_basename(path), *address = address_from(folder, path);
    EditClock clock;
    ss_edit_clock(&clock, video, NULL, NULL);
    for (const Card *card = (const Card *)cards->data; card < (const Card *)cards->data + cards->len; card++) {
        const size_t index = card->shot->shot;
        const shotseg_shot *shot = &result->shots.items[index];
        const ClockTime when = clock.stated ? ss_timecode_at(&clock, shot->start) : ss_clock_time(shot->start.time);
        json_t *link = json_sprintf("%s#t=%.3f,%.3f", address, (double)ss_first_millisecond(video, shot->start) / 1e3,
                                    ss_player_time(video, shot->end));
        json_object_update_new(card->values, json_pack("{so sI ss ss so so}", "video", ss_text_json(name), "number",
                                                       (json_int_t)index + 1, "when", when.text, "length",
                                                       ss_spoken_length(shot->end.time - shot->start.time).text,
                                                       "remark", ss_text_json(card->shot->remark), "link", link));
        if (!stills->pdata[index])
            continue;
        g_autofree char *still = ss_url_of_path(stills->pdata[index]);
        json_object_set_new(card->values, "link", json_sprintf("%s/" STORYBOARD_PAGE "#shot-%zu", board, index + 1));
        json_object_set_new(card->values, "still", json_sprintf("%s/stills/%s", board, still));
    }
}

static bool put_still(void *user, const shotseg_still *still) {
    const GArray *cards = user;
    for (guint i = 0; i < cards->len; i++)
        if (g_array_index(cards, Card, i).shot->shot == still->shot)
            json_object_set_new(g_array_index(cards, Card, i).values, "still",
                                jpeg_address(still->file, still->file_size));
    return true;
}

static bool draw_stills(GArray *cards, const shotseg_result *loaded, shotseg_context *context, shotseg_error *error) {
    AUTO_RESULT *result = ss_attached_clone(context, NULL, NULL, loaded, true, error);
    if (!result)
        return false;
    g_autofree shotseg_chosen_still *chosen = g_new0(shotseg_chosen_still, cards->len);
    for (size_t i = 0; i < result->shots.count; i++)
        result->shots.items[i].omitted = true;
    for (guint i = 0; i < cards->len; i++) {
        const PageShot *wanted = g_array_index(cards, Card, i).shot;
        result->shots.items[wanted->shot].omitted = false;
        chosen[i].frame = wanted->still_frame;
        if (wanted->still_frame >= 0)
            result->shots.items[wanted->shot].still = &chosen[i];
    }
    const StoryboardSettings settings = {.stills = 1,
                                         .size = PAGE_STILL_SIDE,
                                         .hardware = context->options,
                                         .watch = ss_context_watch(context, "stills")};
    return ss_each_still(result, &settings, true, put_still, cards, error);
}

/* The cards are all of one result. */
static bool fill_cards(GArray *cards, const char *folder, shotseg_context *context, shotseg_error *error) {
    const char *path = g_array_index(cards, Card, 0).shot->result;
    AUTO_RESULT *loaded = ss_result_load(path, error);
    if (!loaded)
        return false;
    for (guint i = 0; i < cards->len; i++) {
        const PageShot *wanted = g_array_index(cards, Card, i).shot;
        if (wanted->shot >= loaded->shots.count || loaded->shots.items[wanted->shot].start.frame != wanted->start_frame)
            return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: was changed during the search", path);
    }
    AUTO_RESULT *located = ss_attached_clone(context, NULL, NULL, loaded, false, error);
    if (!located)
        return false;
    describe_cards(cards, located, folder);
    shotseg_error cause;
    if (draw_stills(cards, loaded, context, &cause))
        return true;
    if (cause.status == SHOTSEG_ERROR_CANCELLED)
        return ss_fail(error, cause.status, "%s", cause.message);
    ss_log(context, "the page may lack stills: %s", cause.message);
    return true;
}

/* Adds an empty card for each shot, both to the values and to the array that `by_result` has for its result. */
static json_t *section_values(const PageSection *section, GHashTable *by_result) {
    json_t *cards = json_array();
    for (guint i = 0; i < section->shots->len; i++) {
        const Card card = {&g_array_index(section->shots, PageShot, i), json_object()};
        json_array_append_new(cards, card.values);
        if (!g_hash_table_contains(by_result, card.shot->result))
            g_hash_table_insert(by_result, (char *)card.shot->result, g_array_new(FALSE, FALSE, sizeof(Card)));
        g_array_append_val(g_hash_table_lookup(by_result, card.shot->result), card);
    }
    json_t *picture = NULL;
    if (section->picture)
        picture = jpeg_address(g_bytes_get_data(section->picture, NULL), g_bytes_get_size(section->picture));
    return json_pack("{so so so* so}", "heading", ss_text_json(section->heading), "summary",
                     ss_text_json(section->summary), "picture", picture, "cards", cards);
}

static void free_cards(void *cards) {
    g_array_unref(cards);
}

bool ss_write_shots_page(FILE *stream, const char *path, const char *kind, const GArray *sections,
                         shotseg_context *context, shotseg_error *error) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GHashTable) by_result = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_cards);
    json_auto_t *values = json_array();
    for (guint i = 0; i < sections->len; i++)
        if (json_array_append_new(values, section_values(&g_array_index(sections, PageSection, i), by_result)) != 0)
            return ss_out_of_memory(error);
    GHashTableIter results;
    g_hash_table_iter_init(&results, by_result);
    for (void *cards; g_hash_table_iter_next(&results, NULL, &cards);)
        if (!fill_cards(cards, folder, context, error))
            return false;
    return ss_fill_template(stream, shots_template,
                            json_pack("{ss so ss sO}", "kind", kind, "title",
                                      ss_text_json(g_array_index(sections, PageSection, 0).heading), "style",
                                      shots_style, "sections", values),
                            error);
}
