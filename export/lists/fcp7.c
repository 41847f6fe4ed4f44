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
    const json_int_t zero = list->edits.items[0].start, origin = list->clock.origin;
    const json_int_t start = edit.opening == SHOTSEG_CUT ? edit.start - zero : -1;
    const json_int_t end = next.opening == SHOTSEG_CUT ? edit.end - zero : -1;
    json_t *picture = json_pack("{sI sI sI sI sb}", "start", start, "end", end, "in", edit.start - edit.lead - origin,
                                "out", edit.end + next.tail - origin, "first", index == 0);
    if (edit.opening != SHOTSEG_CUT)
        picture = ss_merged(picture, json_pack("{s{sI sI ss}}", "blend", "start", edit.start - edit.lead - zero, "end",
                                               edit.start + edit.tail - zero, "alignment", alignment(&edit)));
    return json_pack("{so}", "picture", picture);
}

/* The format has a track for each channel. The two of a stereo file form a group, and go to the left and the right. */
static json_t *sound_values(const shotseg_video *video) {
    const int channels = ss_audio_channels(video);
    json_auto_t *tracks = json_array();
    for (int channel = 1; channel <= channels; channel++)
        if (json_array_append_new(tracks, json_pack("{si}", "track", channel)) != 0)
            return NULL;
    return json_pack("{sO sO si sb}", "sounds", tracks, "links", tracks, "channels", channels, "stereo",
                     video->audio_tracks == 1 && channels == 2);
}

static json_t *clock_values(const EditList *list) {
    const EditClock *clock = &list->clock;
    const int64_t zero = list->edits.items[0].start;
    return json_pack("{si ss ss ss sI ss sI}", "timebase", clock->labels, "ntsc",
                     clock->rate.den == 1001 ? "TRUE" : "FALSE", "display", clock->dropped ? "DF" : "NDF",
                     "media_timecode", ss_timecode(clock, clock->origin).text, "media_count", (json_int_t)clock->origin,
                     "timeline_timecode", ss_timecode(clock, zero).text, "timeline_count", (json_int_t)zero);
}

static bool write_fcp7(FILE *stream, const EditList *list, const ExportSettings *settings, shotseg_error *error) {
    ss_remark_on_playback(list, settings);
    json_t *values = ss_merged(ss_edit_values(list), clock_values(list));
    values = ss_merged(values, sound_values(list->video));
    values = ss_merged(values, json_pack("{si}", "rotation", list->video->rotation));
    for (size_t i = 0; values && i < list->edits.count; i++) {
        json_t *edit = json_array_get(json_object_get(values, "edits"), i);
        if (json_object_update_new(edit, picture_values(list, i)) != 0)
            g_clear_pointer(&values, json_decref);
    }
    return ss_fill_template(stream, fcp7_template, values, error);
}

/* The format knows whole rates and NTSC's, so another is laid on the next whole one. */
bool ss_write_fcp7(FILE *stream, const shotseg_result *result, const ExportSettings *settings, shotseg_error *error) {
    EditClock clock;
    if (!ss_edit_clock(&clock, &result->video, settings->timecode, error))
        return false;
    if (clock.rate.num % clock.rate.den && clock.rate.den != 1001)
        ss_clock_change_rate(&clock, (shotseg_ratio){(int)ceil(ss_ratio_value(clock.rate)), 1});
    return ss_write_edits_by(&clock, write_fcp7, stream, result, settings, error);
}
