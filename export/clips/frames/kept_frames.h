/* Frames that a detection keeps in memory, so that shotseg_frames need not decode them again.
 *
 * They are just what reading the video again would give. So nothing is lost but time where one is missing: past the
 * limit of memory, or where the detection decodes a frame roughly or not at all. */
#pragma once

#include "decode/observer.h"
#include "decode/picture/display.h"
#include "export/clips/clip_shape.h"

/* Its settings are a ClipShape with a size. With `fps`, it keeps the frame that is shown at each multiple of 1 / fps
 * seconds, and otherwise all. */
extern const Observer KEPT_FRAMES_OBSERVER;

/* NULL unless the result's detection kept that frame in that shape. */
const Bitmap *ss_kept_frame(const shotseg_result *result, const ClipShape *shape, int64_t frame);
