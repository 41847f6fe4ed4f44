/* Single pictures and stacks of them, read from images or from a video. */
#pragma once

#include "base/progress.h"
#include "decode/frame_reader.h"
#include "decode/picture/display.h"
#include "vision/find/signature.h"
#include "vision/stills/fusion.h"

/* Pictures are shrunk to this many pixels a side before their motion or their looks are measured. */
enum { SMALL_PICTURE_SIDE = 256 };

/* Opens a video or an image and reads up to a frame. The options' on_progress may cancel. Closes the reader on failure.
 */
bool ss_read_up_to(Reader *reader, const char *path, const shotseg_options *options, int64_t frame,
                   shotseg_error *error);

/* The reader's frame as a player shows it, with at most `side` pixels a side; 0 is no limit. */
bool ss_reader_picture(const Reader *reader, int side, Bitmap *picture, shotseg_error *error);

/* Both of the above. */
bool ss_read_picture(const char *path, int64_t frame, int side, Bitmap *picture, shotseg_error *error);

/* Fills a zeroed stack with up to `count` frames, from the reader's on, of at most `side` pixels a side. */
bool ss_stack_frames(Stack *stack, int count, Reader *reader, int side, shotseg_error *error);

/* ss_clean_still into a new picture, on the hardware that the options name. */
bool ss_merged_still(const shotseg_options *options, FusionSettings settings, Stack *stack, int reference,
                     Bitmap *still, shotseg_error *error);

/* Adds a file that must hold one image. The first makes the stack, and sets the size that the others must have.
 * `exposure`, unless NULL, gets its Exif time in seconds, or 0. */
bool ss_stack_image(Stack *stack, int capacity, const char *path, double *exposure, shotseg_error *error);

/* Fails, for a frame asked of a file that has only `frames`. */
bool ss_no_such_frame(const char *path, int64_t frames, shotseg_error *error);

/* Refuses exposure times that are all the same, or do not rise with the brightness of the images at `paths`. */
bool ss_check_exposures(const Stack *stack, const double *times, char *const *paths, shotseg_error *error);

bool ss_gray_copy(const Bitmap *picture, Bitmap *gray, shotseg_error *error);

/* What a small RGB picture looks like, black bars left out. */
bool ss_view_picture(Runner *runner, const Bitmap *picture, int64_t frame, View *view, shotseg_error *error);

static inline Extent ss_extent(const Bitmap *picture) {
    return (Extent){picture->width, picture->height};
}
