/* Turns a video's reduced frames into the steps that the default profile's networks see, so that an edit looks the same
 * to them however it was delivered. Steps come at an even pace (pace.h), and show the content alone (content.h).
 *
 * Steps are gathered in blocks. A block's view is the content of the blocks around it, if that is small enough to be
 * worth enlarging. A change of view would look like a cut, so the stepper goes on for some steps in the old view, and
 * then goes back as far before the change in the new one. Those extra steps are context: their scores are not used.
 *
 * Everything depends only on nearby frames and their numbers in the video, so a range gets the steps of a whole run. */
#pragma once

#include "classifier/classifier.h"

/* Steps before a range, and after it, that decide the views within it. */
enum { VIEW_LEAD_IN = 128, VIEW_LEAD_OUT = 32 };

typedef struct Stepper Stepper;

/* NULL if memory ran out. */
Stepper *ss_stepper_open(void);
void ss_stepper_close(Stepper *stepper);

/* Copies the next frame's picture, which is in host memory, and fills in the frame's luminance and motion. Take all
 * steps that are ready before adding another. */
void ss_stepper_add(Stepper *stepper, const uint8_t *picture, FrameFacts *frame);

/* After the last frame. */
void ss_stepper_end(Stepper *stepper);

/* Writes the next step's picture and its thumbnail, to which `step` then points. False if none is ready. */
bool ss_stepper_take(Stepper *stepper, uint8_t *picture, HalfPicture *thumbnail, StepFacts *step);
