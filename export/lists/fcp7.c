/* Final Cut Pro 7's XML (xmeml), which Premiere and Resolve read. */
#include "base/embed.h"
#include "base/template.h"
#include "export/lists/edit_list.h"
#include "result/shots.h"

#include <glib.h>
#include <math.h>

SS_EMBED(fcp7_template, "export/lists/fcp7.xml");

/* A transition starts at its cut, ends there or has it in the middle, so an uneven one is shortened. */
static Edit evened(Edit edit) {
    if (edit.lead && edit.tail) {
        edit.lead = SS_MIN(edit.lead, edit.tail);
        edit.tail = SS_MIN(edit.tail, edit.lead + 1);
    }
    return edit;
}

static const char *alignment(const Edit *edit) {
    if (!edit->lead)
        return "start";
    return edit->tail ? "center" : "end";
}

/* Where a picture meets a transition, its place in the timeline is -1, and its source covers the whole transition. */
static json_t *picture_values(const EditList *list, size_t index) {
    const Edit edit = evened(list->edits.items[index]);
    const Edit next = index + 1 < list->edits.count ? evened(list->edits.items[index + 1]) : (Edit){0};
    const json_int_t zero = list->record_start, origin = edit.media->clock.origin;
    const json_int_t start = edit.opening == SHOTSEG_CUT ? edit.record_start - zero : -1;
    const json_int_t end = next.opening == SHOTSEG_CUT ? edit.record_end - zero : -1;
    json_t *picture = json_pack("{sI sI sI sI sb}", "start", start, "end", end, "in", edit.start - edit.lead - origin,
                                "out", edit.end + next.tail - origin, "first",
                                index == 0 || list->edits.items[index - 1].media != edit.media);
    if (edit.opening != SHOTSEG_CUT)
        picture =
            ss_merged(picture, json_pack("{s{sI sI ss}}", "blend", "start", edit.record_start - edit.lead - zero, "end",
                                         edit.record_start + edit.tail - zero, "alignment", alignment(&edit)));
    return json_pack("{so}", "picture", picture);
}

/* The two channels of a stereo file form a group, and go to the left and the right. */
static bool is_stereo(const shotseg_video *video) {
    return video->audio_tracks == 1 && ss_audio_channels(video) == 2;
}

static json_t *clock_values(const EditClock *clock, int64_t count) {
    return json_pack("{si ss ss ss sI}", "timebase", clock->labels, "ntsc", clock->rate.den == 1001 ? "TRUE" : "FALSE",
                     "display", clock->dropped ? "DF" : "NDF", "timecode", ss_timecode(clock, count).text, "count",
                     (json_int_t)count);
}

static json_t *media_values(const EditMedia *media) {
    const int channels = ss_audio_channels(media->video);
    json_auto_t *links = json_array();
    for (int channel = 1; channel <= channels; channel++)
        if (json_array_append_new(links, json_pack("{si}", "track", channel)) != 0)
            return NULL;
    json_t *values = json_pack("{sO si sb si}", "links", links, "channels", channels, "stereo", is_stereo(media->video),
                               "rotation", media->video->rotation);
    return ss_merged(values, clock_values(&media->clock, media->clock.origin));
}

/* The format has a track for each channel. Each gets the edits whose video has that channel. */
static json_t *sound_values(const EditList *list, const json_t *edits) {
    json_auto_t *tracks = json_array();
    for (size_t i = 0; i < list->edits.count; i++) {
        for (int channel = 0; channel < ss_audio_channels(list->edits.items[i].media->video); channel++) {
            if ((size_t)channel == json_array_size(tracks))
                json_array_append_new(tracks, json_pack("{si s[]}", "track", channel + 1, "edits"));
            json_t *on_track = json_object_get(json_array_get(tracks, (size_t)channel), "edits");
            if (json_array_append(on_track, json_array_get(edits, i)) != 0)
                return NULL;
        }
    }
    return json_pack("{sO sb}", "sounds", tracks, "stereo",
                     is_stereo(list->main->video) && json_array_size(tracks) == 2);
}

static bool write_fcp7(FILE *stream, const EditList *list, const ExportSettings *settings, shotseg_error *error) {
    ss_remark_on_playback(list, settings);
    json_t *values = ss_merged(ss_edit_values(list), clock_values(&list->clock, list->record_start));
    const json_t *videos = json_object_get(values, "videos"), *edits = json_object_get(values, "edits");
    int failures = 0;
    for (size_t i = 0; i < list->media_count; i++)
        failures |= json_object_update_new(json_array_get(videos, i), media_values(&list->media[i]));
    for (size_t i = 0; i < list->edits.count; i++)
        failures |= json_object_update_new(json_array_get(edits, i), picture_values(list, i));
    values = ss_merged(values, failures ? NULL : sound_values(list, edits));
    return ss_fill_template(stream, fcp7_template, values, error);
}

/* The format knows whole rates and NTSC's, so another is laid on the next whole one. */
static void fit_clock(EditClock *clock, const ExportSettings *settings) {
    (void)settings;
    if (clock->rate.num % clock->rate.den && clock->rate.den != 1001)
        ss_clock_change_rate(clock, (shotseg_ratio){(int)ceil(ss_ratio_value(clock->rate)), 1});
}

const TimelineFormat FCP7_TIMELINE = {write_fcp7, fit_clock};

bool ss_write_fcp7(FILE *stream, const shotseg_result *result, const ExportSettings *settings, shotseg_error *error) {
    return ss_write_edits(&FCP7_TIMELINE, stream, result, settings, error);
}
