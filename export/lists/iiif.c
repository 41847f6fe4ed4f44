/* A manifest of IIIF Presentation 3: one canvas, and a range for each scene, shot and segment. */
#include "base/error.h"
#include "base/text.h"
#include "export/lists/format.h"
#include "export/lists/tags.h"
#include "export/lists/timecode.h"
#include "result/json.h"
#include "result/scenes.h"
#include "result/segments.h"
#include "result/shots.h"

#include <glib.h>
#include <math.h>

typedef struct {
    const shotseg_video *video;
    char *base; /* of the identifiers */
} Manifest;

/* IIIF's form for a text of no stated language; NULL for an empty text. */
static json_t *language_map(const char *text) {
    if (!*text)
        return NULL;
    return json_pack("{s[s]}", "none", text);
}

/* Rounded up, so that a shot's time does not show the frame before it. */
static ClockTime seconds(const Manifest *manifest, shotseg_position position) {
    ClockTime time;
    g_ascii_formatd(time.text, sizeof time.text, "%.3f",
                    fabs(ceil(ss_player_time(manifest->video, position) * 1000 - 1e-3)) / 1000);
    return time;
}

static json_t *range(const Manifest *manifest, const char *list, size_t number, const char *label,
                     shotseg_position start, shotseg_position end) {
    json_t *part =
        json_sprintf("%s/canvas#t=%s,%s", manifest->base, seconds(manifest, start).text, seconds(manifest, end).text);
    return json_pack("{so ss so s[{so ss}]}", "id", json_sprintf("%s/%s/%zu", manifest->base, list, number), "type",
                     "Range", "label", language_map(label), "items", "id", part, "type", "Canvas");
}

/* Adds nothing for an empty list. Returns 0 on success, as Jansson does. */
static int add_list(json_t *lists, const Manifest *manifest, const char *name, const char *label, json_t *ranges) {
    if (!json_array_size(ranges))
        return 0;
    return json_array_append_new(lists, json_pack("{so ss so sO}", "id", json_sprintf("%s/%s", manifest->base, name),
                                                  "type", "Range", "label", language_map(label), "items", ranges));
}

static json_t *structures(const Manifest *manifest, const shotseg_result *result) {
    json_auto_t *lists = json_array(), *scenes = json_array(), *shots = json_array(), *segments = json_array();
    int failures = 0;
    for (size_t i = 0; i < result->scenes.count; i++) {
        const shotseg_span span = ss_scene_span(result, i);
        g_autofree char *name = ss_scene_name(result, i);
        if (span.start.frame < span.end.frame)
            failures |= json_array_append_new(scenes, range(manifest, "scenes", i + 1, name, span.start, span.end));
    }
    FOR_EACH_SHOT(i, result) {
        json_auto_t *text = ss_shot_text(result, i);
        json_t *shot = range(manifest, "shots", i + 1, ss_text_of(text, "name"), result->shots.items[i].start,
                             result->shots.items[i].end);
        json_object_set_new(shot, "summary", language_map(ss_text_of(text, "comment")));
        failures |= json_array_append_new(shots, shot);
    }
    for (size_t i = 0; i < result->segments.count; i++) {
        const shotseg_segment *segment = &result->segments.items[i];
        failures |=
            json_array_append_new(segments, range(manifest, "segments", i + 1, shotseg_segment_name(segment->type),
                                                  segment->start, segment->end));
    }
    failures |= add_list(lists, manifest, "scenes", "Scenes", scenes);
    failures |= add_list(lists, manifest, "shots", "Shots", shots);
    failures |= add_list(lists, manifest, "segments", "Segments", segments);
    if (failures)
        return NULL;
    return json_incref(lists);
}

static json_t *with_extent(json_t *object, const Manifest *manifest) {
    const shotseg_video *video = manifest->video;
    const int width = (int)lround(video->width * ss_ratio_value(video->pixel_aspect));
    const ClockTime end = seconds(manifest, (shotseg_position){.time = video->duration});
    if (width && video->height) {
        json_object_set_new(object, "width", json_integer(video->rotation % 180 ? video->height : width));
        json_object_set_new(object, "height", json_integer(video->rotation % 180 ? width : video->height));
    }
    json_object_set_new(object, "duration", json_real(g_ascii_strtod(end.text, NULL)));
    return object;
}

static json_t *canvas(const Manifest *manifest, const char *url) {
    json_auto_t *id = json_sprintf("%s/canvas", manifest->base);
    json_t *body = json_pack("{ss ss ss*}", "id", url, "type", "Video", "format", ss_media_type(url));
    json_t *painting =
        json_pack("{so ss ss so sO}", "id", json_sprintf("%s/video", manifest->base), "type", "Annotation",
                  "motivation", "painting", "body", with_extent(body, manifest), "target", id);
    return with_extent(json_pack("{sO ss s[{so ss s[o]}]}", "id", id, "type", "Canvas", "items", "id",
                                 json_sprintf("%s/page", manifest->base), "type", "AnnotationPage", "items", painting),
                       manifest);
}

bool ss_write_iiif(FILE *stream, const shotseg_result *result, const ExportSettings *settings, shotseg_error *error) {
    g_autofree char *stem = ss_stem(result->video.path), *title = ss_printable(stem);
    g_autofree char *name = g_path_get_basename(result->video.path ? result->video.path : stem);
    g_autofree char *escaped = ss_url_of_path(name);
    const char *unescaped = G_URI_RESERVED_CHARS_GENERIC_DELIMITERS G_URI_RESERVED_CHARS_SUBCOMPONENT_DELIMITERS "%";
    g_autofree char *url = NULL;
    if (settings->url)
        url = g_uri_escape_string(settings->url, unescaped, FALSE);
    else
        url = g_strconcat("http://localhost/", escaped, NULL);
    if (!g_regex_match_simple("^https?://[^/?#]+/[^?#]", url, 0, 0))
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "--url takes the video's http or https address, not '%s'", url);
    if (!settings->url)
        ss_remark(settings, "the manifest puts the video at %s; --url gives its real address", url);
    g_autofree char *plain = g_strndup(url, strcspn(url, "?#")), *base = g_strconcat(plain, ".iiif", NULL);
    const Manifest manifest = {&result->video, base};
    return ss_print_json(stream,
                         json_pack("{ss so ss so s[o] so}", "@context",
                                   "http://iiif.io/api/presentation/3/context.json", "id",
                                   json_sprintf("%s.json", base), "type", "Manifest", "label", language_map(title),
                                   "items", canvas(&manifest, url), "structures", structures(&manifest, result)),
                         JSON_INDENT(1), error);
}
