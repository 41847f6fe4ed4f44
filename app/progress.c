#include "app/progress.h"

#include "app/status.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 20 };

static _Thread_local struct {
    const char *unit;
    int64_t done;
    double started, drawn;
} bar;

static void draw(int64_t done, int64_t total, const char *unit, double rate) {
    if (done <= 0 || done > total) {
        fprintf(stderr, "\r%" PRId64 " %s  %.0f/s\033[K", done, unit, rate);
        return;
    }
    const int filled = (int)(BAR_WIDTH * done / total);
    const long left = (long)((double)(total - done) / rate + 0.5);
    fprintf(stderr, "\r[%.*s%*s] %3d%%  %" PRId64 " %s  %.0f/s  %ld:%02ld left\033[K", filled, "####################",
            BAR_WIDTH - filled, "", (int)(100 * done / total), done, unit, rate, left / 60, left % 60);
}

bool app_show_progress(void *unused, const shotseg_progress *progress) {
    (void)unused;
    const double now = (double)g_get_monotonic_time() / G_USEC_PER_SEC;
    if (bar.started == 0 || progress->unit != bar.unit || progress->frames < bar.done)
        bar.started = now;
    bar.unit = progress->unit;
    bar.done = progress->frames;
    if (now - bar.started >= 0.2 && now - bar.drawn >= 0.1 && app_on_main_thread() && isatty(STDERR_FILENO)) {
        bar.drawn = now;
        draw(bar.done, progress->expected_frames, bar.unit ? bar.unit : "frames",
             (double)bar.done / (now - bar.started));
    }
    return !app_stop_signal();
}

void app_progress_clear(void) {
    if (bar.drawn > 0)
        fputs("\r\033[K", stderr);
    bar.drawn = 0;
}
