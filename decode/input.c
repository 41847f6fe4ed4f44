#include "decode/input.h"

#include "core/error.h"
#include "core/list.h"
#include "decode/fingerprint.h"
#include "decode/sequence.h"

#include <libavcodec/avcodec.h>
#include <libavutil/avstring.h>
#include <libavutil/bprint.h>
#include <libavutil/display.h>
#include <sys/stat.h>

/* Demuxers that open the files or addresses that their content names, run scripts, or show text as video. */
static const char REFUSED_DEMUXERS[] = "concat,hls,applehttp,dash,imf,sdp,rtp,rtsp,sap,webm_dash_manifest,vobsub,mlv,"
                                       "avisynth,vapoursynth,lavfi,dvdvideo,tty,bin,xbin,adf,idf,svg_pipe";
static const shotseg_ratio USUAL_FRAME_RATE = {25, 1};

static bool allow_demuxers(AVDictionary **settings) {
    AVBPrint names;
    av_bprint_init(&names, 0, AV_BPRINT_SIZE_UNLIMITED);
    void *cursor = NULL;
    for (const AVInputFormat *demuxer; (demuxer = av_demuxer_iterate(&cursor));)
        if (!av_match_name(demuxer->name, REFUSED_DEMUXERS))
            av_bprintf(&names, "%s,", demuxer->name);
    const bool set = av_bprint_is_complete(&names) && av_dict_set(settings, "format_whitelist", names.str, 0) >= 0;
    av_bprint_finalize(&names, NULL);
    return set;
}

static bool check_file(Input *input, shotseg_error *error) {
    struct stat status;
    if (stat(input->path, &status) != 0)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s", strerror(errno));
    if (S_ISDIR(status.st_mode))
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "is a folder, not a video");
    input->piped = !S_ISREG(status.st_mode);
    if (!input->piped && status.st_size == 0)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "the file is empty");
    if (!input->piped && ss_fingerprint(input->path, input->fingerprint))
        input->video.fingerprint = input->fingerprint;
    return true;
}

/* The address that FFmpeg is given, with the settings that it needs; NULL on failure. */
static char *locate(Input *input, const shotseg_options *options, AVDictionary **settings, shotseg_error *error) {
    char *address;
    if (options->sequence) {
        Sequence sequence;
        if (!ss_sequence_find(&sequence, input->path, error))
            return NULL;
        av_dict_set(settings, "pattern_type", "sequence", 0);
        av_dict_set_int(settings, "start_number", sequence.first, 0);
        address = av_asprintf("file:%s", sequence.pattern);
        free(sequence.pattern);
    } else if (strcmp(input->path, "-") == 0) {
        input->piped = true;
        address = av_strdup("pipe:0");
    } else if (check_file(input, error)) {
        av_dict_set(settings, "pattern_type", "none", 0);
        address = av_asprintf("file:%s", input->path);
    } else {
        return NULL;
    }
    if (address && allow_demuxers(settings) &&
        av_dict_set(settings, "protocol_whitelist", av_strstart(address, "pipe:", NULL) ? "pipe" : "file", 0) >= 0)
        return address;
    av_free(address);
    ss_out_of_memory(error);
    return NULL;
}

static bool open_container(Input *input, const shotseg_options *options, shotseg_error *error) {
    AVDictionary *settings = NULL;
    char *address = locate(input, options, &settings, error);
    const bool located = address;
    const AVInputFormat *demuxer = options->sequence ? av_find_input_format("image2") : NULL;
    const int status = located ? avformat_open_input(&input->format, address, demuxer, &settings) : -1;
    av_dict_free(&settings);
    av_free(address);
    if (!located)
        return false;
    if (status != AVERROR_INVALIDDATA && status != AVERROR(EINVAL) && status != AVERROR_EOF)
        return status >= 0 || ss_fail(error, SHOTSEG_ERROR_INPUT, "%s", av_err2str(status));
    const AVOutputFormat *by_name = av_guess_format(NULL, input->path, NULL);
    if (by_name && by_name->video_codec != AV_CODEC_ID_NONE && !(by_name->flags & AVFMT_NOFILE) &&
        by_name->video_codec != AV_CODEC_ID_PNG)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "not a video, or its header or index is missing or broken");
    return ss_fail(error, SHOTSEG_ERROR_NOT_VIDEO, "not a video file");
}

static bool is_video(const AVStream *stream) {
    return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
           !(stream->disposition & (AV_DISPOSITION_ATTACHED_PIC | AV_DISPOSITION_TIMED_THUMBNAILS));
}

static bool within_limits(const AVStream *stream, shotseg_error *error) {
    const int width = stream->codecpar->width, height = stream->codecpar->height;
    if (width > SHOTSEG_MAX_SIDE || height > SHOTSEG_MAX_SIDE || (int64_t)width * height > SHOTSEG_MAX_PIXELS)
        return ss_fail(error, SHOTSEG_ERROR_LIMIT, "pictures of %dx%d are past the limit of %d a side and %d pixels",
                       width, height, SHOTSEG_MAX_SIDE, SHOTSEG_MAX_PIXELS);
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
    avformat_find_stream_info(format, settings);
    for (unsigned i = 0; i < count; i++)
        av_dict_free(&settings[i]);
    av_free(settings);
    return true;
}

/* Moving pictures beat a single one, then the larger picture wins. */
static int64_t prominence(const AVStream *stream) {
    const int64_t pixels = (int64_t)stream->codecpar->width * stream->codecpar->height;
    return stream->nb_frames == 1 ? 0 : pixels;
}

static bool choose_stream(Input *input, int wanted, shotseg_error *error) {
    int videos = 0;
    for (unsigned i = 0; i < input->format->nb_streams; i++) {
        AVStream *stream = input->format->streams[i];
        input->video.audio_tracks += stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
        if (!is_video(stream))
            continue;
        if (wanted < 0 ? !input->stream || prominence(stream) > prominence(input->stream) : videos == wanted) {
            input->stream = stream;
            input->video.stream = videos;
        }
        videos++;
    }
    if (!videos)
        return ss_fail(error, SHOTSEG_ERROR_NOT_VIDEO, "holds no video stream");
    if (!input->stream)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "has no video stream %d; its last is %d", wanted, videos - 1);
    return within_limits(input->stream, error);
}

static int rotation(const AVStream *stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100)
    const AVPacketSideData *side = av_packet_side_data_get(
        stream->codecpar->coded_side_data, stream->codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    const void *matrix = side ? side->data : NULL;
#else
    const void *matrix = av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, NULL);
#endif
    const double anticlockwise = matrix ? av_display_rotation_get(matrix) : 0;
    return isnan(anticlockwise) ? 0 : (int)((4 - lround(anticlockwise / 90)) % 4) * 90;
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
    video->path = input->path;
    video->codec = avcodec_get_name(stream->codecpar->codec_id);
    video->timecode = tag(input, "timecode");
    video->reel = tag(input, "reel_name");
    video->width = stream->codecpar->width;
    video->height = stream->codecpar->height;
    video->rotation = rotation(stream);
    video->sequence = options->sequence;
    video->pixel_aspect = ratio_or(av_guess_sample_aspect_ratio(format, stream, NULL), (shotseg_ratio){1, 1});
    video->frame_rate = ratio_or(av_guess_frame_rate(format, stream, NULL), USUAL_FRAME_RATE);
    video->time_base = ratio_or(stream->time_base, (shotseg_ratio){1, AV_TIME_BASE});

    const double counted = (double)format->duration / AV_TIME_BASE * video->frame_rate.num / video->frame_rate.den;
    input->expected_frames = stream->nb_frames > 0 ? stream->nb_frames : (int64_t)SS_CLAMP(counted, 0, 1e15);
    const char *demuxer = format->iformat->name;
    const bool images = strcmp(demuxer, "image2") == 0 || strstr(demuxer, "_pipe");
    const bool stream_of_images = input->piped || av_match_ext(input->path, "mjpeg,mjpg");
    input->still = images && !options->sequence && !stream_of_images;
    input->retimed = options->frame_rate.num > 0;
    if (input->retimed) {
        video->frame_rate = options->frame_rate;
        video->time_base = (shotseg_ratio){options->frame_rate.den, options->frame_rate.num};
    }
}

bool ss_input_open(Input *input, const char *path, const shotseg_options *options, shotseg_error *error) {
    static const shotseg_options defaults = SHOTSEG_OPTIONS_INIT;
    options = options ? options : &defaults;
    *input = (Input){.path = strdup(path)};
    if ((input->path || ss_out_of_memory(error)) && open_container(input, options, error) && probe(input, error) &&
        choose_stream(input, options->stream, error)) {
        describe(input, options);
        return true;
    }
    ss_name_file(error, path);
    ss_input_close(input);
    return false;
}

void ss_input_close(Input *input) {
    avformat_close_input(&input->format);
    free(input->path);
    *input = (Input){0};
}
