/* Frame-exact clips: the video is decoded once, and each frame goes to the clip that its number belongs to. */
#include "decode/frame_reader.h"
#include "decode/picture/display.h"
#include "decode/picture/tone_map.h"
#include "export/clips/file/side_data.h"
#include "export/clips/picture/picture_track.h"
#include "export/clips/tracks/sound_tracks.h"
#include "export/clips/tracks/subtitles.h"
#include "export/clips/tracks/tracks.h"

#include <inttypes.h>

enum { FRAMES_WORTH_A_SEEK = 300 };

typedef struct {
    Split *split;
    Reader reader;
    Display display;
    Bitmap shown;
    AVFrame shown_view;
    const AVFrame *picture; /* the reader's frame, or that view */
    AVFrame *model, *rival; /* the picture whose size and shape the clip has, and the last that had others */
    int64_t misfits;
    AVFormatContext *muxer;
    PictureTrack video;
    SoundTracks sounds;
    Subtitles subtitles;
} Cutter;

static int open_clip(Cutter *cutter, Clip *clip) {
    const Input *input = &cutter->reader.input;
    int status = ss_muxer_open(&cutter->muxer, cutter->split, clip, input->format, clip->wanted.start.pts);
    if (status >= 0)
        status = ss_picture_track_open(&cutter->video, cutter->muxer, cutter->split, input->stream, cutter->model);
    if (status >= 0)
        status = ss_sound_tracks_start(&cutter->sounds, cutter->muxer);
    if (status >= 0)
        status = ss_subtitles_start(&cutter->subtitles, cutter->muxer, clip->wanted.start.pts, clip->wanted.end.pts);
    return status < 0 ? status : ss_muxer_start(cutter->muxer);
}

/* Adds the picture at `pts`, or the end if it is NULL, and the other tracks up to there. */
static int advance(Cutter *cutter, const Clip *clip, const AVFrame *picture, int64_t pts) {
    const int64_t start = clip->wanted.start.pts;
    int status = ss_picture_track_add(&cutter->video, cutter->muxer, picture, pts - start);
    if (status >= 0)
        status =
            ss_sound_tracks_write(&cutter->sounds, cutter->muxer, start, pts, cutter->video.encoder.tick, !picture);
    return status < 0 ? status : ss_subtitles_write(&cutter->subtitles, cutter->muxer, pts);
}

/* No player shows linear light rightly, so that is brought to a screen's, as a proxy's pictures are. */
static bool take_picture(Cutter *cutter, shotseg_error *error) {
    Split *split = cutter->split;
    cutter->picture = cutter->reader.frame;
    split->as_shown = split->proxy_side || ss_frame_linear(cutter->picture);
    if (!split->as_shown)
        return true;
    ss_bitmap_free(&cutter->shown);
    if (!ss_display_frame(&cutter->display, cutter->reader.frame, &split->result->video, split->proxy_side,
                          split->proxy_side, &cutter->shown, error))
        return false;
    cutter->picture = &cutter->shown_view;
    cutter->shown_view = ss_bitmap_frame(&cutter->shown);
    cutter->shown_view.color_primaries = AVCOL_PRI_BT709;
    cutter->shown_view.color_trc = AVCOL_TRC_BT709;
    cutter->shown_view.sample_aspect_ratio = (AVRational){1, 1};
    return true;
}

static bool reach(Cutter *cutter, shotseg_position start, int64_t frame, shotseg_error *error) {
    Reader *reader = &cutter->reader;
    const char *path = cutter->split->result->video.path;
    const int64_t ahead = frame - reader->timeline.frames;
    bool going =
        frame != start.frame || (ahead >= -1 && ahead <= FRAMES_WORTH_A_SEEK) || ss_reader_seek(reader, start, start);
    while (going && reader->timeline.frames <= frame)
        going = ss_reader_next(reader);
    if (reader->decoder.out_of_memory)
        return ss_fail(error, SHOTSEG_ERROR_MEMORY, "%s: out of memory", path);
    return ss_read_intact(&reader->input, error) &&
           (going || ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: cannot read frame %" PRId64, path, frame)) &&
           ss_split_carry_on(cutter->split, frame, error) && take_picture(cutter, error);
}

static int keep(AVFrame **kept, const AVFrame *picture) {
    av_frame_free(kept);
    return (*kept = av_frame_clone(picture)) ? 0 : AVERROR(ENOMEM);
}

static int add_picture(Cutter *cutter, const Clip *clip) {
    const AVFrame *picture = cutter->picture, *model = cutter->model;
    const shotseg_video *video = &cutter->split->result->video;
    const bool misfit = picture->width != model->width || picture->height != model->height ||
                        ss_frame_pixel_aspect(picture, video) != ss_frame_pixel_aspect(model, video);
    cutter->misfits += misfit;
    const int status = misfit ? keep(&cutter->rival, picture) : 0;
    return status < 0 ? status : advance(cutter, clip, picture, cutter->reader.position.pts);
}

/* Without a model, the first picture is taken for it. */
static bool encode_clip(Cutter *cutter, Clip *clip, shotseg_error *error) {
    const shotseg_span span = clip->wanted;
    cutter->misfits = errno = 0;
    bool read = reach(cutter, span.start, span.start.frame, error);
    int status = !read ? AVERROR_EXIT : cutter->model ? 0 : keep(&cutter->model, cutter->picture);
    if (status >= 0)
        status = open_clip(cutter, clip);
    const bool refused = status == AVERROR(EINVAL) || status == AVERROR_EXTERNAL || status == AVERROR_OPTION_NOT_FOUND;
    for (int64_t frame = span.start.frame; frame < span.end.frame && status >= 0; frame++) {
        read = reach(cutter, span.start, frame, error);
        status = read ? add_picture(cutter, clip) : AVERROR_EXIT;
    }
    if (status >= 0)
        status = advance(cutter, clip, NULL, SS_MAX(span.end.pts, cutter->reader.position.pts + 1));
    status = ss_muxer_close(&cutter->muxer, status);
    const char *refusal = refused ? "the encoder refuses this video, --preset, --crf or --container" : NULL;
    const bool written = read && (status >= 0 || ss_clip_fail(cutter->split, clip, status, refusal, error));
    ss_picture_track_close(&cutter->video);
    return ss_sound_tracks_end(&cutter->sounds, cutter->split, written ? error : NULL) && written;
}

/* A broadcast's aspect often changes a few frames after the cut. The clip is then made again, as most of it is. */
static bool make_clip(Cutter *cutter, Clip *clip, shotseg_error *error) {
    Split *split = cutter->split;
    av_frame_free(&cutter->model);
    bool made = encode_clip(cutter, clip, error);
    if (made && 2 * cutter->misfits > clip->wanted.end.frame - clip->wanted.start.frame) {
        av_frame_free(&cutter->model);
        cutter->model = g_steal_pointer(&cutter->rival);
        ss_sound_tracks_close(&cutter->sounds);
        made = ss_sound_tracks_open(&cutter->sounds, split, &cutter->reader.input, error) &&
               encode_clip(cutter, clip, error);
    }
    if (made && cutter->misfits)
        ss_split_warn(split, "%s: %" PRId64 " frames of another size or shape are fitted to it", clip->name,
                      cutter->misfits);
    if (made && !split->as_shown && clip == split->clips.items)
        ss_check_records(split, clip, cutter->reader.input.stream, cutter->model);
    return made;
}

bool ss_encode_clips(Split *split, shotseg_error *error) {
    Cutter cutter = {split};
    const Input *input = &cutter.reader.input;
    bool going = ss_reader_open_video(&cutter.reader, &split->result->video, split->settings->threads, error) &&
                 ss_sound_tracks_open(&cutter.sounds, split, input, error) &&
                 (split->proxy_side || ss_subtitles_read(&cutter.subtitles, split, input, error));
    if (going)
        ss_warn_of_other_tracks(split, input);
    for (size_t i = 0; i < split->clips.count && going; i++)
        going = make_clip(&cutter, &split->clips.items[i], error);
    ss_subtitles_close(&cutter.subtitles);
    ss_sound_tracks_close(&cutter.sounds);
    av_frame_free(&cutter.model);
    av_frame_free(&cutter.rival);
    ss_bitmap_free(&cutter.shown);
    ss_display_free(&cutter.display);
    ss_reader_close(&cutter.reader);
    return going;
}
