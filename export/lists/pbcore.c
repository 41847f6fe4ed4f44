/* PBCore 2.1, the catalogue record of audiovisual archives: the programme, its file, and a part for each shot. */
#include "base/embed.h"
#include "base/error.h"
#include "base/template.h"
#include "base/text.h"
#include "export/lists/format.h"
#include "export/lists/tags.h"
#include "export/lists/timecode.h"
#include "result/shots.h"

#include <glib.h>

SS_EMBED(pbcore_template, "export/lists/pbcore.xml");

/* The first of two texts that is given, on one line; "" if neither is. */
static json_t *either(const char *first, const char *second) {
    g_autofree char *copy = g_strdup(first ? first : second);
    g_autofree char *printable = ss_printable(copy ? g_strdelimit(copy, "\t\r\n", ' ') : NULL);
    return json_string(printable);
}

static json_t *player_time(const shotseg_video *video, shotseg_position position) {
    return json_string(ss_clock_time((double)ss_first_millisecond(video, position) / 1000).text);
}

static json_t *span_values(const shotseg_video *video, shotseg_position start, shotseg_position end) {
    return json_pack("{so so}", "start", player_time(video, start), "end", player_time(video, end));
}

static json_t *shot_values(const shotseg_result *result, const EditClock *clock) {
    json_auto_t *shots = json_array();
    FOR_EACH_SHOT(i, result) {
        const shotseg_shot *shot = &result->shots.items[i];
        json_t *values = ss_merged(ss_shot_text(result, i), span_values(&result->video, shot->start, shot->end));
        values = ss_merged(values, json_pack("{ss ss}", "timecode_in", ss_timecode_at(clock, shot->start).text,
                                             "timecode_out", ss_timecode_at(clock, shot->end).text));
        if (json_array_append_new(shots, values) != 0)
            return NULL;
    }
    return json_incref(shots);
}

static json_t *segment_values(const shotseg_result *result) {
    json_auto_t *segments = json_array();
    for (size_t i = 0; i < result->segments.count; i++) {
        const shotseg_segment *segment = &result->segments.items[i];
        json_t *values = json_pack("{sI ss}", "number", (json_int_t)i + 1, "name", shotseg_segment_name(segment->type));
        values = ss_merged(values, span_values(&result->video, segment->start, segment->end));
        if (json_array_append_new(segments, values) != 0)
            return NULL;
    }
    return json_incref(segments);
}

static json_t *programme_values(const shotseg_video *video, const ExportSettings *settings) {
    g_autofree char *stem = ss_stem(video->path);
    return json_pack("{so so so so}", "programme", either(settings->title, video->title ? video->title : stem), "date",
                     either(settings->date, video->date), "rights", either(settings->rights, video->rights), "reel",
                     either(settings->reel, video->reel));
}

/* A record is sent on, so it names the file without its folder unless the video has a public address. */
static json_t *file_values(const shotseg_result *result, const ExportSettings *settings, const EditClock *clock) {
    const shotseg_video *video = &result->video;
    g_autofree char *name = g_path_get_basename(video->path ? video->path : "video");
    char rate[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(rate, sizeof rate, "%.5g", ss_ratio_value(video->variable_rate ? clock->rate : video->frame_rate));
    const bool length_known = result->complete && !ss_stops_early(result);
    return json_pack("{so so ss* ss ss so ss si si}", "file_name", either(name, NULL), "location",
                     either(settings->url, name), "media_type", ss_media_type(video->path), "timecode",
                     clock->stated ? ss_timecode(clock, clock->origin).text : "", "duration",
                     length_known ? ss_clock_time(video->duration).text : "", "codec", either(video->codec, NULL),
                     "frame_rate", rate, "width", video->width, "height", video->height);
}

bool ss_write_pbcore(FILE *stream, const shotseg_result *result, const ExportSettings *settings, shotseg_error *error) {
    EditClock clock;
    if (!ss_edit_clock(&clock, &result->video, settings->timecode, error))
        return false;
    json_t *shots = shot_values(result, &clock);
    const size_t count = json_array_size(shots);
    json_t *values = json_pack("{so so so}", "shots", shots, "segments", segment_values(result), "summary",
                               json_sprintf("%zu shot%s, listed by shotseg", count, count == 1 ? "" : "s"));
    values = ss_merged(values, programme_values(&result->video, settings));
    values = ss_merged(values, file_values(result, settings, &clock));
    return ss_fill_template(stream, pbcore_template, values, error);
}
