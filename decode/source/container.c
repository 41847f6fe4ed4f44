#include "decode/source/container.h"

#include "base/error.h"
#include "decode/source/file_kind.h"
#include "decode/source/joining.h"
#include "decode/source/sequence.h"
#include "decode/source/stated_sizes.h"

#include <libavutil/avstring.h>
#include <libavutil/bprint.h>

/* Demuxers that open the files or addresses that their content names, run scripts, or take any bytes for video. */
static const char REFUSED_DEMUXERS[] = "concat,hls,applehttp,dash,imf,sdp,rtp,rtsp,sap,webm_dash_manifest,vobsub,mlv,"
                                       "avisynth,vapoursynth,lavfi,dvdvideo,tty,bin,xbin,adf,idf,svg_pipe,"
                                       "rawvideo,bitpacked,v210,v210x,cdg";

static bool allow_demuxers(AVDictionary **settings, const AVInputFormat *chosen) {
    AVBPrint names;
    av_bprint_init(&names, 0, AV_BPRINT_SIZE_UNLIMITED);
    void *cursor = NULL;
    for (const AVInputFormat *demuxer; (demuxer = av_demuxer_iterate(&cursor));)
        if (demuxer == chosen || !av_match_list(demuxer->name, REFUSED_DEMUXERS, ','))
            av_bprintf(&names, "%s,", demuxer->name);
    int status = AVERROR(ENOMEM);
    if (av_bprint_is_complete(&names))
        status = av_dict_set(settings, "format_whitelist", names.str, 0);
    av_bprint_finalize(&names, NULL);
    return status >= 0;
}

bool ss_check_picture_size(int64_t width, int64_t height, shotseg_error *error) {
    if (width <= SHOTSEG_MAX_SIDE && height <= SHOTSEG_MAX_SIDE && width * height <= SHOTSEG_MAX_PIXELS)
        return true;
    return ss_fail(error, SHOTSEG_ERROR_LIMIT,
                   "pictures of %" PRId64 "x%" PRId64 " are past the limit of %d a side and %d pixels", width, height,
                   SHOTSEG_MAX_SIDE, SHOTSEG_MAX_PIXELS);
}

/* What shows without FFmpeg, or must be known before it reads the file. */
static bool check_content(const Input *input, shotseg_error *error) {
    char start[4];
    ss_bytes_peek(input->bytes, 0, start, sizeof start);
    if (input->bytes->size == 0)
        return ss_fail(error, ss_named_as_video(input->path) ? SHOTSEG_ERROR_INPUT : SHOTSEG_ERROR_NOT_VIDEO,
                       "the file is empty");
    if (memcmp(start, "\0\5\26\7", 4) == 0)
        return ss_fail(error, SHOTSEG_ERROR_NOT_VIDEO, "not a video, but the attributes that macOS keeps beside one");
    const StatedSize picture = ss_stated_image_size(input->bytes);
    if (!ss_check_picture_size(picture.width, picture.height, error))
        return false;
    if (ss_stated_frames(input->bytes) > SHOTSEG_MAX_FRAMES)
        return ss_fail(error, SHOTSEG_ERROR_LIMIT, "more than the limit of %d frames", SHOTSEG_MAX_FRAMES);
    return true;
}

/* By content, where FFmpeg would go by an image's extension and read a whole stream of JPEGs as one picture. */
static const AVInputFormat *demuxer_of_image(AVIOContext *bytes) {
    const AVInputFormat *demuxer = NULL;
    av_probe_input_buffer2(bytes, &demuxer, "", NULL, 0, 0);
    return demuxer && strcmp(demuxer->name, "image2") != 0 ? demuxer : NULL;
}

static bool begins_as_video(const Input *input) {
    char start[12] = {0};
    if (input->bytes)
        ss_bytes_peek(input->bytes, 0, start, sizeof start);
    return !ss_named_as_image(input->path) &&
           (!memcmp(start + 4, "ftyp", 4) || !memcmp(start + 8, "AVI ", 4) || !memcmp(start, "\x1a\x45\xdf\xa3", 4));
}

/* Fails with the likeliest reason why the demuxer did. */
static bool explain_failure(const Input *input, int status, shotseg_error *error) {
    if (status == AVERROR(ENOMEM))
        return ss_out_of_memory(error);
    if (!ss_input_intact(input, error))
        return false;
    if (status == AVERROR(EIO) && input->bytes && input->bytes->io->error == status)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s", strerror(EIO));
    if (input->piped)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "empty, not a video, or in a format that cannot be piped");
    if (ss_named_as_video(input->path) || begins_as_video(input))
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "not a video, or its header or index is missing or broken");
    return ss_fail(error, SHOTSEG_ERROR_NOT_VIDEO, "not a video file");
}

/* `protocols` are those by which the demuxer itself may open something. */
static bool open_demuxer(Input *input, AVIOContext *bytes, const char *address, const char *protocols,
                         const AVInputFormat *demuxer, AVDictionary **settings, shotseg_error *error) {
    if (!allow_demuxers(settings, demuxer))
        return ss_out_of_memory(error);
    if (av_dict_set(settings, "protocol_whitelist", protocols, 0) < 0)
        return ss_out_of_memory(error);
    if (av_dict_set(settings, "merge_pmt_versions", "1", 0) < 0) /* follows a video that moves to another PID */
        return ss_out_of_memory(error);
    input->format = avformat_alloc_context();
    if (!input->format)
        return ss_out_of_memory(error);
    input->format->pb = bytes;
    const int status = avformat_open_input(&input->format, address, demuxer, settings);
    if (status < 0)
        return explain_failure(input, status, error);
    return true;
}

static bool open_sequence(Input *input, AVDictionary **settings, shotseg_error *error) {
    if (input->video.source || input->video.parts)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "a sequence of images must be given by its path");
    if (av_dict_set(settings, "pattern_type", "sequence", 0) < 0)
        return ss_out_of_memory(error);
    Sequence sequence;
    if (!ss_sequence_find(&sequence, input->path, error))
        return false;
    char *address = av_asprintf("file:%s", sequence.pattern);
    free(sequence.pattern);
    const int status = av_dict_set_int(settings, "start_number", sequence.first, 0);
    bool opened;
    if (address && status >= 0)
        opened = open_demuxer(input, NULL, address, "file", av_find_input_format("image2"), settings, error);
    else
        opened = ss_out_of_memory(error);
    av_free(address);
    return opened;
}

/* An MP4's index may come after its frames, which a pipe has then gone past. */
static bool check_frames_within_reach(const Input *input, shotseg_error *error) {
    const AVFormatContext *format = input->format;
    if (!format->nb_streams || !ss_demuxed_by(input, "mov"))
        return true;
    const AVIndexEntry *first = avformat_index_get_entry(format->streams[0], 0);
    if (!first || first->pos >= avio_tell(format->pb))
        return true;
    if (avio_seek(format->pb, first->pos, SEEK_SET) >= 0) /* it was still in the buffer */
        return true;
    return ss_fail(error, SHOTSEG_ERROR_INPUT,
                   "its index is at its end, so it cannot be piped: give a path, bytes or a file "
                   "that can seek, or rewrite it with ffmpeg -movflags +faststart");
}

static bool open_playlist(Input *input, AVDictionary **settings, shotseg_error *error) {
    if (av_dict_set(settings, "safe", "0", 0) < 0) /* the list is our own, so it may name any path */
        return ss_out_of_memory(error);
    return open_demuxer(input, input->playlist->bytes->io, "file:", "file,subfile", av_find_input_format("concat"),
                        settings, error);
}

static bool open_bytes(Input *input, const shotseg_options *options, AVDictionary **settings, shotseg_error *error) {
    input->bytes = ss_bytes_open(&input->video, error);
    if (!input->bytes)
        return false;
    input->piped = input->bytes->size < 0;
    input->video.fingerprint = input->piped ? NULL : input->bytes->fingerprint;
    if (!input->piped && !check_content(input, error))
        return false;
    if (input->video.parts && !ss_join_parts(input, options->stream, error))
        return false;
    if (input->playlist)
        return open_playlist(input, settings, error);

    AVIOContext *io = input->bytes->io;
    const AVInputFormat *demuxer = NULL;
    if (!input->piped && av_match_ext(input->path, "jpg,jpeg"))
        demuxer = demuxer_of_image(io);
    if (av_dict_set(settings, "pattern_type", "none", 0) < 0) /* %d in an image's name is no pattern */
        return ss_out_of_memory(error);
    if (!open_demuxer(input, io, input->path, "none", demuxer, settings, error))
        return false;
    if (input->piped)
        return check_frames_within_reach(input, error);
    return true;
}

bool ss_container_open(Input *input, const shotseg_options *options, shotseg_error *error) {
    AVDictionary *settings = NULL;
    const bool opened =
        options->sequence ? open_sequence(input, &settings, error) : open_bytes(input, options, &settings, error);
    av_dict_free(&settings);
    return opened;
}

void ss_container_close(Input *input) {
    avformat_close_input(&input->format);
    ss_playlist_free(input->playlist);
    ss_bytes_close(input->bytes);
    input->playlist = NULL;
    input->bytes = NULL;
}
