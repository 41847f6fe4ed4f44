/* A video's frames by their numbers, as RGB pictures of one size. They are cropped and scaled as those of clips are. */
#pragma once

#include "decode/frame_reader.h"
#include "export/clips/picture/reshaping.h"

/* A new picture of a decoded frame. `content` is that of its shot, or NULL. */
bool ss_frame_as_rgb(Reshaper *reshaper, const ClipShape *shape, const shotseg_video *video, const shotseg_box *content,
                     const AVFrame *frame, Bitmap *picture, shotseg_error *error);

typedef struct {
    const shotseg_result *result; /* with its video attached, and a log that covers it */
    Reader reader;
    Reshaper reshaper;
} FrameFetcher;

/* Gives the result a log if it has none. Close the fetcher whatever the outcome. */
bool ss_fetcher_open(FrameFetcher *fetcher, shotseg_result *result, int threads, const Progress *watch,
                     shotseg_error *error);
void ss_fetcher_close(FrameFetcher *fetcher);

/* A new picture of one of the shots' frames. Rising numbers are the quickest. */
bool ss_fetch_frame(FrameFetcher *fetcher, const ClipShape *shape, int64_t frame, Bitmap *picture,
                    shotseg_error *error);
