#include "export/clock_time.h"
#include "export/format.h"

#include <inttypes.h>

static void write_opening(FILE *stream, const shotseg_transition *transition) {
    fprintf(stream, "  %s", shotseg_transition_name(transition->type));
    if (transition->type != SHOTSEG_CUT)
        fprintf(stream, " %" PRId64 "-%" PRId64, transition->start.frame, transition->end.frame);
    fprintf(stream, " (%.0f%%)", transition->confidence * 100);
}

bool ss_write_table(FILE *stream, const shotseg_result *result, shotseg_error *error) {
    (void)error;
    fprintf(stream, "%5s  %-12s  %-12s  %11s  %7s  %s\n", "shot", "start", "end", "first frame", "frames",
            "begins with");
    for (size_t i = 0; i < result->shots.count; i++) {
        const shotseg_shot *shot = &result->shots.items[i];
        fprintf(stream, "%5zu  %s  %s  %11" PRId64 "  %7" PRId64, i + 1, ss_clock_time(shot->start.time).text,
                ss_clock_time(shot->end.time).text, shot->start.frame, shot->end.frame - shot->start.frame);
        if (i > 0 && i <= result->transitions.count)
            write_opening(stream, &result->transitions.items[i - 1]);
        if (shot->blank)
            fputs(shot->blank == SHOTSEG_BLACK ? "  [black]" : "  [white]", stream);
        fputc('\n', stream);
    }
    return true;
}
