#include "export/lists/format.h"
#include "export/lists/tags.h"
#include "export/lists/timecode.h"
#include "result/scenes.h"
#include "result/segments.h"
#include "result/shots.h"

#include <inttypes.h>

static void write_opening(FILE *stream, const shotseg_transition *transition) {
    fprintf(stream, "  %s", shotseg_transition_name(transition->type));
    if (transition->type != SHOTSEG_CUT)
        fprintf(stream, " %" PRId64 "-%" PRId64, transition->start.frame, transition->end.frame);
    fprintf(stream, " (%.0f%%)", transition->confidence * 100);
}

static void write_shot(FILE *stream, const shotseg_result *result, size_t index, const EditClock *clock) {
    const shotseg_shot *shot = &result->shots.items[index];
    fprintf(stream, "%5zu  %s  %s  %11" PRId64 "  %7" PRId64, index + 1, ss_clock_time(shot->start.time).text,
            ss_clock_time(shot->end.time).text, shot->start.frame, shot->end.frame - shot->start.frame);
    if (clock->stated)
        fprintf(stream, "  %s", ss_timecode_at(clock, shot->start).text);
    if (ss_shot_opening(result, index))
        write_opening(stream, ss_shot_opening(result, index));
    const shotseg_segment *segment = ss_segment_at(result, (shot->start.frame + shot->end.frame) / 2);
    if (shot->blank)
        fprintf(stream, "  [%s]", shot->blank == SHOTSEG_BLACK ? "black" : "white");
    else if (segment)
        fprintf(stream, "  [%s]", shotseg_segment_name(segment->type));
    if (result->scenes.count)
        fprintf(stream, "  [scene %zu]", ss_scene_of_shot(result, index) + 1);
    json_auto_t *text = ss_shot_text(result, index);
    const json_t *tags = json_object_get(text, "tags");
    for (size_t i = 0; i < json_array_size(tags); i++)
        fprintf(stream, "  [%s]", json_string_value(json_array_get(tags, i)));
    if (*ss_text_of(text, "title"))
        fprintf(stream, "  \"%s\"", ss_text_of(text, "title"));
    fprintf(stream, "%s%s\n", *ss_text_of(text, "note") ? "  " : "", ss_text_of(text, "note"));
}

bool ss_write_table(FILE *stream, const shotseg_result *result, const ExportSettings *settings, shotseg_error *error) {
    EditClock clock;
    if (!ss_edit_clock(&clock, &result->video, settings->timecode, error))
        return false;
    fprintf(stream, "%5s  %-12s  %-12s  %11s  %7s  %s%s\n", "shot", "start", "end", "first frame", "frames",
            clock.stated ? "timecode     " : "", "begins with");
    FOR_EACH_SHOT(i, result)
        write_shot(stream, result, i, &clock);
    return true;
}
