#include "export/lists/edit_list.h"

#include "base/error.h"
#include "base/template.h"
#include "base/text.h"
#include "decode/source/archive.h"
#include "result/shots.h"

#include <glib.h>
#include <inttypes.h>
#include <libavutil/mathematics.h>
#include <libavutil/rational.h>
#include <math.h>

/* Lets a time that is a whole number of frames be that number. */
static const double ROUNDING_FRAMES = 1e-3;

typedef struct {
    EditList list;
    const TimelineFormat *format;
    const ExportSettings *settings;
    bool is_reel, without_gaps, cuts_only;
} EditPlan;

const TimelineFormat *ss_timeline_format(const Format *format) {
    static const struct {
        const char *name;
        const TimelineFormat *timeline;
    } TIMELINES[] = {{"edl", &EDL_TIMELINE},
                     {"otio", &OTIO_TIMELINE},
                     {"mlt", &MLT_TIMELINE},
                     {"fcp7", &FCP7_TIMELINE},
                     {"fcpxml", &FCPXML_TIMELINE}};
    for (size_t i = 0; i < SS_COUNT(TIMELINES); i++)
        if (format == ss_format_named(TIMELINES[i].name))
            return TIMELINES[i].timeline;
    return NULL;
}

/* An effect is cut short where it would run into the one before, or past the end of its shot. */
static void open_with(Edit *edit, const Edit *before, const shotseg_transition *transition) {
    const EditClock *clock = &edit->media->clock;
    edit->lead =
        SS_CLAMP(edit->start - ss_clock_count(clock, transition->start), 0, before->end - before->start - before->tail);
    edit->tail = SS_CLAMP(ss_clock_count(clock, transition->end) - edit->start, 0, edit->end - edit->start);
    edit->opening = edit->lead + edit->tail && transition->type != SHOTSEG_CUT ? transition->type : SHOTSEG_CUT;
    if (edit->opening == SHOTSEG_CUT)
        edit->lead = edit->tail = 0;
}

/* How many of the timeline's frames fit into that many of a video's. */
static int64_t record_frames(const EditList *list, const EditMedia *media, int64_t frames) {
    const shotseg_ratio own = media->clock.rate, wanted = list->clock.rate;
    return av_rescale_q_rnd(frames, (AVRational){own.den, own.num}, (AVRational){wanted.den, wanted.num},
                            AV_ROUND_DOWN);
}

static void replace_by_marker(const EditList *list, Edit *edit) {
    if (edit->opening == SHOTSEG_CUT)
        return;
    edit->marker.start = edit->record_start - record_frames(list, edit->media, edit->lead);
    edit->marker.end = edit->record_start + record_frames(list, edit->media, edit->tail);
    snprintf(edit->marker.name, sizeof edit->marker.name, "%s, %" PRId64 " frames",
             shotseg_transition_name(edit->opening), edit->lead + edit->tail);
    edit->opening = SHOTSEG_CUT;
    edit->lead = edit->tail = 0;
}

/* A video that is played at another rate shows its nearest frame. These counts keep that inside the shot. */
static void count_inwards(Edit *edit, const shotseg_shot *shot, double own_rate) {
    const EditClock *clock = &edit->media->clock;
    const double rate = ss_ratio_value(clock->rate);
    edit->start = clock->origin + (int64_t)ceil(shot->start.time * rate - ROUNDING_FRAMES);
    edit->end = clock->origin + (int64_t)ceil((shot->end.time - 0.55 / own_rate) * rate);
}

static bool place_edit(EditPlan *plan, Edit *edit, const shotseg_result *result, size_t shot) {
    EditList *list = &plan->list;
    const int64_t length = record_frames(list, edit->media, edit->end - edit->start);
    if (length <= 0) {
        ss_remark(plan->settings, "%s%sshot %zu is shorter than a frame of the timeline and is left out",
                  plan->is_reel ? edit->media->file_name : "", plan->is_reel ? ": " : "", edit->number);
        return true;
    }
    const Edit *before = list->edits.count ? &list->edits.items[list->edits.count - 1] : NULL;
    edit->record_start = edit->start;
    if (plan->without_gaps) /* from one o'clock, as is the custom */
        edit->record_start = before ? before->record_end : ss_clock_day(&list->clock) / 24;
    edit->record_end = edit->record_start + length;
    if (before && before->media == edit->media && before->end == edit->start && ss_shot_opening(result, shot))
        open_with(edit, before, ss_shot_opening(result, shot));
    if (plan->cuts_only)
        replace_by_marker(list, edit);
    edit->text = ss_shot_text(result, shot);
    if (!edit->text)
        return false;
    if (plan->is_reel)
        json_object_set_new(edit->text, "name",
                            json_sprintf("%s: %s", edit->media->title, ss_text_of(edit->text, "name")));
    if (SS_APPEND(list->edits, *edit))
        return true;
    json_decref(edit->text);
    return false;
}

/* False if memory ran out. */
static bool add_edits(EditPlan *plan, EditMedia *media, const shotseg_result *result) {
    const shotseg_ratio rate = plan->list.clock.rate;
    const double own_rate = ss_ratio_value(media->clock.rate);
    const bool resampled = plan->format->one_rate && own_rate != ss_ratio_value(rate);
    if (resampled)
        ss_clock_change_rate(&media->clock, rate);
    media->end = media->clock.origin + llround(result->video.duration * ss_ratio_value(media->clock.rate));
    for (size_t i = 0; i < result->shots.count; i++) {
        const shotseg_shot *shot = &result->shots.items[i];
        Edit edit = {i + 1, media, ss_clock_count(&media->clock, shot->start),
                     ss_clock_count(&media->clock, shot->end)};
        if (resampled)
            count_inwards(&edit, shot, own_rate);
        media->end = SS_MAX(media->end, edit.end);
        if (!shot->omitted && !place_edit(plan, &edit, result, i))
            return false;
    }
    return true;
}

static void name_media(EditMedia *media, const ExportSettings *settings) {
    const char *path = media->video->path;
    const bool named = path && strcmp(path, "-") != 0;
    g_autofree char *stem = ss_stem(path), *name = g_path_get_basename(named ? path : stem);
    media->title = ss_printable(stem);
    media->file_name = ss_printable(name);
    media->reel = ss_printable(settings->reel ? settings->reel : media->video->reel);
    media->url = named ? ss_file_url(path) : NULL;
    if (!named)
        ss_remark(settings, "the cut list names no video; `shotseg export VIDEO --shots FILE` links it to one");
    else if (ss_archive_of(path, NULL))
        ss_remark(settings, "editors cannot open a video inside an archive; unpack it, and link the timeline to it");
    if (media->video->parts)
        ss_remark(settings, "the timeline links only to the first of the video's files; join them for an editor");
}

static void remark_on_video(const shotseg_video *video, const ExportSettings *settings) {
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

void ss_remark_on_playback(const EditList *list, const ExportSettings *settings) {
    for (size_t i = 0; i < list->media_count; i++)
        remark_on_video(list->media[i].video, settings);
}

static bool add_media(EditPlan *plan, const shotseg_result *const *results, shotseg_error *error) {
    EditList *list = &plan->list;
    double most = 0;
    list->main = list->media;
    for (size_t i = 0; i < list->media_count; i++) {
        EditMedia *media = &list->media[i];
        media->video = &results[i]->video;
        if (!ss_edit_clock(&media->clock, media->video, plan->settings->timecode, error))
            return false;
        if (plan->format->fit_clock)
            plan->format->fit_clock(&media->clock, plan->settings);
        name_media(media, plan->settings);
        double seconds = 0;
        FOR_EACH_SHOT(shot, results[i])
            seconds += results[i]->shots.items[shot].end.time - results[i]->shots.items[shot].start.time;
        if (seconds > most) {
            most = seconds;
            list->main = media;
        }
    }
    list->clock = list->main->clock;
    list->title = ss_printable(plan->is_reel ? plan->settings->title : list->main->title);
    return true;
}

static bool fill_list(EditPlan *plan, const shotseg_result *const *results, shotseg_error *error) {
    EditList *list = &plan->list;
    if (!add_media(plan, results, error))
        return false;
    for (size_t i = 0; i < list->media_count; i++)
        if (!add_edits(plan, &list->media[i], results[i]))
            return ss_out_of_memory(error);
    if (!list->edits.count)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: there is no shot to list", list->main->file_name);
    list->record_start = list->edits.items[0].record_start;
    list->record_end = list->edits.items[list->edits.count - 1].record_end;
    return true;
}

static void free_list(EditList *list) {
    for (size_t i = 0; i < list->edits.count; i++)
        json_decref(list->edits.items[i].text);
    free(list->edits.items);
    for (EditMedia *media = list->media; media < list->media + list->media_count; media++) {
        g_free(media->reel);
        g_free(media->title);
        g_free(media->file_name);
        g_free(media->url);
    }
    g_free(list->media);
    g_free(list->title);
}

static bool write_plan(EditPlan *plan, FILE *stream, const shotseg_result *const *results, size_t count,
                       shotseg_error *error) {
    plan->list = (EditList){.media = g_new0(EditMedia, count), count};
    bool written = fill_list(plan, results, error);
    if (written)
        written = plan->format->write(stream, &plan->list, plan->settings, error);
    free_list(&plan->list);
    return written;
}

bool ss_write_edits(const TimelineFormat *format, FILE *stream, const shotseg_result *result,
                    const ExportSettings *settings, shotseg_error *error) {
    EditPlan plan = {.format = format,
                     settings,
                     .without_gaps = settings->selection.shots,
                     .cuts_only = settings->cuts_only || format->cuts_only};
    return write_plan(&plan, stream, &result, 1, error);
}

bool ss_write_reel(const TimelineFormat *format, FILE *stream, const shotseg_result *const *results, size_t count,
                   const ExportSettings *settings, shotseg_error *error) {
    EditPlan plan = {.format = format, settings, .is_reel = true, .without_gaps = true, .cuts_only = true};
    return write_plan(&plan, stream, results, count, error);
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

static json_t *media_values(const EditList *list, const EditMedia *media) {
    const json_int_t length = media->end - media->clock.origin;
    return json_pack("{sI ss ss ss sb sI sI}", "media_id", (json_int_t)(media - list->media) + 1, "file_name",
                     media->file_name, "url", media->url ? media->url : "file:///video", "reel", media->reel,
                     "has_sound", media->video->audio_tracks, "media_length", length, "media_last", length - 1);
}

/* `markers` counts those so far. */
static json_t *edit_values(const EditList *list, const Edit *edit, json_t *videos, json_int_t *markers) {
    const json_int_t zero = list->record_start, origin = edit->media->clock.origin;
    const json_int_t gap = edit == list->edits.items ? 0 : edit->record_start - edit[-1].record_end;
    json_t *values =
        json_pack("{sI sO sI sI sI sI sI sI sI}", "id", (json_int_t)(edit - list->edits.items) + 1, "media",
                  json_array_get(videos, (size_t)(edit->media - list->media)), "in", edit->start - origin, "out",
                  edit->end - origin, "last", edit->end - origin - 1, "start", edit->record_start - zero, "end",
                  edit->record_end - zero, "length", (json_int_t)(edit->record_end - edit->record_start), "gap", gap);
    if (*edit->marker.name) {
        const json_int_t start = edit->marker.start - zero, end = edit->marker.end - zero;
        values = ss_merged(values, json_pack("{s{sI ss sI sI sI}}", "marker", "index", *markers, "name",
                                             edit->marker.name, "start", start, "end", end, "last", end - 1));
        ++*markers;
    }
    return ss_merged(values, json_incref(edit->text));
}

json_t *ss_edit_values(const EditList *list) {
    json_auto_t *videos = json_array(), *edits = json_array();
    bool has_sound = false;
    for (size_t i = 0; i < list->media_count; i++) {
        has_sound |= list->media[i].video->audio_tracks > 0;
        if (json_array_append_new(videos, media_values(list, &list->media[i])))
            return NULL;
    }
    json_int_t markers = 0;
    for (size_t i = 0; i < list->edits.count; i++)
        if (json_array_append_new(edits, edit_values(list, &list->edits.items[i], videos, &markers)))
            return NULL;
    const json_int_t length = list->record_end - list->record_start;
    json_t *values = json_pack("{ss sb si si sI sI sO sO}", "project", list->title, "any_sound", has_sound, "rate_num",
                               list->clock.rate.num, "rate_den", list->clock.rate.den, "timeline_length", length,
                               "timeline_last", length - 1, "videos", videos, "edits", edits);
    return ss_merged(values, picture_values(list->main->video));
}
