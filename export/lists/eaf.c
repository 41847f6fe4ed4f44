/* ELAN's annotation format 3.0: a tier each for shots, gradual transitions, notes, descriptions, segments and scenes.
 */
#include "base/embed.h"
#include "base/error.h"
#include "base/template.h"
#include "base/text.h"
#include "export/lists/format.h"
#include "export/lists/tags.h"
#include "export/lists/timecode.h"
#include "result/scenes.h"
#include "result/segments.h"
#include "result/shots.h"

#include <glib.h>

SS_EMBED(eaf_template, "export/lists/eaf.xml");

enum { SHOTS, TRANSITIONS, NOTES, DESCRIPTIONS, SEGMENTS, SCENES, TIERS };

typedef struct {
    json_int_t time, id;
} TimeSlot;

typedef struct {
    const shotseg_video *video;
    json_t *tiers;
    GArray *slots; /* two for each annotation */
    int failures;
} Document;

static void annotate(Document *document, int tier, shotseg_position start, shotseg_position end, const char *text) {
    const json_int_t used = document->slots->len;
    const TimeSlot slots[] = {{ss_first_millisecond(document->video, start), used + 1},
                              {ss_first_millisecond(document->video, end), used + 2}};
    if (!*text || slots[0].time == slots[1].time)
        return;
    g_array_append_vals(document->slots, slots, 2);
    document->failures |= json_array_append_new(
        json_object_get(json_array_get(document->tiers, tier), "annotations"),
        json_pack("{sI sI sI ss}", "id", used / 2 + 1, "start", slots[0].id, "end", slots[1].id, "text", text));
}

static int by_time(const void *a, const void *b) {
    return (((const TimeSlot *)a)->time > ((const TimeSlot *)b)->time) -
           (((const TimeSlot *)a)->time < ((const TimeSlot *)b)->time);
}

static json_t *time_order(GArray *slots) {
    json_auto_t *list = json_array();
    g_array_sort(slots, by_time);
    for (guint i = 0; i < slots->len; i++) {
        const TimeSlot *slot = &g_array_index(slots, TimeSlot, i);
        if (json_array_append_new(list, json_pack("{sI sI}", "slot", slot->id, "time", slot->time)))
            return NULL;
    }
    return json_incref(list);
}

bool ss_write_eaf(FILE *stream, const shotseg_result *result, const ExportSettings *settings, shotseg_error *error) {
    static const char *const NAMES[TIERS] = {"Shots", "Transitions", "Notes", "Descriptions", "Segments", "Scenes"};
    json_auto_t *tiers = json_array();
    g_autoptr(GArray) slots = g_array_new(FALSE, FALSE, sizeof(TimeSlot));
    Document document = {&result->video, tiers, slots};
    for (int i = 0; i < (result->scenes.count ? TIERS : SCENES); i++)
        document.failures |= json_array_append_new(tiers, json_pack("{ss s[]}", "name", NAMES[i], "annotations"));
    FOR_EACH_SHOT(i, result) {
        const shotseg_shot *shot = &result->shots.items[i];
        const shotseg_transition *opening = ss_shot_opening(result, i);
        json_auto_t *text = ss_shot_text(result, i);
        if (opening)
            annotate(&document, TRANSITIONS, opening->start, opening->end, shotseg_transition_name(opening->type));
        annotate(&document, SHOTS, shot->start, shot->end, ss_text_of(text, "name"));
        annotate(&document, NOTES, shot->start, shot->end, ss_text_of(text, "note"));
        annotate(&document, DESCRIPTIONS, shot->start, shot->end, ss_text_of(text, "description"));
    }
    for (size_t i = 0; i < result->segments.count; i++) {
        const shotseg_segment *segment = &result->segments.items[i];
        annotate(&document, SEGMENTS, segment->start, segment->end, shotseg_segment_name(segment->type));
    }
    for (size_t i = 0; i < result->scenes.count; i++) {
        const shotseg_span span = ss_scene_span(result, i);
        g_autofree char *name = ss_scene_name(result, i);
        annotate(&document, SCENES, span.start, span.end, name);
    }
    const char *path = result->video.path, *type = ss_media_type(path);
    g_autofree char *url = NULL;
    if (settings->url)
        url = ss_printable(settings->url);
    else if (path)
        url = ss_file_url(path);
    if (document.failures)
        return ss_out_of_memory(error);
    json_t *values = json_pack("{ss* ss sO so sI}", "url", url, "type", type ? type : "video/*", "tiers", tiers,
                               "slots", time_order(slots), "count", (json_int_t)slots->len / 2);
    return ss_fill_template(stream, eaf_template, values, error);
}
