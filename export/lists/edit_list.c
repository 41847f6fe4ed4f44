#include "export/lists/edit_list.h"

#include "base/error.h"
#include "base/template.h"
#include "base/text.h"
#include "decode/source/archive.h"
#include "result/shots.h"

#include <glib.h>
#include <inttypes.h>
#include <libavutil/rational.h>
#include <math.h>

/* An effect is cut short where it would run into the one before, or past the end of its shot. */
static void open_with(Edit *edit, const Edit *before, const shotseg_transition *transition, const EditClock *clock) {
    edit->lead =
        SS_CLAMP(edit->start - ss_clock_count(clock, transition->start), 0, before->end - before->start - before->tail);
    edit->tail = SS_CLAMP(ss_clock_count(clock, transition->end) - edit->start, 0, edit->end - edit->start);
    edit->opening = edit->lead + edit->tail ? transition->type : SHOTSEG_CUT;
}

static void replace_by_marker(Edit *edit) {
    if (edit->opening == SHOTSEG_CUT)
        return;
    edit->marker.start = edit->start - edit->lead;
    edit->marker.end = edit->start + edit->tail;
    snprintf(edit->marker.name, sizeof edit->marker.name, "%s, %" PRId64 " frames",
             shotseg_transition_name(edit->opening), edit->lead + edit->tail);
    edit->opening = SHOTSEG_CUT;
    edit->lead = edit->tail = 0;
}

static bool add_edit(EditList *list, const shotseg_result *result, size_t shot, const ExportSettings *settings) {
    const shotseg_shot *own = &result->shots.items[shot];
    Edit edit = {shot + 1, ss_clock_count(&list->clock, own->start), ss_clock_count(&list->clock, own->end)};
    list->media_end = SS_MAX(list->media_end, edit.end);
    if (ss_shot_omitted(result, shot))
        return true;
    if (edit.end <= edit.start) {
        ss_remark(settings, "shot %zu is shorter than a frame of the timeline and is left out", edit.number);
        return true;
    }
    const Edit *before = list->edits.count ? &list->edits.items[list->edits.count - 1] : NULL;
    if (before && before->end == edit.start && ss_shot_opening(result, shot))
        open_with(&edit, before, ss_shot_opening(result, shot), &list->clock);
    if (settings->cuts_only)
        replace_by_marker(&edit);
    edit.text = ss_shot_text(result, shot);
    if (!edit.text)
        return false;
    if (SS_APPEND(list->edits, edit))
        return true;
    json_decref(edit.text);
    return false;
}

static bool add_edits(EditList *list, const shotseg_result *result, const ExportSettings *settings,
                      shotseg_error *error) {
    for (size_t i = 0; i < result->shots.count; i++)
        if (!add_edit(list, result, i, settings))
            return ss_out_of_memory(error);
    if (!list->edits.count)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: there is no shot to list", list->file_name);
    return true;
}

static void name_media(EditList *list, const ExportSettings *settings) {
    const char *path = list->video->path;
    const bool named = path && strcmp(path, "-") != 0;
    g_autofree char *stem = ss_stem(path), *name = g_path_get_basename(named ? path : stem);
    list->title = ss_printable(stem);
    list->file_name = ss_printable(name);
    list->reel = ss_printable(settings->reel ? settings->reel : list->video->reel);
    list->url = named ? ss_file_url(path) : NULL;
    if (!named)
        ss_remark(settings, "the cut list names no video; `shotseg export VIDEO --shots FILE` links it to one");
    else if (ss_archive_of(path, NULL))
        ss_remark(settings, "editors cannot open a video inside an archive; unpack it, and link the timeline to it");
    if (list->video->parts)
        ss_remark(settings, "the timeline links only to the first of the video's files; join them for an editor");
}

void ss_remark_on_playback(const EditList *list, const ExportSettings *settings) {
    const shotseg_video *video = list->video;
    const double rate = ss_ratio_value(video->frame_rate);
    if (video->sequence)
        ss_remark(settings, "import the images into the editor at %.5g frames a second, and link the timeline to them",
                  rate);
    if (ss_is_retimed(video))
        ss_remark(settings, "the timeline fits only if the editor is told to play the video at %.5g frames a second",
                  rate);
    if (video->stream > 0)
        ss_remark(settings, "the shots are those of video stream %d, but an editor will play stream 0", video->stream);
}

bool ss_write_edits(EditWriter write, FILE *stream, const shotseg_result *result, const ExportSettings *settings,
                    shotseg_error *error) {
    EditClock clock;
    if (!ss_edit_clock(&clock, &result->video, settings->timecode, error))
        return false;
    return ss_write_edits_by(&clock, write, stream, result, settings, error);
}

static void free_list(EditList *list) {
    for (size_t i = 0; i < list->edits.count; i++)
        json_decref(list->edits.items[i].text);
    free(list->edits.items);
    g_free(list->reel);
    g_free(list->title);
    g_free(list->file_name);
    g_free(list->url);
}

bool ss_write_edits_by(const EditClock *clock, EditWriter write, FILE *stream, const shotseg_result *result,
                       const ExportSettings *settings, shotseg_error *error) {
    EditList list = {*clock, &result->video};
    list.media_end = clock->origin + llround(result->video.duration * ss_ratio_value(clock->rate));
    name_media(&list, settings);
    bool written = add_edits(&list, result, settings, error);
    if (written)
        written = write(stream, &list, settings, error);
    free_list(&list);
    return written;
}

/* As a player turns it. A list without a video gets HD. */
static json_t *picture_values(const shotseg_video *video) {
    int width = 1920, height = 1080;
    const bool sideways = video->rotation % 180;
    if (video->width && video->height) {
        width = sideways ? video->height : video->width;
        height = sideways ? video->width : video->height;
    }
    const AVRational stored = {video->pixel_aspect.num, video->pixel_aspect.den};
    const AVRational aspect = sideways ? av_inv_q(stored) : stored;
    const AVRational shape = av_mul_q(aspect, (AVRational){width, height});
    const int matrix = width >= 1280 || height > 576 ? 709 : 601;
    return json_pack("{si si sI si si si si si}", "width", width, "height", height, "shown_width",
                     (json_int_t)llround(width * av_q2d(aspect)), "aspect_num", aspect.num, "aspect_den", aspect.den,
                     "shape_num", shape.num, "shape_den", shape.den, "matrix", matrix);
}

/* `markers` counts those so far. */
static json_t *edit_values(const EditList *list, const Edit *edit, json_int_t *markers) {
    const json_int_t zero = list->edits.items[0].start, origin = list->clock.origin;
    const json_int_t gap = edit == list->edits.items ? 0 : edit->start - edit[-1].end;
    json_t *values =
        json_pack("{sI sI sI sI sI sI}", "in", edit->start - origin, "out", edit->end - origin, "last",
                  edit->end - origin - 1, "start", edit->start - zero, "end", edit->end - zero, "gap", gap);
    if (*edit->marker.name) {
        const json_int_t start = edit->marker.start - zero, end = edit->marker.end - zero;
        values = ss_merged(values, json_pack("{s{sI ss sI sI sI}}", "marker", "index", *markers, "name",
                                             edit->marker.name, "start", start, "end", end, "last", end - 1));
        ++*markers;
    }
    return ss_merged(values, json_incref(edit->text));
}

json_t *ss_edit_values(const EditList *list) {
    json_auto_t *edits = json_array();
    json_int_t markers = 0;
    for (size_t i = 0; i < list->edits.count; i++)
        if (json_array_append_new(edits, edit_values(list, &list->edits.items[i], &markers)))
            return NULL;
    const json_int_t media = list->media_end - list->clock.origin;
    const json_int_t timeline = list->edits.items[list->edits.count - 1].end - list->edits.items[0].start;
    json_t *values =
        json_pack("{ss ss ss ss sb si si sI sI sI sI sO}", "project", list->title, "file_name", list->file_name, "url",
                  list->url ? list->url : "file:///video", "reel", list->reel, "has_sound", list->video->audio_tracks,
                  "rate_num", list->clock.rate.num, "rate_den", list->clock.rate.den, "media_length", media,
                  "media_last", media - 1, "timeline_length", timeline, "timeline_last", timeline - 1, "edits", edits);
    return ss_merged(values, picture_values(list->video));
}
