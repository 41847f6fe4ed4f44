/* OpenTimelineIO. */
#include "export/lists/edit_list.h"
#include "result/json.h"
#include "result/shots.h"

static json_t *frames(const EditClock *clock, int64_t count) {
    return json_pack("{ss sf sf}", "OTIO_SCHEMA", "RationalTime.1", "rate", ss_ratio_value(clock->rate), "value",
                     (double)count);
}

static json_t *range(const EditClock *clock, int64_t start, int64_t end) {
    return json_pack("{ss so so}", "OTIO_SCHEMA", "TimeRange.1", "start_time", frames(clock, start), "duration",
                     frames(clock, end - start));
}

static json_t *clip(const Edit *edit) {
    const EditMedia *own = edit->media;
    json_t *media = json_pack("{ss ss ss* so}", "OTIO_SCHEMA", own->url ? "ExternalReference.1" : "MissingReference.1",
                              "name", own->file_name, "target_url", own->url, "available_range",
                              range(&own->clock, own->clock.origin, own->end));
    json_t *words = *ss_text_of(edit->text, "comment")
                        ? json_pack("{s{ss ss}}", "shotseg", "note", ss_text_of(edit->text, "note"), "description",
                                    ss_text_of(edit->text, "description"))
                        : NULL;
    return json_pack("{ss ss so* so s{so} ss}", "OTIO_SCHEMA", "Clip.2", "name", ss_text_of(edit->text, "name"),
                     "metadata", words, "source_range", range(&own->clock, edit->start, edit->end), "media_references",
                     "DEFAULT_MEDIA", media, "active_media_reference_key", "DEFAULT_MEDIA");
}

static json_t *gap(const EditClock *clock, int64_t length) {
    return json_pack("{ss ss so}", "OTIO_SCHEMA", "Gap.1", "name", "", "source_range", range(clock, 0, length));
}

static json_t *transition(const EditList *list, shotseg_transition_type type, int64_t lead, int64_t tail) {
    const bool dissolves = type == SHOTSEG_DISSOLVE || type == SHOTSEG_FADE;
    return json_pack("{ss ss ss so so}", "OTIO_SCHEMA", "Transition.1", "name", shotseg_transition_name(type),
                     "transition_type", dissolves ? "SMPTE_Dissolve" : "Custom_Transition", "in_offset",
                     frames(&list->clock, lead), "out_offset", frames(&list->clock, tail));
}

/* The functions that append are like Jansson's own: they return 0, or -1 if memory ran out. */
static int append_opening(json_t *items, const EditList *list, const Edit *edit) {
    if (!ss_passes_through_black(edit))
        return json_array_append_new(items, transition(list, edit->opening, edit->lead, edit->tail));
    int failures = json_array_append_new(items, transition(list, SHOTSEG_FADE, edit->lead, 0));
    failures |= json_array_append_new(items, gap(&list->clock, 0));
    failures |= json_array_append_new(items, transition(list, SHOTSEG_FADE, 0, edit->tail));
    return failures;
}

/* Sound runs on unbroken under a transition of the picture. */
static json_t *track(const EditList *list, bool video, int number) {
    json_auto_t *items = json_array();
    int failures = 0;
    for (size_t i = 0; i < list->edits.count; i++) {
        const Edit *edit = &list->edits.items[i];
        if (i > 0 && edit->record_start > edit[-1].record_end)
            failures |= json_array_append_new(items, gap(&list->clock, edit->record_start - edit[-1].record_end));
        if (video && edit->opening != SHOTSEG_CUT)
            failures |= append_opening(items, list, edit);
        const bool has_track = video || number <= edit->media->video->audio_tracks;
        failures |=
            json_array_append_new(items, has_track ? clip(edit) : gap(&edit->media->clock, edit->end - edit->start));
    }
    if (failures)
        return NULL;
    const char *kind = video ? "Video" : "Audio";
    return json_pack("{ss so ss sO}", "OTIO_SCHEMA", "Track.1", "name", json_sprintf("%s %d", kind, number), "kind",
                     kind, "children", items);
}

/* A marker without a name is left out. */
static int append_marker(json_t *markers, const EditList *list, const char *name, const char *colour, int64_t start,
                         int64_t end) {
    if (!*name)
        return 0;
    const int64_t zero = list->record_start;
    return json_array_append_new(markers,
                                 json_pack("{ss ss ss so}", "OTIO_SCHEMA", "Marker.2", "name", name, "color", colour,
                                           "marked_range", range(&list->clock, start - zero, end - zero)));
}

/* Editors show markers, but seldom metadata, so notes are both. */
static json_t *timeline(const EditList *list) {
    json_auto_t *tracks = json_array(), *markers = json_array();
    int failures = 0, audio_tracks = 0;
    for (size_t i = 0; i < list->edits.count; i++) {
        const Edit *edit = &list->edits.items[i];
        audio_tracks = SS_MAX(audio_tracks, edit->media->video->audio_tracks);
        failures |= append_marker(markers, list, edit->marker.name, "YELLOW", edit->marker.start, edit->marker.end);
        failures |= append_marker(markers, list, ss_text_of(edit->text, "note"), "BLUE", edit->record_start,
                                  edit->record_start + 1);
    }
    failures |= json_array_append_new(tracks, track(list, true, 1));
    for (int number = 1; number <= audio_tracks; number++)
        failures |= json_array_append_new(tracks, track(list, false, number));
    if (failures)
        return NULL;
    return json_pack("{ss ss so s{ss ss sO sO*}}", "OTIO_SCHEMA", "Timeline.1", "name", list->title,
                     "global_start_time", frames(&list->clock, list->record_start), "tracks", "OTIO_SCHEMA", "Stack.1",
                     "name", "tracks", "children", tracks, "markers", json_array_size(markers) ? markers : NULL);
}

static bool write_otio(FILE *stream, const EditList *list, const ExportSettings *settings, shotseg_error *error) {
    ss_remark_on_playback(list, settings);
    return ss_print_json(stream, timeline(list), JSON_INDENT(1) | JSON_REAL_PRECISION(17), error);
}

const TimelineFormat OTIO_TIMELINE = {write_otio};

bool ss_write_otio(FILE *stream, const shotseg_result *result, const ExportSettings *settings, shotseg_error *error) {
    return ss_write_edits(&OTIO_TIMELINE, stream, result, settings, error);
}
