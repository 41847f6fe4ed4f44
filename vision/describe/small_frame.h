/* A small copy of a frame, from which a describer's picture is made if that frame turns out to be wanted.
 *
 * A detection makes one of every frame, since it does not yet know where the shots start. So the copy is the cheapest
 * there is: the frame's own colours, averaged down. Only the few that are used are converted to RGB. */
#pragma once

#include "decode/picture/display.h"

#include <libavutil/buffer.h>

/* Of the part that `crop` leaves, with at most SMALL_PICTURE_SIDE pixels a side. NULL on failure. */
AVBufferRef *ss_small_frame(const AVFrame *frame, const shotseg_video *video, shotseg_rectangle crop,
                            shotseg_error *error);

/* A new RGB picture of a part of it, as a player shows that. `part` is in shares of the small frame. */
bool ss_small_picture(Display *display, const AVBufferRef *small_frame, const shotseg_video *video, shotseg_box part,
                      Bitmap *picture, shotseg_error *error);
