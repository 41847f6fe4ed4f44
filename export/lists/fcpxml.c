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
} EFFECTS[] = {{"r2", "Cross Dissolve", "FxPlug:4731E73A-8DAC-4113-9A30-AE85B1761265"},
               {"r3", "Fade To Color", "FxPlug:F779C565-486D-4633-8035-0374B4DB8F5C"}};

/* A count of frames as a fraction of seconds, such as "1001/24000s". */
static Seconds seconds(const EditClock *clock, int64_t count) {
    const shotseg_ratio rate = clock->rate;
    const int64_t numerator = (int64_t)((uint64_t)count * (uint64_t)rate.den), common = av_gcd(numerator, rate.num);
    Seconds time;
    if (common == rate.num)
        snprintf(time.text, sizeof time.text, "%" PRId64 "s", numerator / common);
    else
        snprintf(time.text, sizeof time.text, "%" PRId64 "/%" PRId64 "s", numerator / common, rate.num / common);
    return time;
}

static const char *timecode_format(const EditClock *clock) {
    return clock->dropped ? "DF" : "NDF";
}

/* Resources are numbered: the timeline's format, the effects, and then an asset and a format for each video. */
static size_t asset_id(const EditList *list, const EditMedia *media) {
    return 2 + SS_COUNT(EFFECTS) + 2 * (size_t)(media - list->media);
}

static size_t format_id(const EditList *list, const EditMedia *media) {
    return media == list->main ? 1 : asset_id(list, media) + 1;
}

static void write_format(FILE *stream, const EditList *list, const EditMedia *media) {
    const shotseg_video *video = media->video;
    const bool sideways = video->rotation % 180;
    const shotseg_ratio aspect = video->pixel_aspect;
    fprintf(stream, "    <format id=\"r%zu\" frameDuration=\"%s\"", format_id(list, media),
            seconds(&media->clock, 1).text);
    if (video->width)
        fprintf(stream, " width=\"%d\" height=\"%d\"", sideways ? video->height : video->width,
                sideways ? video->width : video->height);
    if (aspect.num != aspect.den)
        fprintf(stream, " paspH=\"%d\" paspV=\"%d\"", sideways ? aspect.den : aspect.num,
                sideways ? aspect.num : aspect.den);
    fputs("/>\n", stream);
}

static void write_asset(FILE *stream, const EditList *list, const EditMedia *media) {
    const EditClock *clock = &media->clock;
    g_autofree char *title = ss_markup(media->title);
    fprintf(stream, "    <asset id=\"r%zu\" name=\"%s\" start=\"%s\" duration=\"%s\" hasVideo=\"1\" format=\"r%zu\"",
            asset_id(list, media), title, seconds(clock, clock->origin).text,
            seconds(clock, media->end - clock->origin).text, format_id(list, media));
    if (media->video->audio_tracks)
        fprintf(stream, " hasAudio=\"1\" audioSources=\"%d\"", media->video->audio_tracks);
    if (media->video->audio_channels)
        fprintf(stream, " audioChannels=\"%d\"", media->video->audio_channels);
    fprintf(stream, ">\n      <media-rep kind=\"original-media\" src=\"%s\"/>\n    </asset>\n",
            media->url ? media->url : "file:///video");
}

static void write_resources(FILE *stream, const EditList *list) {
    fputs("  <resources>\n", stream);
    for (size_t i = 0; i < list->media_count; i++) {
        write_format(stream, list, &list->media[i]);
        write_asset(stream, list, &list->media[i]);
    }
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
            EFFECTS[effect].name, seconds(&list->clock, edit->record_start - edit->lead).text,
            seconds(&list->clock, edit->lead + edit->tail).text, EFFECTS[effect].id, EFFECTS[effect].name);
}

static void write_clip(FILE *stream, const EditList *list, const Edit *edit) {
    const EditClock *own = &edit->media->clock;
    const Seconds start = seconds(own, edit->start);
    g_autofree char *name = ss_markup(ss_text_of(edit->text, "name"));
    g_autofree char *note = ss_markup(ss_text_of(edit->text, "comment"));
    const bool has_children = *note || *edit->marker.name;
    fprintf(stream,
            "            <asset-clip name=\"%s\" ref=\"r%zu\" offset=\"%s\" start=\"%s\" duration=\"%s\" "
            "format=\"r%zu\" tcFormat=\"%s\"%s>\n",
            name, asset_id(list, edit->media), seconds(&list->clock, edit->record_start).text, start.text,
            seconds(&list->clock, edit->record_end - edit->record_start).text, format_id(list, edit->media),
            timecode_format(own), has_children ? "" : "/");
    if (*note)
        fprintf(stream, "              <note>%s</note>\n", note);
    if (*edit->marker.name)
        fprintf(stream, "              <marker start=\"%s\" duration=\"%s\" value=\"%s\"/>\n", start.text,
                seconds(own, 1).text, edit->marker.name);
    if (has_children)
        fputs("            </asset-clip>\n", stream);
}

static void write_spine(FILE *stream, const EditList *list) {
    for (size_t i = 0; i < list->edits.count; i++) {
        const Edit *edit = &list->edits.items[i];
        if (i && edit->record_start > edit[-1].record_end)
            fprintf(stream, "            <gap name=\"Gap\" offset=\"%s\" start=\"0s\" duration=\"%s\"/>\n",
                    seconds(&list->clock, edit[-1].record_end).text,
                    seconds(&list->clock, edit->record_start - edit[-1].record_end).text);
        if (edit->opening != SHOTSEG_CUT)
            write_transition(stream, list, edit);
        write_clip(stream, list, edit);
    }
}

static bool write_fcpxml(FILE *stream, const EditList *list, const ExportSettings *settings, shotseg_error *error) {
    (void)error;
    ss_remark_on_playback(list, settings);
    g_autofree char *title = ss_markup(list->title);
    const int64_t start = list->record_start, end = list->record_end;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!DOCTYPE fcpxml>\n<fcpxml version=\"1.9\">\n", stream);
    write_resources(stream, list);
    fprintf(stream,
            "  <library>\n    <event name=\"%s\">\n      <project name=\"%s\">\n"
            "        <sequence format=\"r1\" duration=\"%s\" tcStart=\"%s\" tcFormat=\"%s\">\n          <spine>\n",
            title, title, seconds(&list->clock, end - start).text, seconds(&list->clock, start).text,
            timecode_format(&list->clock));
    write_spine(stream, list);
    fputs("          </spine>\n        </sequence>\n      </project>\n    </event>\n  </library>\n</fcpxml>\n", stream);
    return true;
}

const TimelineFormat FCPXML_TIMELINE = {write_fcpxml};

bool ss_write_fcpxml(FILE *stream, const shotseg_result *result, const ExportSettings *settings, shotseg_error *error) {
    return ss_write_edits(&FCPXML_TIMELINE, stream, result, settings, error);
}
