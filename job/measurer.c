#include "job/measurer.h"

#include "base/error.h"
#include "classifier/steps/pace.h"
#include "classifier/steps/stepper.h"

#include <stdlib.h>

typedef struct {
    int count;
    Picture pictures[BATCH_FRAMES];
    StepFacts steps[BATCH_FRAMES];        /* with a stepper */
    HalfPicture thumbnails[BATCH_FRAMES]; /* likewise */
    FrameFacts frames[BATCH_FRAMES];      /* without one */
    Row rows[BATCH_FRAMES];
} StepBatch;

struct Measurer {
    MeasurerSettings settings;
    Stepper *stepper;       /* NULL for the paper's profile */
    uint8_t *step_pictures; /* those of the newer batch, with a stepper */
    StepBatch batches[2], *newer, *older;
    int64_t measured;
    /* The outcome of measuring the newer batch, on whichever thread. */
    bool succeeded;
    shotseg_error *error;
};

bool ss_measurer_reads_pictures(const Profile *profile) {
    return profile->thumbnails;
}

RangeLead ss_range_lead(const Profile *profile, shotseg_ratio frame_rate) {
    if (!ss_measurer_reads_pictures(profile))
        return (RangeLead){LEAD_IN_STEPS, LEAD_OUT_STEPS};
    const int stride = ss_stride((double)frame_rate.num / frame_rate.den);
    return (RangeLead){(LEAD_IN_STEPS + VIEW_LEAD_IN) * stride, (LEAD_OUT_STEPS + VIEW_LEAD_OUT) * stride};
}

Measurer *ss_measurer_open(const MeasurerSettings *settings) {
    Measurer *measurer = calloc(1, sizeof *measurer);
    if (!measurer)
        return NULL;
    measurer->settings = *settings;
    measurer->newer = &measurer->batches[0];
    measurer->older = &measurer->batches[1];
    if (!ss_measurer_reads_pictures(settings->profile))
        return measurer;
    measurer->stepper = ss_stepper_open();
    measurer->step_pictures = malloc(BATCH_FRAMES * ss_picture_bytes(settings->profile->size));
    if (!measurer->stepper || !measurer->step_pictures) {
        ss_measurer_close(measurer);
        return NULL;
    }
    return measurer;
}

void ss_measurer_close(Measurer *measurer) {
    if (!measurer)
        return;
    ss_stepper_close(measurer->stepper);
    free(measurer->step_pictures);
    free(measurer);
}

static void measure_newer(void *user, int index) {
    (void)index;
    Measurer *measurer = user;
    const MeasurerSettings *settings = &measurer->settings;
    StepBatch *batch = measurer->newer;
    measurer->succeeded = settings->backend->measure(settings->backend_state, measurer->measured, batch->pictures,
                                                     batch->count, batch->rows, measurer->error);
}

static bool classify_older(Measurer *measurer) {
    Classifier *classifier = measurer->settings.classifier;
    StepBatch *batch = measurer->older;
    bool added = true;
    for (int i = 0; added && i < batch->count; i++) {
        const FrameFacts *frame = &batch->frames[i];
        if (measurer->stepper)
            added = ss_classifier_add_step(classifier, &batch->rows[i], &batch->steps[i]);
        else
            added = ss_classifier_add(classifier, &batch->rows[i], frame->position, frame->keyframe, frame->side);
    }
    batch->count = 0;
    return added;
}

/* Measures the newer batch while it classifies the older one, and then swaps them. */
static bool advance(Measurer *measurer, shotseg_error *error) {
    StepBatch *batch = measurer->newer;
    if (!batch->count)
        return true;
    Team *team = measurer->settings.team;
    Tasks tasks = {measure_newer, measurer, 1};
    measurer->error = error;
    if (team)
        ss_team_post(team, &tasks);
    const bool classified = classify_older(measurer);
    if (team)
        ss_team_finish(team, &tasks);
    else
        measure_newer(measurer, 0);
    measurer->measured += batch->count;
    measurer->newer = measurer->older;
    measurer->older = batch;
    if (!measurer->succeeded)
        return false;
    if (!classified)
        return ss_out_of_memory(error);
    return true;
}

static bool take_ready_steps(Measurer *measurer, shotseg_error *error) {
    const size_t picture_bytes = ss_picture_bytes(measurer->settings.profile->size);
    for (;;) {
        StepBatch *batch = measurer->newer;
        uint8_t *picture = measurer->step_pictures + batch->count * picture_bytes;
        if (!ss_stepper_take(measurer->stepper, picture, &batch->thumbnails[batch->count], &batch->steps[batch->count]))
            return true;
        batch->pictures[batch->count++] = (Picture){picture};
        if (batch->count == BATCH_FRAMES && !advance(measurer, error))
            return false;
    }
}

bool ss_measurer_add(Measurer *measurer, Picture picture, FrameFacts frame, shotseg_error *error) {
    if (measurer->stepper) {
        ss_stepper_add(measurer->stepper, picture.pixels, &frame);
        if (!ss_classifier_add_frame(measurer->settings.classifier, &frame))
            return ss_out_of_memory(error);
        return take_ready_steps(measurer, error);
    }
    StepBatch *batch = measurer->newer;
    batch->pictures[batch->count] = picture;
    batch->frames[batch->count++] = frame;
    if (batch->count < BATCH_FRAMES)
        return true;
    return advance(measurer, error);
}

bool ss_measurer_release(Measurer *measurer, bool catch_up, shotseg_error *error) {
    if (measurer->stepper && !catch_up)
        return true; /* the stepper has copies */
    if (!advance(measurer, error))
        return false;
    if (catch_up && !classify_older(measurer))
        return ss_out_of_memory(error);
    return true;
}

bool ss_measurer_finish(Measurer *measurer, shotseg_error *error) {
    if (measurer->stepper) {
        ss_stepper_end(measurer->stepper);
        if (!take_ready_steps(measurer, error))
            return false;
    }
    return ss_measurer_release(measurer, true, error);
}
