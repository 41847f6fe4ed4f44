#include "job/measurer.h"

#include "base/error.h"
#include "classifier/steps/content.h"
#include "classifier/steps/pace.h"
#include "classifier/steps/stepper.h"

#include <stdlib.h>

typedef struct {
    int count;
    Picture pictures[BATCH_FRAMES];
    Row rows[BATCH_FRAMES];
    FrameFacts frames[BATCH_FRAMES]; /* without a stepper */
    /* With one. */
    StepFacts steps[BATCH_FRAMES];
    SmallPicture step_pictures[BATCH_FRAMES];
    HalfPicture thumbnails[BATCH_FRAMES];
    ReadyScores scores[BATCH_FRAMES];
} StepBatch;

enum { BATCH_COUNT = 3 };
enum { MEASURE_TASK, SCORE_TASK, TASK_COUNT };

struct Measurer {
    MeasurerSettings settings;
    Stepper *stepper; /* NULL for the paper's profile */
    StepBatch *batches, *filling, *measuring, *scoring;
    int64_t measured;
    int frames_since_advance;
    Tasks tasks;
    bool posted;
    /* The outcome of measuring, on whichever thread. */
    bool failed;
    shotseg_error error;
};

static bool has_stepper(const Profile *profile) {
    return profile->thumbnails;
}

RangeLead ss_range_lead(const Profile *profile, shotseg_ratio frame_rate) {
    if (!has_stepper(profile))
        return (RangeLead){LEAD_IN_STEPS, LEAD_OUT_STEPS};
    const int stride = ss_stride((double)frame_rate.num / frame_rate.den);
    return (RangeLead){(LEAD_IN_STEPS + VIEW_LEAD_IN) * stride, (LEAD_OUT_STEPS + VIEW_LEAD_OUT) * stride};
}

Measurer *ss_measurer_open(const MeasurerSettings *settings) {
    Measurer *measurer = calloc(1, sizeof *measurer);
    if (!measurer)
        return NULL;
    measurer->settings = *settings;
    measurer->batches = malloc(BATCH_COUNT * sizeof(StepBatch)); /* a short video touches little of them */
    if (has_stepper(settings->profile))
        measurer->stepper = ss_stepper_open();
    if (!measurer->batches || (has_stepper(settings->profile) && !measurer->stepper)) {
        ss_measurer_close(measurer);
        return NULL;
    }
    for (int i = 0; i < BATCH_COUNT; i++)
        measurer->batches[i].count = 0;
    measurer->filling = &measurer->batches[0];
    measurer->measuring = &measurer->batches[1];
    measurer->scoring = &measurer->batches[2];
    return measurer;
}

static void wait_for_tasks(Measurer *measurer) {
    if (measurer->posted)
        ss_team_finish(measurer->settings.team, &measurer->tasks);
    measurer->posted = false;
}

void ss_measurer_close(Measurer *measurer) {
    if (!measurer)
        return;
    wait_for_tasks(measurer);
    ss_stepper_close(measurer->stepper);
    free(measurer->batches);
    free(measurer);
}

static void measure(Measurer *measurer, StepBatch *batch) {
    const MeasurerSettings *settings = &measurer->settings;
    if (!batch->count)
        return;
    measurer->failed = !settings->backend->measure(settings->backend_state, measurer->measured, batch->pictures,
                                                   batch->count, batch->rows, &measurer->error);
    measurer->measured += batch->count;
}

static void score(Measurer *measurer, StepBatch *batch) {
    const MeasurerSettings *settings = &measurer->settings;
    if (measurer->stepper)
        ss_classifier_score(settings->classifier, batch->rows, batch->steps, batch->count, settings->team,
                            batch->scores);
}

static void run_task(void *user, int task) {
    Measurer *measurer = user;
    if (task == MEASURE_TASK)
        measure(measurer, measurer->measuring);
    else
        score(measurer, measurer->scoring);
}

static bool classify(Measurer *measurer, StepBatch *batch) {
    Classifier *classifier = measurer->settings.classifier;
    bool added = true;
    for (int i = 0; added && i < batch->count; i++) {
        const FrameFacts *frame = &batch->frames[i];
        if (measurer->stepper)
            added = ss_classifier_add_step(classifier, &batch->rows[i], &batch->steps[i], &batch->scores[i]);
        else
            added = ss_classifier_add(classifier, &batch->rows[i], frame->position, frame->keyframe, frame->side);
    }
    batch->count = 0;
    return added;
}

/* Moves every batch on by a stage. The one that has been scored is classified, and can then be filled again. */
static bool advance(Measurer *measurer, shotseg_error *error) {
    wait_for_tasks(measurer);
    if (measurer->failed)
        return ss_fail(error, measurer->error.status, "%s", measurer->error.message);
    measurer->frames_since_advance = 0;
    StepBatch *scored = measurer->scoring;
    measurer->scoring = measurer->measuring;
    measurer->measuring = measurer->filling;
    measurer->filling = scored;
    measurer->posted = measurer->measuring->count || measurer->scoring->count;
    measurer->tasks = (Tasks){run_task, measurer, TASK_COUNT};
    if (measurer->posted)
        ss_team_post(measurer->settings.team, &measurer->tasks);
    const bool classified = classify(measurer, scored);
    if (!measurer->stepper) /* the pictures are the caller's own */
        wait_for_tasks(measurer);
    if (!classified)
        return ss_out_of_memory(error);
    return true;
}

static bool take_ready_steps(Measurer *measurer, shotseg_error *error) {
    for (;;) {
        StepBatch *batch = measurer->filling;
        uint8_t *picture = (uint8_t *)&batch->step_pictures[batch->count];
        if (!ss_stepper_take(measurer->stepper, picture, &batch->thumbnails[batch->count], &batch->steps[batch->count]))
            return true;
        batch->pictures[batch->count++] = (Picture){picture};
        if (batch->count == BATCH_FRAMES && !advance(measurer, error))
            return false;
    }
}

static bool add_to_stepper(Measurer *measurer, Picture picture, FrameFacts frame, shotseg_error *error) {
    ss_stepper_add(measurer->stepper, picture.pixels, &frame);
    if (!ss_classifier_add_frame(measurer->settings.classifier, &frame))
        return ss_out_of_memory(error);
    measurer->frames_since_advance++;
    if (!take_ready_steps(measurer, error))
        return false;
    /* At a high rate, a full batch of steps would hold back a great many frames. */
    if (measurer->frames_since_advance < BATCH_FRAMES)
        return true;
    return advance(measurer, error);
}

bool ss_measurer_add(Measurer *measurer, Picture picture, FrameFacts frame, shotseg_error *error) {
    if (measurer->stepper)
        return add_to_stepper(measurer, picture, frame, error);
    StepBatch *batch = measurer->filling;
    batch->pictures[batch->count] = picture;
    batch->frames[batch->count++] = frame;
    if (batch->count < BATCH_FRAMES)
        return true;
    return advance(measurer, error);
}

static bool advance_while_any_is_left(Measurer *measurer, shotseg_error *error) {
    while (measurer->filling->count || measurer->measuring->count || measurer->scoring->count)
        if (!advance(measurer, error))
            return false;
    return true;
}

bool ss_measurer_release(Measurer *measurer, bool catch_up, shotseg_error *error) {
    if (catch_up)
        return advance_while_any_is_left(measurer, error);
    if (measurer->stepper || !measurer->filling->count)
        return true; /* a stepper has copies */
    return advance(measurer, error);
}

bool ss_measurer_finish(Measurer *measurer, shotseg_error *error) {
    if (measurer->stepper) {
        ss_stepper_end(measurer->stepper);
        if (!take_ready_steps(measurer, error))
            return false;
    }
    return advance_while_any_is_left(measurer, error);
}
