#include "tools/report/concerns.h"

#include "result/segments.h"
#include "result/shots.h"

#include <glib.h>

static const double DOUBTFUL_BELOW = 0.7, FLICKER_SECONDS = 0.25, UNCUT_SECONDS = 600;
enum { FEWEST_DOUBTS = 3, FEWEST_FLICKERS = 10 };

const char *ss_state_name(FileState state) {
    static const char *const NAMES[] = {"failed",   "unfinished", "damaged", "blank",     "flickering",
                                        "doubtful", "uncut",      "skipped", "corrected", ""};
    return NAMES[state];
}

FileState ss_judge_result(const shotseg_result *result, char **reason) {
    if (!result->complete) {
        const char *warning = shotseg_result_warning(result, 0);
        if (warning && g_str_has_prefix(warning, "damaged: "))
            warning += strlen("damaged: ");
        *reason = g_strdup(warning);
        return STATE_DAMAGED;
    }
    if (result->edited)
        return STATE_CORRECTED;
    size_t doubts = 0, flickers = 0;
    double content = 0;
    for (size_t i = 0; i < result->shots.count; i++) {
        const shotseg_shot *shot = &result->shots.items[i];
        const shotseg_span kept = ss_without_segments(result, (shotseg_span){shot->start, shot->end});
        content += shot->blank ? 0 : kept.end.time - kept.start.time;
        flickers += shot->end.time - shot->start.time < FLICKER_SECONDS;
        doubts += i && result->transitions.items[i - 1].confidence < DOUBTFUL_BELOW;
    }
    const shotseg_span span = ss_result_span(result);
    const double length = span.end.time - span.start.time;
    if (2 * content < length) {
        *reason = g_strdup_printf("%.0f%% of it is blank, or no programme", 100 - 100 * content / length);
        return STATE_BLANK;
    }
    if (flickers >= FEWEST_FLICKERS && 4 * flickers >= result->shots.count) {
        *reason = g_strdup_printf("%zu of %zu shots last under a quarter of a second", flickers, result->shots.count);
        return STATE_FLICKERING;
    }
    if (doubts >= FEWEST_DOUBTS && 4 * doubts >= result->transitions.count) {
        *reason = g_strdup_printf("%zu of %zu transitions are uncertain", doubts, result->transitions.count);
        return STATE_DOUBTFUL;
    }
    if (result->shots.count > 1 || length < UNCUT_SECONDS)
        return STATE_PLAIN;
    *reason = g_strdup_printf("no transition in %.0f minutes", length / 60);
    return STATE_UNCUT;
}
