#include "classifier/steps/stepper.h"

#include "classifier/steps/pace.h"
#include "classifier/steps/pixels.h"
#include "compute/arithmetic.h"

#include <string.h>

enum {
    BLOCK_STEPS = 16,
    LONGEST_BLOCK = 2 * BLOCK_STEPS, /* where the rate varies */
    BLOCKS_BEHIND = 6,               /* these and the next block decide a block's view */
    KEPT_BLOCKS = 16,
    CONTEXT_STEPS = BLOCK_STEPS, /* on each side of a change of view */
    KEPT_STEPS = 3 * LONGEST_BLOCK + CONTEXT_STEPS
};

/* Content is enlarged if it takes at most this many per cent of the picture. The networks have learnt from video with
 * narrower bars, such as a cinema film has on a television. */
enum { LARGEST_ENLARGED = 60 };

typedef struct {
    SmallPicture picture;
    HalfPicture half;    /* of the whole picture */
    Luminance luminance; /* likewise */
    int64_t first_frame;
    uint32_t milliseconds;
    bool shows_content; /* by itself; that is then `content`, in sixteenths of a pixel */
    Area content;
} HeldStep;

/* Steps from `next` to `end` that are still to be given out. */
typedef struct {
    int64_t next, end;
    Area view;
    bool context;
} StepRun;

enum { OLD_CONTEXT, NEW_CONTEXT, BLOCK_ITSELF, RUNS };

struct Stepper {
    /* The latest frame. Its picture waits in the next step's place, until the frame after it tells how long it lasts.
     */
    int64_t frames;
    PacedFrame latest;
    HalfPicture latest_half;
    Pace pace;
    double last_step_time;
    bool ended;

    int64_t step_count;
    HeldStep steps[KEPT_STEPS]; /* a ring */

    ContentGatherer gatherer;
    int64_t gathered, planned; /* blocks that are complete, and those that have their view */
    int64_t block_starts[KEPT_BLOCKS];
    ContentEvidence evidence[KEPT_BLOCKS];

    Area content; /* of the block that is being given out */
    StepRun runs[RUNS];
};

Stepper *ss_stepper_open(void) {
    return calloc(1, sizeof(Stepper));
}

void ss_stepper_close(Stepper *stepper) {
    free(stepper);
}

static HeldStep *held(Stepper *stepper, int64_t step) {
    return &stepper->steps[step % KEPT_STEPS];
}

static int64_t block_start(const Stepper *stepper, int64_t block) {
    return stepper->block_starts[block % KEPT_BLOCKS];
}

/* Gathering */

static void end_block(Stepper *stepper) {
    stepper->evidence[stepper->gathered++ % KEPT_BLOCKS] = ss_content_evidence(&stepper->gatherer);
    stepper->block_starts[stepper->gathered % KEPT_BLOCKS] = stepper->step_count;
}

static void judge_latest(Stepper *stepper, double duration) {
    const shotseg_position position = stepper->latest.position;
    const PaceVerdict verdict = ss_pace(&stepper->pace, &stepper->latest, duration);
    if (!verdict.taken)
        return;
    const int64_t index = stepper->step_count;
    const int64_t length = index - block_start(stepper, stepper->gathered);
    const bool new_block = length == LONGEST_BLOCK || (length && position.frame % (BLOCK_STEPS * verdict.stride) == 0);
    if (new_block)
        end_block(stepper);
    if (new_block || index == 0)
        ss_content_start(&stepper->gatherer, &held(stepper, SS_MAX(index - 1, 0))->picture);

    HeldStep *step = held(stepper, index);
    step->first_frame = verdict.first_frame;
    step->milliseconds = index ? ss_milliseconds(position.time - stepper->last_step_time) : 0;
    step->shows_content = ss_content_add(&stepper->gatherer, &step->picture, &step->content);
    stepper->last_step_time = position.time;
    stepper->step_count++;
}

void ss_stepper_add(Stepper *stepper, const uint8_t *picture, FrameFacts *frame) {
    if (stepper->frames)
        judge_latest(stepper, frame->position.time - stepper->latest.position.time);
    HeldStep *step = held(stepper, stepper->step_count);
    memcpy(&step->picture, picture, sizeof step->picture);
    const uint32_t difference = ss_halve(&step->picture, &stepper->latest_half);
    step->half = stepper->latest_half;
    frame->change = stepper->frames++ ? difference : 0;
    frame->luminance = step->luminance = ss_picture_luminance(&step->picture);
    stepper->latest = (PacedFrame){frame->position, frame->change, ss_shade(frame->luminance).blank};
}

void ss_stepper_end(Stepper *stepper) {
    stepper->ended = true;
    if (!stepper->frames)
        return;
    judge_latest(stepper, INFINITY);
    end_block(stepper);
}

/* Giving out */

static Area content_around(const Stepper *stepper, int64_t block) {
    ContentEvidence around[BLOCKS_BEHIND + 2];
    int count = 0;
    for (int64_t other = SS_MAX(block - BLOCKS_BEHIND, 0); other <= block + 1 && other < stepper->gathered; other++)
        around[count++] = stepper->evidence[other % KEPT_BLOCKS];
    return ss_content_of_blocks(around, count);
}

static bool same_area(Area a, Area b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

/* False if the next block has to wait for the one after it. */
static bool plan_block(Stepper *stepper) {
    const int64_t block = stepper->planned;
    if (block + (stepper->ended ? 0 : 1) >= stepper->gathered)
        return false;
    stepper->planned++;
    stepper->content = content_around(stepper, block);
    const bool small = 100 * ss_area_pixels(stepper->content) <= LARGEST_ENLARGED * ss_area_pixels(WHOLE_AREA);
    const Area view = small ? stepper->content : WHOLE_AREA, old_view = stepper->runs[BLOCK_ITSELF].view;
    const int64_t start = block_start(stepper, block);
    if (block > 0 && !same_area(view, old_view)) {
        const int64_t end = SS_MIN(start + CONTEXT_STEPS, stepper->step_count);
        stepper->runs[OLD_CONTEXT] = (StepRun){start, end, old_view, .context = true};
        stepper->runs[NEW_CONTEXT] = (StepRun){SS_MAX(start - CONTEXT_STEPS, 0), start, view, .context = true};
    }
    stepper->runs[BLOCK_ITSELF] = (StepRun){start, block_start(stepper, block + 1), view};
    return true;
}

static StepRun *unfinished_run(Stepper *stepper) {
    for (StepRun *run = stepper->runs; run < stepper->runs + RUNS; run++)
        if (run->next < run->end)
            return run;
    return NULL;
}

static Margins margins_of(const HeldStep *step, Area around) {
    const Area fine = step->shows_content ? step->content
                                          : (Area){around.left * SUBPIXELS, around.top * SUBPIXELS,
                                                   around.right * SUBPIXELS, around.bottom * SUBPIXELS};
    enum { WIDTH = PICTURE_WIDTH * SUBPIXELS, HEIGHT = PICTURE_HEIGHT * SUBPIXELS };
    return (Margins){{fine.left * MARGIN_UNITS / WIDTH, fine.top * MARGIN_UNITS / HEIGHT,
                      (WIDTH - fine.right) * MARGIN_UNITS / WIDTH, (HEIGHT - fine.bottom) * MARGIN_UNITS / HEIGHT}};
}

bool ss_stepper_take(Stepper *stepper, uint8_t *picture, HalfPicture *thumbnail, StepFacts *facts) {
    if (!unfinished_run(stepper) && !plan_block(stepper))
        return false;
    StepRun *run = unfinished_run(stepper);
    const HeldStep *step = held(stepper, run->next++);
    const bool whole = same_area(run->view, WHOLE_AREA);
    if (whole)
        memcpy(picture, &step->picture, sizeof step->picture);
    else
        ss_enlarge(&step->picture, run->view, (SmallPicture *)picture);
    *facts = (StepFacts){step->first_frame, step->milliseconds, run->context};
    if (run->context)
        return true;
    if (whole)
        *thumbnail = step->half;
    else
        ss_halve((const SmallPicture *)picture, thumbnail);
    facts->thumbnail = thumbnail;
    facts->shade = ss_area_shade(&step->picture, step->luminance, stepper->content);
    facts->margins = margins_of(step, stepper->content);
    return true;
}
