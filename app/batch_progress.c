#include "app/batch_progress.h"

#include "app/status.h"
#include "base/clock.h"

#include <glib.h>
#include <inttypes.h>
#include <unistd.h>

static int64_t ended_files(const BatchTotals *totals) {
    int64_t files = 0;
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        files += totals->outcomes[outcome];
    return files;
}

static char *progress_line(const BatchTotals *totals) {
    if (totals->working_since == 0)
        return g_strdup_printf("%" PRId64 " files found", totals->files);
    GString *line = g_string_new(NULL);
    g_string_printf(line, "%" PRId64 "/%" PRId64 " files, %.2f hours of video", ended_files(totals), totals->files,
                    totals->seconds / 3600);
    if (totals->outcomes[OUTCOME_FAILED])
        g_string_append_printf(line, ", %" PRId64 " failed", totals->outcomes[OUTCOME_FAILED]);
    if (totals->share_done > 1e-9) {
        const long left = (long)((ss_now() - totals->working_since) * (1 / totals->share_done - 1) + 0.5);
        g_string_append_printf(line, ", %ld:%02ld:%02ld left", left / 3600, left / 60 % 60, left % 60);
    }
    return g_string_free(line, FALSE);
}

static bool show_progress(void *user, const BatchTotals *totals) {
    BatchProgress *progress = user;
    if (ss_now() - progress->shown > (progress->terminal ? 0.2 : 60)) {
        progress->shown = ss_now();
        g_autofree char *line = progress_line(totals);
        fprintf(stderr, progress->terminal ? "\r%s\033[K" : "shotseg: %s\n", line);
    }
    return !app_stop_signal();
}

static void show_outcome(void *user, const Record *record) {
    (void)user;
    if (record->outcome == OUTCOME_FAILED || record->outcome == OUTCOME_DAMAGED)
        app_say("%s: %s", record->source, record->reason);
}

static void show_remark(void *user, const char *source, const char *message) {
    (void)user;
    app_say("warning: %s: %s", source, message);
}

BatchListener app_batch_observer(BatchProgress *progress) {
    *progress = (BatchProgress){isatty(STDERR_FILENO), ss_now()};
    return (BatchListener){progress, show_progress, show_outcome, show_remark};
}

void app_batch_summary(const BatchTotals *totals, bool ended) {
    const int64_t *count = totals->outcomes;
    app_say("%" PRId64 " file%s: %" PRId64 " done, %" PRId64 " damaged, %" PRId64 " failed, %" PRId64
            " skipped; %" PRId64 " needed no work; %.2f hours of video",
            totals->files, totals->files == 1 ? "" : "s", count[OUTCOME_DONE], count[OUTCOME_DAMAGED],
            count[OUTCOME_FAILED], count[OUTCOME_SKIPPED], totals->kept, totals->seconds / 3600);
    if (totals->older)
        app_say("kept %" PRId64 " older result%s, made by another version or built-in model; --redo-older redoes them",
                totals->older, totals->older == 1 ? "" : "s");
    if (!ended)
        app_say("stopped with %" PRId64 " left; the same command resumes", totals->files - ended_files(totals));
}
