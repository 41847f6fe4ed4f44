/* Turns rows of sums into transitions and shots, as the rows come.
 *
 * A row goes through the networks (network.h or paper.h), whose scores become candidates (candidates.h). Some are
 * settled by a second look at the pictures (second_look.h). The grammar reads the candidates together with the blanks
 * (grammar.h), and its boundaries become the result's shots (shots.h). */
#pragma once

#include "classifier/networks/model.h"
#include "classifier/scores.h"
#include "classifier/second_look.h"
#include "compute/row.h"

typedef struct Classifier Classifier;

/* The shots tile the frames within a range. Those around it only help to find what a whole run would. */
typedef enum { WITHIN_RANGE, BEFORE_RANGE, AFTER_RANGE } RangeSide;
/* So many steps on each side are enough for the networks and for joining the halves of a fade. */
enum { LEAD_IN_STEPS = 144, LEAD_OUT_STEPS = 128 };

typedef struct {
    shotseg_position position;
    RangeSide side;
    bool keyframe;
    Luminance luminance;
    uint32_t change; /* the sum of its thumbnail's differences from the frame before */
} FrameFacts;

typedef struct {
    int64_t first_frame;   /* its number in the video */
    uint32_t milliseconds; /* since the step before */
    bool context;          /* it only surrounds other steps, and the members below are not set */
    Shade shade;
    Margins margins;
    const HalfPicture *thumbnail; /* of what was measured; may be NULL */
} StepFacts;

/* Adds to `result`, whose time base must be set, and calls the options' on_frame and on_transition.
 * The arguments must outlive the classifier. All calls fail only if memory runs out. */
Classifier *ss_classifier_open(const Model *model, const shotseg_options *options, shotseg_result *result);

/* The scores of earlier steps, for which the networks had to wait until this one. */
enum { MOST_READY_SCORES = 8 };
typedef struct {
    int count;
    Scores items[MOST_READY_SCORES];
} ReadyScores;

/* Runs the networks on the next steps, and gives what is ready after each. It may run ahead of the two calls below, on
 * another thread. The team may be NULL. */
void ss_classifier_score(Classifier *classifier, const Row *rows, const StepFacts *steps, int count, Team *team,
                         ReadyScores *ready);

/* For the steps of a Stepper. Every frame is added, and before the step that holds it. */
bool ss_classifier_add_frame(Classifier *classifier, const FrameFacts *frame);
bool ss_classifier_add_step(Classifier *classifier, const Row *row, const StepFacts *step, const ReadyScores *ready);

/* In place of those three, for a frame that is a step by itself and was measured whole. */
bool ss_classifier_add(Classifier *classifier, const Row *row, shotseg_position position, bool keyframe,
                       RangeSide side);

/* After at least one frame within the range. `end` is where the last frame ends. */
bool ss_classifier_finish(Classifier *classifier, shotseg_position end);

void ss_classifier_close(Classifier *classifier);
