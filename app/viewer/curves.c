#include "app/viewer/curves.h"

#include "base/error.h"
#include "result/near_misses.h"
#include "result/shots.h"

static void take_stats(void *user, const shotseg_frame_stats *stats) {
    Curves *curves = user;
    const int64_t index = stats->position.frame - curves->log->first;
    if (index < 0 || index >= (int64_t)curves->log->notes.count)
        return;
    FrameNote *note = &curves->log->notes.items[index];
    note->cbm = (float)stats->cbm;
    note->lbm = (float)stats->lbm;
    note->cut_score = (float)stats->cut_score;
    note->gradual_score = (float)stats->gradual_score;
    curves->reached = stats->position.frame + 1;
}

static bool keep_going(void *user, const shotseg_progress *progress) {
    (void)progress;
    return !((Curves *)user)->stop;
}

static void *measure(void *user) {
    Curves *curves = user;
    shotseg_context *context = shotseg_open(&curves->options, &curves->error);
    AUTO_RESULT *again = context ? shotseg_detect(context, curves->result->video.path, &curves->error) : NULL;
    const bool lacks_near_misses = curves->result->near_misses.origin == NEAR_MISSES_UNKNOWN;
    if (again && lacks_near_misses && !ss_borrow_near_misses(&curves->borrowed, curves->result, again))
        ss_out_of_memory(&curves->error);
    shotseg_close(context);
    curves->done = true;
    return NULL;
}

void curves_start(Curves *curves, FrameLog *log, const shotseg_result *result, const shotseg_options *options) {
    const shotseg_span span = ss_result_span(result);
    const bool known = log->measured && result->near_misses.origin != NEAR_MISSES_UNKNOWN;
    *curves = (Curves){log, result, *options, .reached = known ? span.end.frame : 0, .done = known};
    curves->options.start_frame = span.start.frame;
    curves->options.end_frame = span.end.frame;
    curves->options.user = curves;
    curves->options.on_frame = take_stats;
    curves->options.on_progress = keep_going;
    if (!known)
        curves->thread = g_thread_new("curves", measure, curves);
}

const NearMisses *curves_near_misses(const Curves *curves, const shotseg_result *result) {
    if (curves->done && curves->borrowed.origin == NEAR_MISSES_BORROWED)
        return &curves->borrowed;
    return &result->near_misses;
}

void curves_stop(Curves *curves) {
    curves->stop = true;
    if (curves->thread)
        g_thread_join(g_steal_pointer(&curves->thread));
    g_clear_pointer(&curves->borrowed.list.items, free);
}
