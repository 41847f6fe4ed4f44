#include "app/viewer/frames.h"

enum { KEPT_PIXELS = 64 << 20 };

bool frames_open(Frames *frames, const shotseg_video *video, const FrameLog *log, int threads, shotseg_error *error) {
    const int fitting = KEPT_PIXELS / SS_MAX(video->width * video->height, 1);
    *frames = (Frames){.video = video, .log = log, .capacity = SS_CLAMP(fitting, 2, MOST_KEPT_FRAMES)};
    return ss_reader_open_video(&frames->reader, video, threads, error);
}

static bool decode(Frames *frames, int64_t number) {
    const int64_t slot = number % frames->capacity, keyframe = ss_log_keyframe(frames->log, number);
    if (!ss_reader_seek(&frames->reader, ss_log_position(frames->log, frames->video, number),
                        ss_log_position(frames->log, frames->video, keyframe)))
        return false;
    av_frame_free(&frames->kept[slot]);
    frames->numbers[slot] = number;
    frames->kept[slot] = av_frame_clone(frames->reader.frame);
    return frames->kept[slot] != NULL;
}

const AVFrame *frames_get(Frames *frames, int64_t number) {
    const int64_t slot = number % frames->capacity, behind = frames->reader.timeline.frames - number;
    if (frames->kept[slot] && frames->numbers[slot] == number)
        return frames->kept[slot];
    /* Someone who steps back will step back again, so the frames before this one are decoded and kept too. */
    const bool stepping_back = behind > 0 && behind <= 2 * frames->capacity;
    const int64_t first =
        stepping_back ? SS_MAX(number - frames->capacity + 1, ss_log_keyframe(frames->log, number)) : number;
    for (int64_t frame = first; frame <= number; frame++)
        if (!decode(frames, frame))
            return NULL;
    return frames->kept[slot];
}

void frames_close(Frames *frames) {
    for (int i = 0; i < MOST_KEPT_FRAMES; i++)
        av_frame_free(&frames->kept[i]);
    ss_reader_close(&frames->reader);
}

cairo_surface_t *frame_view_update(FrameView *view, Frames *frames, int64_t number, int width, int height) {
    if (view->number == number && view->width == width && view->height == height)
        return view->surface;
    g_clear_pointer(&view->surface, cairo_surface_destroy);
    *view = (FrameView){view->display, NULL, number, width, height};
    const AVFrame *frame = frames_get(frames, number);
    if (!frame)
        return NULL;
    Bitmap picture;
    if (!ss_display_frame(&view->display, frame, frames->video, width, height, &picture, NULL))
        return NULL;
    view->surface = ss_surface_of_bitmap(&picture);
    ss_bitmap_free(&picture);
    return view->surface;
}

void frame_view_free(FrameView *view) {
    g_clear_pointer(&view->surface, cairo_surface_destroy);
    ss_display_free(&view->display);
}
