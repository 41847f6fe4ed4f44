/* Finds a fade-in at the start of a video and a fade-out at its end. They separate no shots, so they are not
 * transitions. */
#pragma once

#include "decode/observer.h"

/* Sets fade_in_frames of the first shot and fade_out_frames of the last. It has no settings. */
extern const Observer END_FADES_OBSERVER;
