#include "classifier/blanks.h"

static const double LONGEST_FADE_BLANK = 1.1; /* seconds */

static bool is_dark(Shade shade) {
    return shade.level < 128 * GRAY_LEVEL;
}

static bool continues_run(Shade shade, Shade first, bool dim_counts) {
    return (dim_counts ? shade.dim : shade.blank) && is_dark(shade) == is_dark(first);
}

bool ss_outlasts_fade(const Track *track, StepRange steps) {
    return ss_step_seconds(track, steps.start, steps.end) > LONGEST_FADE_BLANK;
}

/* The blank steps around one, or the dim steps, followed only until it is plain that the run is long. */
static StepRange run_around(const Track *track, int64_t step, bool dim_counts) {
    const Shade *shades = track->shades.items;
    StepRange run = {step, step + 1};
    while (run.start > 0 && continues_run(shades[run.start - 1], shades[step], dim_counts) &&
           !ss_outlasts_fade(track, run))
        run.start--;
    while (run.end < ss_step_count(track) && continues_run(shades[run.end], shades[step], dim_counts) &&
           !ss_outlasts_fade(track, run))
        run.end++;
    return run;
}

bool ss_in_long_blank(const Track *track, int64_t step) {
    return track->shades.items[step].blank && ss_outlasts_fade(track, run_around(track, step, false));
}

static int64_t flattest_step(const Track *track, StepRange range) {
    const Shade *shades = track->shades.items;
    int64_t flattest = range.start;
    for (int64_t step = range.start; step < range.end; step++)
        if (shades[step].contrast < shades[flattest].contrast)
            flattest = step;
    return flattest;
}

static Blank short_blank(const Track *track, StepRange run) {
    const Shade *shades = track->shades.items;
    const int64_t flattest = flattest_step(track, run);
    StepRange bottom = {flattest, flattest + 1};
    while (bottom.start > run.start && ss_same_shade(shades[bottom.start - 1], shades[flattest]))
        bottom.start--;
    while (bottom.end < run.end && ss_same_shade(shades[bottom.end], shades[flattest]))
        bottom.end++;
    return (Blank){run.start, run.end, bottom, .faint = !shades[flattest].blank};
}

Blank ss_next_blank(const Track *track, int64_t from) {
    const Shade *shades = track->shades.items;
    const int64_t count = ss_step_count(track);
    for (int64_t step = from; step < count; step++) {
        if (!shades[step].dim)
            continue;
        const StepRange dim = run_around(track, step, true);
        if (!ss_outlasts_fade(track, dim))
            return short_blank(track, (StepRange){step, dim.end});
        if (!shades[step].blank)
            continue;
        const StepRange blank = {step, run_around(track, step, false).end};
        if (!ss_outlasts_fade(track, blank))
            return short_blank(track, blank);
        return (Blank){blank.start, blank.end, blank, .is_long = true};
    }
    return (Blank){count, count};
}

int64_t ss_follow_blank(const Track *track, int64_t end) {
    const Shade *shades = track->shades.items;
    while (end < ss_step_count(track) && continues_run(shades[end], shades[end - 1], false))
        end++;
    return end;
}
