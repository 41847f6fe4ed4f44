/* MLT XML, with what Shotcut and Kdenlive each need to take it for a project of their own. It has cuts only: the two
 * store transitions in ways that the other cannot read. */
#include "base/embed.h"
#include "base/error.h"
#include "base/template.h"
#include "base/text.h"
#include "decode/source/sequence.h"
#include "export/lists/edit_list.h"
#include "result/shots.h"

#include <glib.h>

SS_EMBED(mlt_template, "export/lists/mlt.xml");

/* Kdenlive keeps some of its settings as JSON inside the XML. Takes the value. */
static json_t *as_text(json_t *value) {
    char *text = json_dumps(value, JSON_COMPACT);
    json_t *string = json_string(text);
    free(text);
    json_decref(value);
    return string;
}

static int add_guide(json_t *guides, const json_t *position, const char *text) {
    return json_array_append_new(guides, json_pack("{sO ss si}", "pos", position, "comment", text, "type", 0));
}

/* Kdenlive names a clip after its file, so shots' own words become guides, as the markers do. */
static json_t *kdenlive_guides(const json_t *edits) {
    json_auto_t *guides = json_array();
    int failures = 0;
    for (size_t i = 0; i < json_array_size(edits); i++) {
        const json_t *edit = json_array_get(edits, i), *marker = json_object_get(edit, "marker");
        const char *title = ss_text_of(edit, "title"), *note = ss_text_of(edit, "note");
        g_autofree char *words = g_strconcat(title, *title && *note ? ": " : "", note, NULL);
        if (marker)
            failures |= add_guide(guides, json_object_get(marker, "start"), ss_text_of(marker, "name"));
        if (*words)
            failures |= add_guide(guides, json_object_get(edit, "start"), words);
    }
    return failures ? NULL : json_incref(guides);
}

/* Kdenlive counts tracks from the bottom, without the black one. */
static json_t *kdenlive_clip(int track, int64_t start) {
    return json_pack("{ss ss so}", "type", "Leaf", "leaf", "clip", "data",
                     json_sprintf("%d:%" JSON_INTEGER_FORMAT, track, (json_int_t)start));
}

/* Each shot's picture and sound move together. */
static json_t *kdenlive_groups(const EditList *list) {
    enum { SOUND_TRACK, PICTURE_TRACK };
    json_auto_t *groups = json_array();
    for (size_t i = 0; i < list->edits.count; i++) {
        if (!list->edits.items[i].media->video->audio_tracks)
            continue;
        const int64_t start = list->edits.items[i].record_start - list->record_start;
        json_t *group = json_pack("{ss s[oo]}", "type", "AVSplit", "children", kdenlive_clip(SOUND_TRACK, start),
                                  kdenlive_clip(PICTURE_TRACK, start));
        if (json_array_append_new(groups, group) != 0)
            return NULL;
    }
    return json_incref(groups);
}

/* MLT hands what follows the question mark to FFmpeg's reader of numbered images. For g_free(). */
static char *sequence_resource(const shotseg_video *video, const char *path, shotseg_error *error) {
    Sequence sequence;
    if (!ss_sequence_find(&sequence, path, error)) {
        ss_name_file(error, video->path);
        return NULL;
    }
    GString *resource = g_string_new(sequence.pattern);
    free(sequence.pattern);
    g_string_replace(resource, "/./", "/", 0);
    g_string_replace(resource, "?", "\\?", 0);
    g_string_prepend(resource, "image2:");
    g_string_append_printf(resource, "?start_number=%ld&framerate=%d/%d", sequence.first, video->frame_rate.num,
                           video->frame_rate.den);
    return g_string_free(resource, FALSE);
}

/* A video that --frame-rate has retimed is played at another speed. */
static json_t *warped_source(const shotseg_video *video, const char *path, const ExportSettings *settings) {
    char speed[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(speed, sizeof speed, "%.12g",
                    ss_ratio_value(video->frame_rate) / ss_ratio_value(video->file_frame_rate));
    ss_remark(settings,
              "the MLT timeline plays the video at %s times its speed, which is exact only if its rate is steady",
              speed);
    return json_pack("{ss so ss ss}", "service", "timewarp", "resource", json_sprintf("%s:%s", speed, path), "speed",
                     speed, "path", path);
}

/* The service and the resource by which MLT plays the video. */
static json_t *source_values(const EditMedia *media, const ExportSettings *settings, shotseg_error *error) {
    const shotseg_video *video = media->video;
    g_autofree char *path = g_canonicalize_filename(media->url ? video->path : "/video", NULL);
    g_autofree char *printable = ss_printable(path);
    if (strcmp(path, printable) != 0) {
        ss_set_error(error, SHOTSEG_ERROR_OUTPUT, "%s: MLT cannot hold a path that is not plain UTF-8 text", path);
        return NULL;
    }
    g_autofree char *resource = video->sequence && media->url ? sequence_resource(video, path, error) : g_strdup(path);
    if (!resource)
        return NULL;
    json_t *values = ss_is_retimed(video) ? warped_source(video, path, settings)
                                          : json_pack("{ss ss}", "service", "avformat", "resource", resource);
    if (!values)
        ss_out_of_memory(error);
    return values;
}

/* MLT plays a file's first picture and sound unless it is given others, by their place among all streams. */
static json_t *stream_values(const shotseg_video *video, const ExportSettings *settings) {
    if (video->audio_tracks > 1)
        ss_remark(settings, "the MLT timeline plays the first of %d audio tracks", video->audio_tracks);
    if (video->stream > 0 && !video->video_tracks)
        ss_remark(settings,
                  "the MLT timeline plays the first video stream; name the video too, so that stream %d is found",
                  video->stream);
    if (video->video_tracks < 2)
        return json_object();
    return json_pack("{s{si si}}", "streams", "video_index", video->stream_index, "audio_index", video->audio_index);
}

/* Kdenlive keeps the first number for itself. */
static bool add_source_values(json_t *videos, const EditList *list, const ExportSettings *settings,
                              shotseg_error *error) {
    for (size_t i = 0; i < list->media_count; i++) {
        json_t *source = source_values(&list->media[i], settings, error);
        if (!source)
            return false;
        source = ss_merged(source, stream_values(list->media[i].video, settings));
        source = ss_merged(source, json_pack("{sI}", "bin_id", (json_int_t)i + 2));
        if (json_object_update_new(json_array_get(videos, i), source) != 0)
            return ss_out_of_memory(error);
    }
    return true;
}

static bool write_mlt(FILE *stream, const EditList *list, const ExportSettings *settings, shotseg_error *error) {
    json_t *values = ss_edit_values(list);
    if (!add_source_values(json_object_get(values, "videos"), list, settings, error)) {
        json_decref(values);
        return false;
    }
    json_t *guides = as_text(kdenlive_guides(json_object_get(values, "edits")));
    values = ss_merged(values, json_pack("{so so}", "guides", guides, "groups", as_text(kdenlive_groups(list))));
    return ss_fill_template(stream, mlt_template, values, error);
}

const TimelineFormat MLT_TIMELINE = {write_mlt, .cuts_only = true, .one_rate = true};

bool ss_write_mlt(FILE *stream, const shotseg_result *result, const ExportSettings *settings, shotseg_error *error) {
    return ss_write_edits(&MLT_TIMELINE, stream, result, settings, error);
}
