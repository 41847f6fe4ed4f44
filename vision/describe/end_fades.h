/* Finds fades at the two ends of a video, which divide nothing and so are no transitions. */
#pragma once

#include "decode/observer.h"

/* Sets fade_in_frames of the first shot and fade_out_frames of the last. It has no settings. */
extern const Observer END_FADES_OBSERVER;
