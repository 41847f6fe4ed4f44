/* Finds fades at the two ends of a video, which divide nothing and so are no transitions. */
#pragma once

#include "decode/observer.h"

/* Sets FADE_IN_FIELD and FADE_OUT_FIELD. It has no settings. */
extern const Observer END_FADES_OBSERVER;
