#include "decode/source/input.h"

#include "base/error.h"
#include "base/list.h"
#include "decode/source/container.h"
#include "decode/source/editing_facts.h"
#include "decode/source/file_kind.h"

#include <libavcodec/avcodec.h>
#include <libavutil/avstring.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/parseutils.h>

static const shotseg_ratio USUAL_FRAME_RATE = {25, 1};
enum { LONG_PROBE_SECONDS = 120, LONG_PROBE_BYTES = 100 << 20 };

bool ss_demuxed_by(const Input *input, const char *names) {
    return av_match_list(input->format->iformat->name, names, ',');
}

static bool is_video(const AVStream *stream) {
    return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
           !(stream->disposition & (AV_DISPOSITION_ATTACHED_PIC | AV_DISPOSITION_TIMED_THUMBNAILS));
}

static bool within_limits(const AVStream *stream, shotseg_error *error) {
    if (!ss_check_picture_size(stream->codecpar->width, stream->codecpar->height, error))
        return false;
    if (avformat_index_get_entries_count(stream) > SHOTSEG_MAX_FRAMES)
        return ss_fail(error, SHOTSEG_ERROR_LIMIT, "more than the limit of %d frames", SHOTSEG_MAX_FRAMES);
    return true;
}

/* Probing decodes frames, so it too must stop at the limit. */
static bool probe(Input *input, shotseg_error *error) {
    AVFormatContext *format = input->format;
    const unsigned count = format->nb_streams;
    for (unsigned i = 0; i < count; i++)
        if (is_video(format->streams[i]) && !within_limits(format->streams[i], error))
            return false;
    AVDictionary **settings = av_calloc(count + 1, sizeof(AVDictionary *));
    if (!settings)
        return ss_out_of_memory(error);
    for (unsigned i = 0; i < count; i++) {
        av_dict_set_int(&settings[i], "max_pixels", SHOTSEG_MAX_PIXELS, 0);
        av_dict_set(&settings[i], "skip_loop_filter", "all", 0);
    }
    /* A failure here may concern another stream; the chosen one is judged by decoding it. */
    const int status = avformat_find_stream_info(format, settings);
    for (unsigned i = 0; i < count; i++)
        av_dict_free(&settings[i]);
    av_free(settings);
    if (status == AVERROR(ENOMEM))
        return ss_out_of_memory(error);
    return ss_input_intact(input, error);
}

/* 0 if unknown. Matroska counts no frames, but its muxers tag each track with a duration. */
static double stated_frames(const AVStream *stream) {
    const AVDictionaryEntry *entry = av_dict_get(stream->metadata, "DURATION", NULL, AV_DICT_IGNORE_SUFFIX);
    int64_t microseconds;
    if (stream->nb_frames > 0 || !entry || av_parse_time(&microseconds, entry->value, 1) != 0)
        return (double)SS_MAX(stream->nb_frames, 0);
    const double rate = stream->avg_frame_rate.den ? av_q2d(stream->avg_frame_rate) : USUAL_FRAME_RATE.num;
    return microseconds <= 200000 ? 1 : (double)microseconds / AV_TIME_BASE * rate;
}

/* A cover, a motion photo's stills or a chapter's thumbnails. */
static bool holds_stills(const AVFormatContext *format, const AVStream *stream) {
    const double frames = stated_frames(stream);
    for (unsigned i = 0; frames > 1 && i < format->nb_streams; i++)
        if (is_video(format->streams[i]) && stated_frames(format->streams[i]) > (frames < 10 ? 2 : 10) * frames)
            return true;
    return frames == 1;
}

/* Moving pictures beat stills, then those that can be decoded, then the larger picture wins. */
static int64_t prominence(const AVFormatContext *format, const AVStream *stream) {
    const int64_t pixels = (int64_t)stream->codecpar->width * stream->codecpar->height;
    if (holds_stills(format, stream))
        return 0;
    if (!avcodec_find_decoder(stream->codecpar->codec_id))
        return 1;
    return 2 + pixels;
}

static bool choose_stream(Input *input, int wanted, shotseg_error *error) {
    int videos = 0;
    input->stream_named = wanted >= 0;
    for (unsigned i = 0; i < input->format->nb_streams; i++) {
        AVStream *stream = input->format->streams[i];
        input->video.audio_tracks += stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
        if (!is_video(stream))
            continue;
        const bool best_so_far =
            !input->stream || prominence(input->format, stream) > prominence(input->format, input->stream);
        if (input->stream_named ? videos == wanted : best_so_far) {
            input->stream = stream;
            input->video.stream = videos;
        }
        videos++;
    }
    if (!videos && !input->video.audio_tracks && ss_named_as_video(input->path))
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "holds no video stream, and no sound: it is broken or cut short");
    if (!videos)
        return ss_fail(error, SHOTSEG_ERROR_NOT_VIDEO, "holds no video stream");
    if (!input->stream)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "has no video stream %d; its last is %d", wanted, videos - 1);
    return within_limits(input->stream, error);
}

static bool picture_size_known(const AVFormatContext *format) {
    for (unsigned i = 0; i < format->nb_streams; i++)
        if (is_video(format->streams[i]) && format->streams[i]->codecpar->width > 0)
            return true;
    return false;
}

static bool find_streams(Input *input, const shotseg_options *options, shotseg_error *error) {
    if (!ss_container_open(input, options, error))
        return false;
    if (!probe(input, error))
        return false;
    if (ss_demuxed_by(input, "image2") && !options->sequence && !ss_named_as_image(input->path))
        return ss_fail(error, SHOTSEG_ERROR_NOT_VIDEO, "not a video file"); /* known by its extension alone */
    const bool may_be_capture = ss_demuxed_by(input, "mpegts,mpeg,flv,matroska,wtv,h264,hevc");
    if (picture_size_known(input->format) || input->piped || !may_be_capture)
        return true;

    /* In a capture, the first whole picture may come long after the sound begins, so probe again and further. */
    ss_container_close(input);
    if (!ss_container_open(input, options, error))
        return false;
    input->format->max_analyze_duration = (int64_t)LONG_PROBE_SECONDS * AV_TIME_BASE;
    input->format->probesize = LONG_PROBE_BYTES;
    return probe(input, error);
}

const void *ss_stream_side_data(const AVStream *stream, enum AVPacketSideDataType type) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100)
    const AVPacketSideData *side =
        av_packet_side_data_get(stream->codecpar->coded_side_data, stream->codecpar->nb_coded_side_data, type);
    return side ? side->data : NULL;
#else
    return av_stream_get_side_data(stream, type, NULL);
#endif
}

void ss_read_display_matrix(const int32_t *matrix, shotseg_video *video) {
    video->mirrored = (int64_t)matrix[0] * matrix[4] < (int64_t)matrix[1] * matrix[3];
    const double side = video->mirrored ? -1 : 1, clockwise = atan2(side * matrix[1], side * matrix[0]);
    video->rotation = (int)((4 + lround(clockwise / M_PI_2)) % 4) * 90;
}

/* FFmpeg reports it from version 7.1 on, and leaves the cutting to its callers. */
static void read_container_crop(Input *input) {
    const uint8_t *sides = NULL;
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 10, 100)
    sides = ss_stream_side_data(input->stream, AV_PKT_DATA_FRAME_CROPPING);
#endif
    if (!sides || (int64_t)AV_RL32(sides) + AV_RL32(sides + 4) >= input->video.height ||
        (int64_t)AV_RL32(sides + 8) + AV_RL32(sides + 12) >= input->video.width)
        return;
    for (int i = 0; i < 4; i++)
        input->crop[i] = (int)AV_RL32(sides + 4 * i);
    input->video.height -= input->crop[0] + input->crop[1];
    input->video.width -= input->crop[2] + input->crop[3];
}

static const char *tag(const Input *input, const char *name) {
    const AVDictionaryEntry *entry = av_dict_get(input->stream->metadata, name, NULL, 0);
    if (!entry)
        entry = av_dict_get(input->format->metadata, name, NULL, 0);
    for (unsigned i = 0; !entry && i < input->format->nb_streams; i++)
        entry = av_dict_get(input->format->streams[i]->metadata, name, NULL, 0);
    return entry ? entry->value : NULL;
}

static shotseg_ratio ratio_or(AVRational ratio, shotseg_ratio fallback) {
    return ratio.num > 0 && ratio.den > 0 ? (shotseg_ratio){ratio.num, ratio.den} : fallback;
}

static void describe(Input *input, const shotseg_options *options) {
    AVFormatContext *format = input->format;
    AVStream *stream = input->stream;
    shotseg_video *video = &input->video;

    video->codec = avcodec_get_name(stream->codecpar->codec_id);
    video->timecode = tag(input, "timecode");
    video->reel = tag(input, "reel_name");
    video->width = stream->codecpar->width;
    video->height = stream->codecpar->height;
    read_container_crop(input);
    const int32_t *matrix = ss_stream_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX);
    if (matrix)
        ss_read_display_matrix(matrix, video);
    video->clock_start =
        format->start_time == AV_NOPTS_VALUE || options->frame_rate.num ? 0 : (double)format->start_time / AV_TIME_BASE;
    video->sequence = options->sequence;
    video->pixel_aspect = ratio_or(av_guess_sample_aspect_ratio(format, stream, NULL), (shotseg_ratio){1, 1});
    video->frame_rate = ratio_or(av_guess_frame_rate(format, stream, NULL), USUAL_FRAME_RATE);
    video->time_base = ratio_or(stream->time_base, (shotseg_ratio){1, AV_TIME_BASE});

    const double counted = (double)format->duration / AV_TIME_BASE * video->frame_rate.num / video->frame_rate.den;
    const bool states_frames = stream->nb_frames > 0 && !(ss_counts_ticks(input) && counted > 0);
    input->expected_frames = states_frames ? stream->nb_frames : (int64_t)SS_CLAMP(counted, 0, 1e15);
    const char *demuxer = format->iformat->name;
    const bool images = strcmp(demuxer, "image2") == 0 || strstr(demuxer, "_pipe") || strcmp(demuxer, "ico") == 0;
    const bool stream_of_images = input->piped || av_match_ext(input->path, "mjpeg,mjpg");
    input->still = images && !options->sequence && !stream_of_images;
    /* Raw Dirac and VC-2 give picture numbers for timestamps, in units that do not suit them. */
    const bool timed_by_rate = options->frame_rate.num > 0 || strcmp(demuxer, "dirac") == 0;
    if (options->frame_rate.num > 0)
        video->frame_rate = options->frame_rate;
    if (timed_by_rate)
        video->time_base = (shotseg_ratio){video->frame_rate.den, video->frame_rate.num};
    /* An image's timestamp is its number, which keeps the time across one that cannot be decoded. */
    input->retimed = timed_by_rate && !options->sequence;
}

static bool open_input(Input *input, const shotseg_video *place, const shotseg_options *options, shotseg_error *error) {
    input->path = strdup(place->path);
    if (!input->path)
        return ss_out_of_memory(error);
    input->video = (shotseg_video){.path = input->path, .source = place->source};
    if (place->parts) {
        input->video.parts = ss_copy_strings(place->parts);
        if (!input->video.parts)
            return ss_out_of_memory(error);
    }
    if (!find_streams(input, options, error))
        return false;
    if (!choose_stream(input, options->stream, error))
        return false;
    describe(input, options);
    ss_add_editing_facts(input);
    return true;
}

bool ss_input_open_place(Input *input, const shotseg_video *place, const shotseg_options *options,
                         shotseg_error *error) {
    static const shotseg_options defaults = SHOTSEG_OPTIONS_INIT;
    *input = (Input){0};
    if (open_input(input, place, options ? options : &defaults, error))
        return true;
    ss_name_file(error, place->path);
    ss_input_close(input);
    return false;
}

bool ss_input_open(Input *input, const char *path, const shotseg_options *options, shotseg_error *error) {
    return ss_input_open_place(input, &(shotseg_video){.path = path}, options, error);
}

bool ss_input_intact(const Input *input, shotseg_error *error) {
    if (input->bytes && input->bytes->fault)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s", input->bytes->fault);
    return true;
}

bool ss_joined_tracks_agree(const Input *input, shotseg_error *error) {
    if (!input->part_with_other_tracks)
        return true;
    return ss_fail(error, SHOTSEG_ERROR_INPUT,
                   "%s: its sound or subtitles differ from those of %s in codec, rate or channels, so they cannot be "
                   "joined; add --no-audio, or split the parts one by one",
                   input->part_with_other_tracks, input->path);
}

void ss_input_close(Input *input) {
    ss_container_close(input);
    free(input->path);
    free((void *)input->video.parts);
    *input = (Input){0};
}
