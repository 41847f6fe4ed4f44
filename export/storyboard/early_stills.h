/* Makes stills during a detection, from frames that it decodes anyway, so that a storyboard has few frames to decode
 * again. The frame log marks these frames as `ready`. still_choice.c later prefers them, but may choose others. */
#pragma once

#include "decode/observer.h"
#include "export/storyboard/still_image.h"
#include "export/storyboard/storyboard.h"

/* Its settings are StoryboardSettings. The result's log must be filled by the same detection. */
extern const Observer EARLY_STILLS_OBSERVER;

/* False if there is none for this frame and these settings. Several threads may call it at once. */
bool ss_early_still(const shotseg_result *result, const StoryboardSettings *settings, int64_t frame, StillImage *image);
