/* Final Cut Pro XML 1.9. */
#include "base/text.h"
#include "export/lists/edit_list.h"

#include <glib.h>
#include <inttypes.h>
#include <libavutil/mathematics.h>

typedef struct {
    char text[48];
} Seconds;

enum { CROSS_DISSOLVE, FADE_TO_COLOUR };

static const struct {
    const char *id, *name, *uid;
} EFFECTS[] = {{"r3", "Cross Dissolve", "FxPlug:4731E73A-8DAC-4113-9A30-AE85B1761265"},
               {"r4", "Fade To Color", "FxPlug:F779C565-486D-4633-8035-0374B4DB8F5C"}};

/* A count of frames as a fraction of seconds, such as "1001/24000s". */
static Seconds seconds(const EditList *list, int64_t count) {
    const shotseg_ratio rate = list->clock.rate;
    const int64_t numerator = (int64_t)((uint64_t)count * (uint64_t)rate.den), common = av_gcd(numerator, rate.num);
    Seconds time;
    if (common == rate.num)
        snprintf(time.text, sizeof time.text, "%" PRId64 "s", numerator / common);
    else
        snprintf(time.text, sizeof time.text, "%" PRId64 "/%" PRId64 "s", numerator / common, rate.num / common);
    return time;
}

static const char *timecode_format(const EditList *list) {
    return list->clock.dropped ? "DF" : "NDF";
}

static void write_format(FILE *stream, const EditList *list) {
    const shotseg_video *video = list->video;
    const bool sideways = video->rotation % 180;
    const shotseg_ratio aspect = video->pixel_aspect;
    fprintf(stream, "    <format id=\"r1\" frameDuration=\"%s\"", seconds(list, 1).text);
    if (video->width)
        fprintf(stream, " width=\"%d\" height=\"%d\"", sideways ? video->height : video->width,
                sideways ? video->width : video->height);
    if (aspect.num != aspect.den)
        fprintf(stream, " paspH=\"%d\" paspV=\"%d\"", sideways ? aspect.den : aspect.num,
                sideways ? aspect.num : aspect.den);
    fputs("/>\n", stream);
}

static void write_resources(FILE *stream, const EditList *list, const char *title) {
    fputs("  <resources>\n", stream);
    write_format(stream, list);
    fprintf(stream, "    <asset id=\"r2\" name=\"%s\" start=\"%s\" duration=\"%s\" hasVideo=\"1\" format=\"r1\"", title,
            seconds(list, list->clock.origin).text, seconds(list, list->media_end - list->clock.origin).text);
    if (list->video->audio_tracks)
        fprintf(stream, " hasAudio=\"1\" audioSources=\"%d\"", list->video->audio_tracks);
    if (list->video->audio_channels)
        fprintf(stream, " audioChannels=\"%d\"", list->video->audio_channels);
    fprintf(stream, ">\n      <media-rep kind=\"original-media\" src=\"%s\"/>\n    </asset>\n",
            list->url ? list->url : "file:///video");
    for (size_t i = 0; i < SS_COUNT(EFFECTS); i++)
        fprintf(stream, "    <effect id=\"%s\" name=\"%s\" uid=\"%s\"/>\n", EFFECTS[i].id, EFFECTS[i].name,
                EFFECTS[i].uid);
    fputs("  </resources>\n", stream);
}

static void write_transition(FILE *stream, const EditList *list, const Edit *edit) {
    const size_t effect = ss_passes_through_black(edit) ? FADE_TO_COLOUR : CROSS_DISSOLVE;
    fprintf(stream,
            "            <transition name=\"%s\" offset=\"%s\" duration=\"%s\">\n"
            "              <filter-video ref=\"%s\" name=\"%s\"/>\n"
            "            </transition>\n",
            EFFECTS[effect].name, seconds(list, edit->start - edit->lead).text,
            seconds(list, edit->lead + edit->tail).text, EFFECTS[effect].id, EFFECTS[effect].name);
}

static void write_clip(FILE *stream, const EditList *list, const Edit *edit) {
    const Seconds start = seconds(list, edit->start);
    g_autofree char *name = ss_markup(ss_text_of(edit->text, "name"));
    g_autofree char *note = ss_markup(ss_text_of(edit->text, "comment"));
    const bool has_children = *note || *edit->marker.name;
    fprintf(stream,
            "            <asset-clip name=\"%s\" ref=\"r2\" offset=\"%s\" start=\"%s\" duration=\"%s\" "
            "tcFormat=\"%s\"%s>\n",
            name, start.text, start.text, seconds(list, edit->end - edit->start).text, timecode_format(list),
            has_children ? "" : "/");
    if (*note)
        fprintf(stream, "              <note>%s</note>\n", note);
    if (*edit->marker.name)
        fprintf(stream, "              <marker start=\"%s\" duration=\"%s\" value=\"%s\"/>\n", start.text,
                seconds(list, 1).text, edit->marker.name);
    if (has_children)
        fputs("            </asset-clip>\n", stream);
}

static void write_spine(FILE *stream, const EditList *list) {
    for (size_t i = 0; i < list->edits.count; i++) {
        const Edit *edit = &list->edits.items[i];
        if (i && edit->start > edit[-1].end)
            fprintf(stream, "            <gap name=\"Gap\" offset=\"%s\" start=\"0s\" duration=\"%s\"/>\n",
                    seconds(list, edit[-1].end).text, seconds(list, edit->start - edit[-1].end).text);
        if (edit->opening != SHOTSEG_CUT)
            write_transition(stream, list, edit);
        write_clip(stream, list, edit);
    }
}

static bool write_fcpxml(FILE *stream, const EditList *list, const ExportSettings *settings, shotseg_error *error) {
    (void)error;
    ss_remark_on_playback(list, settings);
    g_autofree char *title = ss_markup(list->title);
    const int64_t start = list->edits.items[0].start, end = list->edits.items[list->edits.count - 1].end;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!DOCTYPE fcpxml>\n<fcpxml version=\"1.9\">\n", stream);
    write_resources(stream, list, title);
    fprintf(stream,
            "  <library>\n    <event name=\"%s\">\n      <project name=\"%s\">\n"
            "        <sequence format=\"r1\" duration=\"%s\" tcStart=\"%s\" tcFormat=\"%s\">\n          <spine>\n",
            title, title, seconds(list, end - start).text, seconds(list, start).text, timecode_format(list));
    write_spine(stream, list);
    fputs("          </spine>\n        </sequence>\n      </project>\n    </event>\n  </library>\n</fcpxml>\n", stream);
    return true;
}

bool ss_write_fcpxml(FILE *stream, const shotseg_result *result, const ExportSettings *settings, shotseg_error *error) {
    return ss_write_edits(write_fcpxml, stream, result, settings, error);
}
