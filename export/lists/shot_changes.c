/* The lists that subtitle editors, Av1an and LosslessCut read. */
#include "base/error.h"
#include "base/text.h"
#include "export/lists/format.h"
#include "export/lists/tags.h"
#include "export/lists/timecode.h"
#include "result/json.h"
#include "result/shots.h"

#include <glib.h>
#include <inttypes.h>

/* Each place, in order, at which a shot that is not omitted starts or ends, but for the end of the last. */
static GArray *shot_edges(const shotseg_result *result) {
    GArray *edges = g_array_new(FALSE, FALSE, sizeof(shotseg_position));
    const shotseg_shot *before = NULL;
    FOR_EACH_SHOT(i, result) {
        const shotseg_shot *shot = &result->shots.items[i];
        if (before && before->end.frame < shot->start.frame)
            g_array_append_val(edges, before->end);
        g_array_append_val(edges, shot->start);
        before = shot;
    }
    if (before && before->end.frame < ss_result_span(result).end.frame)
        g_array_append_val(edges, before->end);
    return edges;
}

static void write_seconds(FILE *stream, int64_t milliseconds) {
    fprintf(stream, "%" PRId64 ".%03d", milliseconds / 1000, (int)(milliseconds % 1000));
}

/* Subtitle Edit's: the seconds of each change of shot. The start of the video or of a range is no change. */
bool ss_write_shotchanges(FILE *stream, const shotseg_result *result, const ExportSettings *settings,
                          shotseg_error *error) {
    (void)settings;
    (void)error;
    g_autoptr(GArray) edges = shot_edges(result);
    for (guint i = 0; i < edges->len; i++) {
        const shotseg_position edge = g_array_index(edges, shotseg_position, i);
        if (edge.frame == ss_result_span(result).start.frame)
            continue;
        write_seconds(stream, ss_first_millisecond(&result->video, edge));
        fputc('\n', stream);
    }
    return true;
}

/* Aegisub reads past the rate, and writes 0 there itself. */
bool ss_write_aegisub(FILE *stream, const shotseg_result *result, const ExportSettings *settings,
                      shotseg_error *error) {
    (void)settings;
    (void)error;
    fputs("# keyframe format v1\nfps 0\n", stream);
    g_autoptr(GArray) edges = shot_edges(result);
    for (guint i = 0; i < edges->len; i++)
        fprintf(stream, "%" PRId64 "\n", g_array_index(edges, shotseg_position, i).frame);
    return true;
}

static int add_scene(json_t *scenes, int64_t start, int64_t end) {
    return json_array_append_new(scenes, json_pack("{sI sI sn}", "start_frame", (json_int_t)start, "end_frame",
                                                   (json_int_t)end, "zone_overrides"));
}

/* Av1an encodes only the frames of these scenes but all of the sound, so they must cover the whole video. */
bool ss_write_av1an(FILE *stream, const shotseg_result *result, const ExportSettings *settings, shotseg_error *error) {
    const int64_t frames = result->video.frames;
    if (ss_stops_early(result))
        ss_remark(settings, "the result may end before the video does, and Av1an will stop at frame %" PRId64, frames);
    g_autoptr(GArray) edges = shot_edges(result);
    json_auto_t *scenes = json_array();
    int64_t start = 0;
    for (guint i = 0; i <= edges->len; i++) {
        const int64_t end = i < edges->len ? g_array_index(edges, shotseg_position, i).frame : frames;
        if (end > start && add_scene(scenes, start, end) != 0)
            return ss_out_of_memory(error);
        start = end;
    }
    json_t *list = json_pack("{sI sO sO}", "frames", (json_int_t)frames, "scenes", scenes, "split_scenes", scenes);
    return ss_print_json(stream, list, JSON_INDENT(1), error);
}

/* Start, end and name, without a header. LosslessCut reads three decimals, and takes in a frame that starts before the
 * end, so the end is the last millisecond before the next shot. */
bool ss_write_losslesscut(FILE *stream, const shotseg_result *result, const ExportSettings *settings,
                          shotseg_error *error) {
    (void)settings;
    (void)error;
    FOR_EACH_SHOT(i, result) {
        const shotseg_shot *shot = &result->shots.items[i];
        json_auto_t *text = ss_shot_text(result, i);
        write_seconds(stream, ss_first_millisecond(&result->video, shot->start));
        fputc(',', stream);
        write_seconds(stream, ss_first_millisecond(&result->video, shot->end) - 1);
        fputc(',', stream);
        ss_write_csv_cell(stream, ss_text_of(text, "name"));
        fputc('\n', stream);
    }
    return true;
}
