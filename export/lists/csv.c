/* PySceneDetect's scene list. Columns of our own follow its ten, and only if they have something to hold. */
#include "base/text.h"
#include "export/lists/format.h"
#include "export/lists/tags.h"
#include "export/lists/timecode.h"
#include "result/shots.h"

#include <inttypes.h>
#include <math.h>

static void write_cells(FILE *stream, int64_t frames, double seconds) {
    fprintf(stream, ",%" PRId64 ",%s,%.3f", frames, ss_clock_time(seconds).text, round(seconds * 1000) / 1000);
}

static bool has_text(const shotseg_result *result) {
    FOR_EACH_SHOT(i, result) {
        json_auto_t *text = ss_shot_text(result, i);
        if (*ss_text_of(text, "title") || *ss_text_of(text, "comment"))
            return true;
    }
    return false;
}

bool ss_write_csv(FILE *stream, const shotseg_result *result, const ExportSettings *settings, shotseg_error *error) {
    EditClock clock;
    if (!ss_edit_clock(&clock, &result->video, settings->timecode, error))
        return false;
    const bool has_text_columns = has_text(result);
    for (size_t i = 1; i < result->shots.count; i++) /* without cuts, PySceneDetect too leaves this line empty */
        fprintf(stream, "%s,%s", i == 1 ? "Timecode List:" : "", ss_clock_time(result->shots.items[i].start.time).text);
    fprintf(stream,
            "\nScene Number,Start Frame,Start Timecode,Start Time (seconds),End Frame,End Timecode,End Time (seconds),"
            "Length (frames),Length (timecode),Length (seconds)%s%s\n",
            clock.stated ? ",Source In,Source Out" : "", has_text_columns ? ",Title,Note,Description" : "");
    FOR_EACH_SHOT(i, result) {
        const shotseg_shot *shot = &result->shots.items[i];
        fprintf(stream, "%zu", i + 1);
        write_cells(stream, shot->start.frame + 1, shot->start.time);
        write_cells(stream, shot->end.frame, shot->end.time);
        write_cells(stream, shot->end.frame - shot->start.frame, shot->end.time - shot->start.time);
        if (clock.stated)
            ss_write_timecode_cells(stream, &clock, shot);
        if (has_text_columns)
            ss_write_text_cells(stream, result, i);
        fputc('\n', stream);
    }
    return true;
}
