#include "export/clips/frames/frames.h"

#include "decode/frame_times.h"
#include "result/shots.h"

#include <libavutil/imgutils.h>

bool ss_frame_as_rgb(Reshaper *reshaper, const ClipShape *shape, const shotseg_video *video, const shotseg_box *content,
                     const AVFrame *frame, Bitmap *picture, shotseg_error *error) {
    const ShapeRequest request = {shape, video, content, AV_PIX_FMT_RGB24};
    const AVFrame *shaped = ss_shape_picture(reshaper, &request, frame, error);
    if (!shaped)
        return false;
    if (!ss_bitmap_new(picture, shaped->width, shaped->height, 3, error))
        return false;
    const int row_bytes = 3 * shaped->width;
    av_image_copy_plane(picture->pixels, row_bytes, shaped->data[0], shaped->linesize[0], row_bytes, shaped->height);
    return true;
}

bool ss_fetcher_open(FrameFetcher *fetcher, shotseg_result *result, int threads, const Progress *watch,
                     shotseg_error *error) {
    *fetcher = (FrameFetcher){result};
    if (!ss_log_covers(&result->log, result) && !ss_log_result_times(&result->log, result, watch, error))
        return false;
    return ss_reader_open_video(&fetcher->reader, &result->video, threads, error);
}

void ss_fetcher_close(FrameFetcher *fetcher) {
    ss_reader_close(&fetcher->reader);
    ss_reshaper_free(&fetcher->reshaper);
}

bool ss_fetch_frame(FrameFetcher *fetcher, const ClipShape *shape, int64_t frame, Bitmap *picture,
                    shotseg_error *error) {
    const shotseg_result *result = fetcher->result;
    if (!ss_go_to_frame(&fetcher->reader, &result->log, &result->video, frame, error))
        return false;
    const shotseg_box *content = result->shots.items[ss_shot_at(result, frame)].content;
    return ss_frame_as_rgb(&fetcher->reshaper, shape, &result->video, content, fetcher->reader.frame, picture, error);
}
