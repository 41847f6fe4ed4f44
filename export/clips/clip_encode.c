/* Frame-exact clips: the video is decoded once, and each frame goes to the clip that its number belongs to.
 *
 * A clip's encoder is set up from its first picture. If later ones prove that wrong, because most have another size
 * or some are transparent, the clip is made again. */
#include "decode/frame_reader.h"
#include "decode/frame_times.h"
#include "decode/picture/display.h"
#include "export/clips/file/losses.h"
#include "export/clips/file/side_data.h"
#include "export/clips/picture/picture_track.h"
#include "export/clips/picture/reshaping.h"
#include "export/clips/picture/sei.h"
#include "export/clips/tracks/sound_tracks.h"
#include "export/clips/tracks/subtitles.h"
#include "export/clips/tracks/tracks.h"
#include "result/shots.h"

#include <inttypes.h>
#include <libavutil/avstring.h>

enum { FRAMES_WORTH_A_SEEK = 300, FEWEST_ROWS_OF_FIELDS = 8 };

typedef struct {
    Split *split;
    const shotseg_video *video;
    Reader reader;
    Reshaper reshaper;
    SoundTracks sounds;
    Subtitles subtitles;
    LossReporter losses;
    AVFrame *hdr10_levels; /* as its side data; NULL until they have been looked for */

    /* Of the clip being made. */
    Clip *clip;
    Muxer muxer;
    PictureTrack pictures;
    PictureTraits traits;
    EncoderChoice choice;
    AVFrame *model;  /* the picture whose size, shape and fields the clip has */
    AVFrame *rival;  /* the last picture that had others */
    int64_t rivals;  /* how many did */
    int64_t misfits; /* how many of those differed in size or shape */
    bool unreadable; /* the failure was the source's, and the error says so already */
    bool refused;    /* the failure was the encoder's refusal of its settings */
} Cutter;

/* Where the keyframes are known, all that a frame does not need is passed over. */
static bool reach_frame(Cutter *cutter, int64_t frame) {
    Reader *reader = &cutter->reader;
    const FrameLog *times = ss_split_times(cutter->split);
    const shotseg_position start = cutter->clip->wanted.start;
    const int64_t ahead = frame - reader->timeline.frames;
    if (times && ahead != 0 && ahead != -1)
        return ss_go_to_frame(reader, times, cutter->video, frame, NULL);
    bool found = true;
    if (frame == start.frame && (ahead < -1 || ahead > FRAMES_WORTH_A_SEEK))
        found = ss_reader_seek(reader, start, start);
    while (found && reader->timeline.frames <= frame)
        found = ss_reader_next(reader);
    return found;
}

/* Leaves the frame in the reader. */
static bool read_frame(Cutter *cutter, int64_t frame, shotseg_error *error) {
    Reader *reader = &cutter->reader;
    const bool found = reach_frame(cutter, frame);
    if (reader->decoder.out_of_memory)
        return ss_fail(error, SHOTSEG_ERROR_MEMORY, "%s: out of memory", cutter->video->path);
    if (!ss_read_intact(&reader->input, error))
        return false;
    if (!found)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: cannot read frame %" PRId64, cutter->video->path, frame);
    return ss_split_carry_on(cutter->split, frame, error);
}

static int source_failed(Cutter *cutter) {
    cutter->unreadable = true;
    return AVERROR_EXIT;
}

static int remember(AVFrame **place, const AVFrame *picture) {
    av_frame_free(place);
    *place = av_frame_clone(picture);
    return *place ? 0 : AVERROR(ENOMEM);
}

static bool may_hide_hdr10_levels(const Cutter *cutter) {
    const AVStream *stream = cutter->reader.input.stream;
    const AVFrame *model = cutter->model;
    const bool may_be_hdr = ss_format_depth(model->format) > 8 || model->color_trc == AVCOL_TRC_SMPTE2084;
    return may_be_hdr && stream->codecpar->codec_id == AV_CODEC_ID_H264 && !cutter->video->sequence &&
           !ss_find_side_data(stream, model, AV_PKT_DATA_MASTERING_DISPLAY_METADATA) &&
           !ss_find_side_data(stream, model, AV_PKT_DATA_CONTENT_LIGHT_LEVEL);
}

static int find_hdr10_levels(Cutter *cutter, shotseg_error *error) {
    cutter->hdr10_levels = av_frame_alloc();
    if (!cutter->hdr10_levels)
        return AVERROR(ENOMEM);
    Input input;
    if (!ss_open_tracks(&input, cutter->video, error))
        return source_failed(cutter);
    const bool read = ss_read_hdr10_levels(&input, cutter->hdr10_levels);
    ss_input_close(&input);
    return read ? 0 : AVERROR(ENOMEM);
}

static int add_hdr10_levels_to_model(Cutter *cutter, shotseg_error *error) {
    if (!may_hide_hdr10_levels(cutter))
        return 0;
    const int status = cutter->hdr10_levels ? 0 : find_hdr10_levels(cutter, error);
    if (status < 0)
        return status;
    for (int i = 0; i < cutter->hdr10_levels->nb_side_data; i++) {
        const AVFrameSideData *level = cutter->hdr10_levels->side_data[i];
        AVFrameSideData *copy = av_frame_new_side_data(cutter->model, level->type, level->size);
        if (!copy)
            return AVERROR(ENOMEM);
        memcpy(copy->data, level->data, level->size);
    }
    return 0;
}

static int start_sound(Cutter *cutter) {
    int status = 0;
    for (unsigned i = 0; i < cutter->reader.input.format->nb_streams && status >= 0; i++)
        status = ss_sound_tracks_start(&cutter->sounds, &cutter->muxer, (int)i);
    return status;
}

/* In microseconds from frame 0. At another rate, the clip ends with its last whole frame. */
static int64_t end_of_clip(const Cutter *cutter) {
    const shotseg_span span = cutter->clip->wanted;
    const shotseg_ratio fps = cutter->split->settings->shape.fps;
    const int64_t end = ss_microseconds(cutter->video, span.end.pts);
    if (!fps.num)
        return end;
    const int64_t length =
        av_rescale(ss_clip_frames(cutter->split, cutter->clip), (int64_t)fps.den * AV_TIME_BASE, fps.num);
    return SS_MIN(end, ss_microseconds(cutter->video, span.start.pts) + length);
}

static int open_file(Cutter *cutter) {
    const Input *source = &cutter->reader.input;
    const shotseg_span span = cutter->clip->wanted;
    Muxer *muxer = &cutter->muxer;
    int status = ss_muxer_open(muxer, cutter->split, cutter->clip, source, span.start.pts);
    if (status < 0)
        return status;
    status = ss_picture_track_open(&cutter->pictures, muxer, cutter->choice, source->stream, cutter->model);
    if (status < 0)
        return status;
    cutter->clip->width = cutter->pictures.encoder.codec->width;
    cutter->clip->height = cutter->pictures.encoder.codec->height;
    status = start_sound(cutter);
    if (status < 0)
        return status;
    status = ss_subtitles_start(&cutter->subtitles, muxer, ss_microseconds(cutter->video, span.start.pts),
                                end_of_clip(cutter));
    if (status < 0)
        return status;
    return ss_muxer_start(muxer);
}

/* Without a model, the clip's first picture is taken for it. */
static int start_clip(Cutter *cutter, shotseg_error *error) {
    const shotseg_position start = cutter->clip->wanted.start;
    if (!read_frame(cutter, start.frame, error))
        return source_failed(cutter);
    if (!ss_sound_tracks_go_to(&cutter->sounds, cutter->split, ss_microseconds(cutter->video, start.pts), error))
        return source_failed(cutter);
    const AVFrame *picture = ss_reshape(&cutter->reshaper, cutter->split, cutter->clip, cutter->reader.frame, error);
    if (!picture)
        return source_failed(cutter);
    int status = cutter->model ? 0 : remember(&cutter->model, picture);
    if (status < 0)
        return status;
    status = add_hdr10_levels_to_model(cutter, error);
    if (status < 0)
        return status;
    ss_add_picture_traits(&cutter->traits, cutter->model);
    cutter->traits.interlaced = ss_frame_interlaced(cutter->model) && cutter->model->height >= FEWEST_ROWS_OF_FIELDS;
    cutter->choice = ss_choose_encoder(cutter->split->settings, cutter->model, cutter->traits);
    status = open_file(cutter);
    cutter->refused = status == AVERROR(EINVAL) || status == AVERROR_EXTERNAL || status == AVERROR_OPTION_NOT_FOUND;
    return status;
}

static int compare_with_model(Cutter *cutter, const AVFrame *picture) {
    const AVFrame *model = cutter->model;
    const bool misfit = picture->width != model->width || picture->height != model->height ||
                        ss_frame_pixel_aspect(picture, cutter->video) != ss_frame_pixel_aspect(model, cutter->video);
    ss_add_picture_traits(&cutter->traits, picture);
    cutter->misfits += misfit;
    if (!misfit && ss_frame_interlaced(picture) == ss_frame_interlaced(model))
        return 0;
    cutter->rivals++;
    return remember(&cutter->rival, picture);
}

/* Adds a decoded frame at `time`, in the ticks of the clip's pictures, and the other tracks up to there. */
static int add_picture(Cutter *cutter, const AVFrame *frame, int64_t time, shotseg_error *error) {
    Muxer *muxer = &cutter->muxer;
    const AVFrame *picture = ss_reshape(&cutter->reshaper, cutter->split, cutter->clip, frame, error);
    if (!picture)
        return source_failed(cutter);
    ss_inventory_add_frame(&muxer->inventory, frame);
    int status = compare_with_model(cutter, picture);
    if (status < 0)
        return status;
    status = ss_picture_track_add(&cutter->pictures, muxer, picture, time);
    if (status < 0)
        return status;
    const int64_t now = ss_microseconds(cutter->video, cutter->clip->wanted.start.pts) +
                        av_rescale_q(time, cutter->pictures.encoder.tick, AV_TIME_BASE_Q);
    status = ss_sound_tracks_write(&cutter->sounds, muxer, now - 1);
    if (status < 0)
        return status;
    return ss_subtitles_write(&cutter->subtitles, muxer, now);
}

/* A result of a range also ends at `video->frames`, so only the reader can tell. */
static bool video_ends_here(Cutter *cutter) {
    if (cutter->reader.timeline.frames < cutter->video->frames)
        return false;
    return !ss_reader_next(&cutter->reader);
}

/* `length` is in the ticks of the clip's pictures, and `end` in microseconds from frame 0. */
static int finish_tracks(Cutter *cutter, int64_t length, int64_t end) {
    Muxer *muxer = &cutter->muxer;
    int status = ss_picture_track_add(&cutter->pictures, muxer, NULL, length);
    if (status < 0)
        return status;
    const bool video_ends = video_ends_here(cutter);
    status = ss_subtitles_finish(&cutter->subtitles, muxer, video_ends);
    if (status < 0)
        return status;
    return ss_sound_tracks_finish(&cutter->sounds, muxer, end, video_ends);
}

static int encode_every_frame(Cutter *cutter, shotseg_error *error) {
    const shotseg_span span = cutter->clip->wanted;
    const Reader *reader = &cutter->reader;
    for (int64_t frame = span.start.frame; frame < span.end.frame; frame++) {
        if (!read_frame(cutter, frame, error))
            return source_failed(cutter);
        const int status = add_picture(cutter, reader->frame, reader->position.pts - span.start.pts, error);
        if (status < 0)
            return status;
    }
    const int64_t end = SS_MAX(span.end.pts, reader->position.pts + 1);
    return finish_tracks(cutter, end - span.start.pts, ss_microseconds(cutter->video, end));
}

/* Each frame of the clip shows what the source shows at that moment, so frames are dropped or repeated. */
static int encode_at_fps(Cutter *cutter, shotseg_error *error) {
    const shotseg_span span = cutter->clip->wanted;
    const FrameLog *times = ss_split_times(cutter->split);
    const int64_t count = ss_clip_frames(cutter->split, cutter->clip);
    const double period = 1 / ss_ratio_value(cutter->split->settings->shape.fps);
    int64_t frame = span.start.frame;
    for (int64_t number = 0; number < count; number++) {
        const double moment = span.start.time + (double)number * period + TIMESTAMP_ROUNDING;
        while (frame + 1 < span.end.frame && ss_log_position(times, cutter->video, frame + 1).time <= moment)
            frame++;
        if (!read_frame(cutter, frame, error))
            return source_failed(cutter);
        const int status = add_picture(cutter, cutter->reader.frame, number, error);
        if (status < 0)
            return status;
    }
    return finish_tracks(cutter, count, end_of_clip(cutter));
}

/* Leaves the muxer's inventory for report(). */
static bool encode_clip(Cutter *cutter, shotseg_error *error) {
    ss_muxer_free(&cutter->muxer);
    cutter->rivals = cutter->misfits = 0;
    errno = 0;
    int status = start_clip(cutter, error);
    if (status >= 0)
        status =
            cutter->split->settings->shape.fps.num ? encode_at_fps(cutter, error) : encode_every_frame(cutter, error);
    status = ss_muxer_finish(&cutter->muxer, status);
    if (status < 0 && !cutter->unreadable) {
        const char *refusal = "the encoder refuses this video, --preset, --crf or --container";
        ss_clip_fail(cutter->split, cutter->clip, status, cutter->refused ? refusal : NULL, error);
    }
    ss_picture_track_close(&cutter->pictures);
    const bool intact = ss_sound_tracks_end(&cutter->sounds, cutter->split, status < 0 ? NULL : error);
    return status >= 0 && intact;
}

/* Whether the pictures that the clip turned out to have call for another model or encoder. A broadcast's aspect, for
 * one, often changes a few frames after the cut. */
static bool reconsider(Cutter *cutter) {
    if (2 * cutter->rivals > ss_clip_frames(cutter->split, cutter->clip)) {
        av_frame_free(&cutter->model);
        cutter->model = g_steal_pointer(&cutter->rival);
        return true;
    }
    const EncoderChoice choice = ss_choose_encoder(cutter->split->settings, cutter->model, cutter->traits);
    if (choice.codec != cutter->choice.codec || choice.format != cutter->choice.format)
        return true;
    cutter->choice = choice;
    return false;
}

static void explain_unusual_encoder(const Cutter *cutter) {
    const SplitSettings *settings = cutter->split->settings;
    const AVCodec *usual = ss_find_video_encoder(settings, NULL);
    const PictureTraits kept = cutter->choice.kept;
    if (cutter->choice.codec == usual)
        return;
    const char *reason = "size";
    if (kept.transparent)
        reason = "transparency";
    else if (kept.depth > 8)
        reason = "bit depth";
    else if (kept.interlaced)
        reason = "interlacing";
    const bool lossless = av_match_name(cutter->choice.codec->name, "ffv1,png");
    ss_split_warn(cutter->split, "%s is used to keep the video's %s; more players show clips made with --encoder %s%s",
                  cutter->choice.codec->name, reason, usual->name,
                  lossless ? ", and more editors open those made with --container mov" : "");
}

static void report(Cutter *cutter) {
    Split *split = cutter->split;
    Inventory *inventory = &cutter->muxer.inventory;
    if (cutter->misfits)
        ss_split_warn(split, "%s: %" PRId64 " frames of another size or shape are fitted to it", cutter->clip->name,
                      cutter->misfits);
    explain_unusual_encoder(cutter);
    if (!split->as_shown)
        ss_inventory_add_frame(inventory, cutter->model);
    if (cutter->traits.transparent || cutter->reshaper.dropped_transparency)
        ss_inventory_add(inventory, (ItemKey){ITEM_TRANSPARENCY, NO_TRACK}, 0);
    if (cutter->choice.kept.captioned)
        ss_inventory_keep(inventory, (ItemKey){ITEM_FRAME_DATA, NO_TRACK, AV_FRAME_DATA_A53_CC});
    if (split->as_shown) /* the pictures themselves are turned */
        ss_inventory_keep(inventory, (ItemKey){ITEM_SIDE_DATA, inventory->video_track, AV_PKT_DATA_DISPLAYMATRIX});
    const PictureRecipe recipe = {cutter->choice.codec, cutter->choice.format, cutter->model, cutter->traits};
    ss_report_losses(&cutter->losses, &cutter->muxer, &cutter->reader.input, &recipe);
}

/* Transparency and captions are expected again once they were seen, which spares later clips a second try. */
static bool make_clip(Cutter *cutter, Clip *clip, shotseg_error *error) {
    cutter->clip = clip;
    cutter->traits.depth = 0;
    av_frame_free(&cutter->model);
    if (!encode_clip(cutter, error))
        return false;
    if (reconsider(cutter) && !encode_clip(cutter, error))
        return false;
    if (!cutter->split->proxy_side)
        report(cutter);
    return true;
}

/* Sound cannot follow pictures that --frame-rate has given new times. A proxy takes one track, and is
 * silent if joined parts differ in their sound. */
static bool open_sound(Cutter *cutter, shotseg_error *error) {
    const Input *source = &cutter->reader.input;
    if (cutter->split->proxy_side && !ss_joined_tracks_agree(source, NULL))
        return true;
    for (unsigned i = 0; i < source->format->nb_streams && !source->retimed; i++) {
        const AVStream *stream = source->format->streams[i];
        if (!ss_track_wanted(cutter->split, source, stream, AVMEDIA_TYPE_AUDIO))
            continue;
        if (!ss_joined_tracks_agree(source, error))
            return false;
        if (!ss_sound_tracks_add(&cutter->sounds, cutter->split, source, stream, error))
            return false;
        if (cutter->split->proxy_side && cutter->sounds.count)
            break;
    }
    return true;
}

static bool make_clips(Cutter *cutter, shotseg_error *error) {
    Split *split = cutter->split;
    if (!ss_reader_open_video(&cutter->reader, cutter->video, split->settings->threads, error))
        return false;
    if (!open_sound(cutter, error))
        return false;
    if (!split->proxy_side && !ss_subtitles_read(&cutter->subtitles, split, &cutter->reader.input, error))
        return false;
    for (size_t i = 0; i < split->clips.count; i++)
        if (!make_clip(cutter, &split->clips.items[i], error))
            return false;
    return true;
}

bool ss_encode_clips(Split *split, shotseg_error *error) {
    Cutter cutter = {split, &split->result->video};
    const bool made = make_clips(&cutter, error);
    ss_muxer_free(&cutter.muxer);
    ss_loss_reporter_free(&cutter.losses);
    ss_subtitles_close(&cutter.subtitles);
    ss_sound_tracks_close(&cutter.sounds);
    av_frame_free(&cutter.model);
    av_frame_free(&cutter.rival);
    av_frame_free(&cutter.hdr10_levels);
    ss_reshaper_free(&cutter.reshaper);
    ss_reader_close(&cutter.reader);
    return made;
}
