#include "vision/words/subtitle_tracks.h"

#include "base/error.h"
#include "decode/frame_reader.h"
#include "decode/source/packets.h"
#include "result/shots.h"

#include <math.h>

enum { FIELDS_BEFORE_TEXT = 8 }; /* in an ASS event: order, layer, style, name, three margins and an effect */

/* What announces captions in a packet: ATSC's mark in H.264, HEVC and MPEG-2, and that of DVDs. */
static const char *const CAPTION_MARKS[] = {"GA94\x03", "\x01\xb2"
                                                        "CC\x01\xf8"};

typedef struct {
    int number;         /* among the subtitle tracks, from 1 */
    GPtrArray *packets; /* NULL unless the track is read */
} TextTrack;

typedef struct {
    const Observation *job;
    Reader reader;
    AVPacket *packet;
    GArray *tracks; /* a TextTrack for each stream */
    bool has_captions;
} TrackReading;

static void free_packet(void *packet) {
    av_packet_free(&(AVPacket *){packet});
}

static void clear_track(void *track) {
    g_clear_pointer(&((TextTrack *)track)->packets, g_ptr_array_unref);
}

/* NULL on failure. Captions come as they appear, and teletext as the text of its subtitle pages. */
static AVCodecContext *open_decoder(enum AVCodecID id, const AVCodecParameters *parameters) {
    AVCodecContext *decoder = avcodec_alloc_context3(avcodec_find_decoder(id));
    if (!decoder)
        return NULL;
    AVDictionary *options = NULL;
    av_dict_parse_string(&options, "real_time=1,txt_format=ass,txt_page=subtitle", "=", ",", 0);
    decoder->pkt_timebase = AV_TIME_BASE_Q;
    decoder->sub_charenc_mode = FF_SUB_CHARENC_MODE_IGNORE;
    int status = parameters ? avcodec_parameters_to_context(decoder, parameters) : 0;
    if (status >= 0)
        status = avcodec_open2(decoder, NULL, &options);
    av_dict_free(&options);
    if (status < 0)
        avcodec_free_context(&decoder);
    return decoder;
}

static const char *text_of_event(const char *ass) {
    for (int field = 0; field < FIELDS_BEFORE_TEXT && strchr(ass, ','); field++)
        ass = strchr(ass, ',') + 1;
    return ass;
}

/* The packet's times are in microseconds. False if it is broken. */
static bool decode_cue(AVCodecContext *decoder, AVPacket *packet, Cues *cues) {
    AVSubtitle cue;
    int found = 0;
    if (avcodec_decode_subtitle2(decoder, &cue, &found, packet) < 0)
        return false;
    if (!found)
        return true;
    const double shown = (double)packet->pts / AV_TIME_BASE, start = shown + cue.start_display_time / 1e3;
    const bool ends = cue.end_display_time && cue.end_display_time != UINT32_MAX && !cues->growing &&
                      decoder->codec_id != AV_CODEC_ID_DVB_TELETEXT;
    const double end = ends ? shown + cue.end_display_time / 1e3 : INFINITY;
    if (!cue.num_rects)
        ss_cues_add(cues, start, end, "");
    for (unsigned i = 0; i < cue.num_rects; i++)
        ss_cues_add(cues, start, end, cue.rects[i]->ass ? text_of_event(cue.rects[i]->ass) : "");
    avsubtitle_free(&cue);
    return true;
}

static bool holds_text(enum AVCodecID id) {
    const AVCodecDescriptor *kind = avcodec_descriptor_get(id);
    const bool text = id == AV_CODEC_ID_DVB_TELETEXT || (kind && kind->props & AV_CODEC_PROP_TEXT_SUB);
    return text && avcodec_find_decoder(id);
}

/* A transport stream may carry other programmes too. False if memory ran out. */
static bool choose_tracks(TrackReading *reading) {
    const Input *input = &reading->reader.input;
    const AVProgram *programme = av_find_program_from_stream(input->format, NULL, input->stream->index);
    g_array_set_size(reading->tracks, input->format->nb_streams);
    for (int i = 0, number = 0; i < (int)reading->tracks->len; i++) {
        const AVCodecParameters *parameters = input->format->streams[i]->codecpar;
        if (parameters->codec_type != AVMEDIA_TYPE_SUBTITLE)
            continue;
        number++;
        if (av_find_program_from_stream(input->format, NULL, i) != programme)
            continue;
        if (holds_text(parameters->codec_id)) {
            input->format->streams[i]->discard = AVDISCARD_DEFAULT;
            g_array_index(reading->tracks, TextTrack, i) =
                (TextTrack){number, g_ptr_array_new_with_free_func(free_packet)};
        } else if (!ss_result_warn(reading->job->result, "subtitles: track %d is %s, which is not read as text", number,
                                   avcodec_get_name(parameters->codec_id))) {
            return false;
        }
    }
    return true;
}

static bool announces_captions(const AVPacket *packet) {
    for (size_t i = 0; i < SS_COUNT(CAPTION_MARKS) && packet->size; i++)
        if (memmem(packet->data, (size_t)packet->size, CAPTION_MARKS[i], strlen(CAPTION_MARKS[i])))
            return true;
    return false;
}

/* False if memory ran out. */
static bool keep_packet(TrackReading *reading, const AVPacket *packet) {
    if (packet->stream_index >= (int)reading->tracks->len || packet->pts == AV_NOPTS_VALUE)
        return true;
    const TextTrack *track = &g_array_index(reading->tracks, TextTrack, packet->stream_index);
    if (!track->packets)
        return true;
    AVPacket *kept = av_packet_clone(packet);
    if (!kept)
        return false;
    av_packet_rescale_ts(kept, reading->reader.input.format->streams[packet->stream_index]->time_base, AV_TIME_BASE_Q);
    g_ptr_array_add(track->packets, kept);
    return true;
}

static bool has_text_tracks(const TrackReading *reading) {
    for (guint i = 0; i < reading->tracks->len; i++)
        if (g_array_index(reading->tracks, TextTrack, i).packets)
            return true;
    return false;
}

static bool read_packets(TrackReading *reading, shotseg_error *error) {
    Input *input = &reading->reader.input;
    shotseg_result *result = reading->job->result;
    AVPacket *packet = reading->packet;
    int64_t last_dts = AV_NOPTS_VALUE, frames = 0;
    bool restarted = false;
    for (; ss_read_past_failures(input, packet, &(int){0}) >= 0; av_packet_unref(packet)) {
        if (packet->stream_index == input->stream->index) {
            frames++;
            reading->has_captions = reading->has_captions || announces_captions(packet);
        }
        restarted = restarted || ss_clock_restarts(input, packet, &last_dts);
        if (!ss_progress(&reading->job->watch, frames, result->video.frames, error))
            return false;
        if (!restarted && !keep_packet(reading, packet))
            return ss_out_of_memory(error);
    }
    if (restarted && has_text_tracks(reading) &&
        !ss_result_warn(result, "subtitles: the tracks are read only up to where the file's clock restarts"))
        return ss_out_of_memory(error);
    return true;
}

/* False if memory ran out. */
static bool decode_track(const TrackReading *reading, guint index, Cues *cues) {
    const TextTrack *track = &g_array_index(reading->tracks, TextTrack, index);
    const AVCodecParameters *parameters = reading->reader.input.format->streams[index]->codecpar;
    const shotseg_video *video = &reading->job->result->video;
    const guint first = cues->lines->len;
    ss_cues_begin_source(cues, parameters->codec_id == AV_CODEC_ID_EIA_608);
    AVCodecContext *decoder = open_decoder(parameters->codec_id, parameters);
    bool whole = decoder;
    for (guint i = 0; decoder && i < track->packets->len; i++)
        whole &= decode_cue(decoder, track->packets->pdata[i], cues);
    avcodec_free_context(&decoder);
    const double first_frame =
        ss_is_retimed(video) ? video->clock_start : (double)video->first_pts * ss_ratio_value(video->time_base);
    ss_cues_retime(cues, first, -first_frame, ss_retiming(video));
    if (whole)
        return true;
    return ss_result_warn(reading->job->result, "subtitles: some of track %d are broken, and left out", track->number);
}

static bool read_tracks(TrackReading *reading, Cues *cues, shotseg_error *error) {
    if (!choose_tracks(reading))
        return ss_out_of_memory(error);
    if (!read_packets(reading, error))
        return false;
    for (guint i = 0; i < reading->tracks->len; i++)
        if (g_array_index(reading->tracks, TextTrack, i).packets && !decode_track(reading, i, cues))
            return ss_out_of_memory(error);
    return true;
}

/* FFmpeg hands captions over with the frames, which it has put in their order. Their pixels do not matter. */
static bool decode_captions(TrackReading *reading, AVCodecContext *decoder, Cues *cues, shotseg_error *error) {
    Reader *reader = &reading->reader;
    const int64_t end = ss_result_span(reading->job->result).end.frame;
    reader->decoder.codec->skip_loop_filter = AVDISCARD_ALL;
    ss_cues_begin_source(cues, true);
    while (ss_reader_next(reader) && reader->position.frame < end) {
        if (!ss_progress(&reading->job->watch, reader->position.frame, end, error))
            return false;
        const AVFrameSideData *captions = av_frame_get_side_data(reader->frame, AV_FRAME_DATA_A53_CC);
        if (!captions)
            continue;
        av_packet_unref(reading->packet);
        if (av_new_packet(reading->packet, (int)captions->size) < 0)
            return ss_out_of_memory(error);
        memcpy(reading->packet->data, captions->data, captions->size);
        reading->packet->pts = llround(reader->position.time * AV_TIME_BASE);
        decode_cue(decoder, reading->packet, cues);
    }
    return true;
}

static bool read_captions(TrackReading *reading, Cues *cues, shotseg_error *error) {
    AVCodecContext *decoder = open_decoder(AV_CODEC_ID_EIA_608, NULL);
    if (!decoder)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: has closed captions, which this FFmpeg cannot decode",
                       reading->job->result->video.path);
    const bool read = decode_captions(reading, decoder, cues, error);
    avcodec_free_context(&decoder);
    return read;
}

static bool read_from_start(TrackReading *reading, bool (*read)(TrackReading *, Cues *, shotseg_error *), Cues *cues,
                            shotseg_error *error) {
    const Observation *job = reading->job;
    if (!ss_reader_open_video(&reading->reader, &job->result->video, job->options->threads, error))
        return false;
    bool done = read(reading, cues, error);
    if (done && !ss_input_intact(&reading->reader.input, error)) {
        ss_name_file(error, job->result->video.path);
        done = false;
    }
    ss_reader_close(&reading->reader);
    return done;
}

bool ss_read_subtitle_tracks(const Observation *job, Cues *cues, shotseg_error *error) {
    g_autoptr(GArray) tracks = g_array_new(FALSE, TRUE, sizeof(TextTrack));
    g_array_set_clear_func(tracks, clear_track);
    TrackReading reading = {job, .packet = av_packet_alloc(), .tracks = tracks};
    if (!reading.packet)
        return ss_out_of_memory(error);
    bool read = read_from_start(&reading, read_tracks, cues, error);
    if (read && reading.has_captions)
        read = read_from_start(&reading, read_captions, cues, error);
    av_packet_free(&reading.packet);
    return read;
}
