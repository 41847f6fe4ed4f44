/* Reading RGB pictures from image files and videos: one at a time, or several into a Stack that is to be merged. */
#pragma once

#include "base/progress.h"
#include "decode/frame_reader.h"
#include "decode/picture/display.h"
#include "vision/find/signature.h"
#include "vision/stills/fusion.h"

/* Pictures are shrunk to this many pixels a side before their motion or their signature is measured. */
enum { SMALL_PICTURE_SIDE = 256 };

/* Opens a video or an image and decodes until the reader holds `frame`. The options' on_progress may cancel.
 * On failure the reader is closed. */
bool ss_read_up_to(Reader *reader, const char *path, const shotseg_options *options, int64_t frame,
                   shotseg_error *error);

/* The reader's frame as a player shows it, with at most `side` pixels a side; 0 is no limit. */
bool ss_reader_picture(const Reader *reader, int side, Bitmap *picture, shotseg_error *error);

/* Opens a file, returns one frame of it as ss_reader_picture does, and closes the file. */
bool ss_read_picture(const char *path, int64_t frame, int side, Bitmap *picture, shotseg_error *error);

/* Fills a zeroed stack with up to `count` frames, starting with the one that the reader holds. `side` is as above. */
bool ss_stack_frames(Stack *stack, int count, Reader *reader, int side, shotseg_error *error);

/* Allocates `still` and fills it by ss_clean_still, on the backend that the options name. If the stack has too few
 * frames to merge, the still is a copy of the reference frame. */
bool ss_merged_still(const shotseg_options *options, FusionSettings settings, Stack *stack, int reference,
                     Bitmap *still, shotseg_error *error);

/* Adds an image file to a stack. The first image allocates the stack, and sets the size that the others must have.
 * Unless it is NULL, `exposure` receives the Exif exposure time in seconds, or 0 if the file has none. */
bool ss_stack_image(Stack *stack, int capacity, const char *path, double *exposure, shotseg_error *error);

/* Sets the error for a --frame that lies past the end of a file of `frames` frames, and returns false. */
bool ss_no_such_frame(const char *path, int64_t frames, shotseg_error *error);

/* Refuses exposure times that are all the same, or do not rise with the brightness of the images at `paths`. */
bool ss_check_exposures(const Stack *stack, const double *times, char *const *paths, shotseg_error *error);

bool ss_gray_copy(const Bitmap *picture, Bitmap *gray, shotseg_error *error);

/* These crop a small RGB picture in place: to a part, in shares of it, or as a detection would find a shot's content.
 */
void ss_crop_picture(Bitmap *picture, shotseg_box part);
void ss_crop_to_content(Bitmap *picture);

/* Computes the View (vision/find/signature.h) of a small RGB picture, after cropping any black bars. */
bool ss_view_picture(Runner *runner, const Bitmap *picture, int64_t frame, View *view, shotseg_error *error);

static inline Extent ss_extent(const Bitmap *picture) {
    return (Extent){picture->width, picture->height};
}
