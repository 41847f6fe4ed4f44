#include "export/clips/tracks/subtitles.h"

#include "decode/source/packets.h"
#include "export/clips/tracks/tracks.h"

#include <libavcodec/avcodec.h>

enum { LONGEST_CUE = 1 << 16, EMPTY_MOV_CUE = 2, RESTART_SECONDS = 10 };

typedef struct SubtitleTrack {
    const AVStream *source;
    AVCodecContext *decoder, *encoder; /* if the container needs another form of text */
    AVCodecParameters *codec;
    SS_LIST(AVPacket *) cues; /* in microseconds from frame 0 */
    AVStream *output;
    size_t next;
} SubtitleTrack;

/* AV_CODEC_ID_NONE if the container has no form for them. */
static enum AVCodecID stored_form(enum AVCodecID codec, Container container) {
    const AVCodecDescriptor *kind = avcodec_descriptor_get(codec);
    if (container == CONTAINER_MKV && avformat_query_codec(av_guess_format("matroska", NULL, NULL), codec, 0) == 1)
        return codec;
    if (!kind || !(kind->props & AV_CODEC_PROP_TEXT_SUB) || !avcodec_find_decoder(codec))
        return AV_CODEC_ID_NONE;
    return container == CONTAINER_MKV ? AV_CODEC_ID_SUBRIP : AV_CODEC_ID_MOV_TEXT;
}

static int open_track(SubtitleTrack *track, enum AVCodecID form) {
    const AVCodecParameters *source = track->source->codecpar;
    if (!(track->codec = avcodec_parameters_alloc()))
        return AVERROR(ENOMEM);
    if (form == source->codec_id)
        return avcodec_parameters_copy(track->codec, source);
    AVCodecContext *decoder = track->decoder = avcodec_alloc_context3(avcodec_find_decoder(source->codec_id));
    AVCodecContext *encoder = track->encoder = avcodec_alloc_context3(avcodec_find_encoder(form));
    if (!decoder || !encoder)
        return AVERROR(ENOMEM);
    decoder->pkt_timebase = encoder->time_base = AV_TIME_BASE_Q;
    int status = avcodec_parameters_to_context(decoder, source);
    if (status < 0 || (status = avcodec_open2(decoder, NULL, NULL)) < 0)
        return status;
    encoder->subtitle_header = (uint8_t *)av_strdup((const char *)decoder->subtitle_header);
    encoder->subtitle_header_size = encoder->subtitle_header ? decoder->subtitle_header_size : 0;
    status = avcodec_open2(encoder, NULL, NULL);
    return status < 0 ? status : avcodec_parameters_from_context(track->codec, encoder);
}

static void close_track(SubtitleTrack *track) {
    for (size_t i = 0; i < track->cues.count; i++)
        av_packet_free(&track->cues.items[i]);
    free(track->cues.items);
    avcodec_free_context(&track->decoder);
    avcodec_free_context(&track->encoder);
    avcodec_parameters_free(&track->codec);
}

/* Leaves the packet empty if it shows nothing. */
static int convert(SubtitleTrack *track, AVPacket *packet) {
    AVSubtitle cue;
    int found = 0, status = avcodec_decode_subtitle2(track->decoder, &cue, &found, packet);
    av_packet_unref(packet);
    if (status < 0 || !found)
        return status;
    const int64_t start = cue.pts + cue.start_display_time * 1000LL;
    const int64_t length = (cue.end_display_time - cue.start_display_time) * 1000LL;
    cue.start_display_time = 0;
    if (cue.num_rects && cue.pts != AV_NOPTS_VALUE && (status = av_new_packet(packet, LONGEST_CUE)) >= 0) {
        status = avcodec_encode_subtitle(track->encoder, packet->data, packet->size, &cue);
        av_shrink_packet(packet, SS_MAX(status, 0));
        av_buffer_realloc(&packet->buf, (size_t)packet->size + AV_INPUT_BUFFER_PADDING_SIZE);
        packet->data = packet->buf->data;
        packet->pts = start;
        packet->duration = length;
    }
    avsubtitle_free(&cue);
    return status;
}

static bool keep_cue(SubtitleTrack *track, AVPacket *packet, Split *split, int64_t origin) {
    av_packet_rescale_ts(packet, track->source->time_base, AV_TIME_BASE_Q);
    if (track->decoder && convert(track, packet) < 0)
        ss_split_warn(split, "the clips lack some subtitles, which are broken");
    if (packet->size <= (track->codec->codec_id == AV_CODEC_ID_MOV_TEXT ? EMPTY_MOV_CUE : 0) ||
        packet->pts == AV_NOPTS_VALUE)
        return true;
    packet->pts = av_sat_sub64(packet->pts, origin);
    AVPacket *cue = av_packet_clone(packet);
    if (cue && SS_APPEND(track->cues, cue))
        return true;
    av_packet_free(&cue);
    return false;
}

static bool clock_restarts(const Input *input, const AVPacket *packet, int64_t *last) {
    if (packet->stream_index != input->stream->index || packet->dts == AV_NOPTS_VALUE ||
        !(input->format->iformat->flags & AVFMT_TS_DISCONT))
        return false;
    const double step =
        *last == AV_NOPTS_VALUE ? 0 : ((double)packet->dts - (double)*last) * av_q2d(input->stream->time_base);
    *last = packet->dts;
    return step < -0.5 || step > RESTART_SECONDS;
}

static bool read_cues(Subtitles *subtitles, Split *split, shotseg_error *error) {
    Input *input = &subtitles->input;
    const int64_t origin = av_rescale_q(split->result->video.first_pts, subtitles->tick, AV_TIME_BASE_Q);
    AVPacket *packet = av_packet_alloc();
    bool going = packet || ss_out_of_memory(error), restarted = false;
    for (int64_t last = AV_NOPTS_VALUE; going && !restarted && ss_read_past_failures(input, packet, &(int){0}) >= 0;
         av_packet_unref(packet)) {
        restarted = clock_restarts(input, packet, &last);
        going = ss_progress(&split->settings->watch, 0, 0, error);
        const int index = packet->stream_index;
        for (size_t i = 0; going && i < subtitles->tracks.count; i++)
            if (subtitles->tracks.items[i].source->index == index)
                going = keep_cue(&subtitles->tracks.items[i], packet, split, origin) || ss_out_of_memory(error);
    }
    av_packet_free(&packet);
    if (restarted)
        ss_split_warn(split, "the clips lack the subtitles from where the file's clock restarts");
    return going && ss_read_intact(input, error);
}

bool ss_subtitles_read(Subtitles *subtitles, Split *split, const Input *source, shotseg_error *error) {
    const shotseg_video *video = &split->result->video;
    subtitles->tick = (AVRational){video->time_base.num, video->time_base.den};
    for (unsigned i = 0; i < source->format->nb_streams; i++) {
        const AVStream *stream = source->format->streams[i];
        if (!ss_track_wanted(split, source, stream, AVMEDIA_TYPE_SUBTITLE))
            continue;
        if (!subtitles->input.format && !ss_open_tracks(&subtitles->input, video, error))
            return false;
        const enum AVCodecID codec = stream->codecpar->codec_id, form = stored_form(codec, split->settings->container);
        const bool found = i < subtitles->input.format->nb_streams && !source->retimed;
        SubtitleTrack track = {found ? subtitles->input.format->streams[i] : NULL};
        if (found && form && open_track(&track, form) >= 0 && SS_APPEND(subtitles->tracks, track))
            continue;
        close_track(&track);
        ss_split_warn(split, "the clips lack subtitle track %d (%s)%s", ss_track_number(source, stream) + 1,
                      avcodec_get_name(codec),
                      !form && stored_form(codec, CONTAINER_MKV) ? "; --container mkv keeps it" : "");
    }
    return !subtitles->tracks.count || read_cues(subtitles, split, error);
}

int ss_subtitles_start(Subtitles *subtitles, AVFormatContext *muxer, int64_t start, int64_t end) {
    subtitles->start = start;
    subtitles->end = end;
    for (size_t i = 0; i < subtitles->tracks.count; i++) {
        SubtitleTrack *track = &subtitles->tracks.items[i];
        track->next = 0;
        if (!(track->output = ss_muxer_add(muxer, track->codec, (AVRational){1, 1000}, track->source)))
            return AVERROR(ENOMEM);
    }
    return 0;
}

/* Pictures of subtitles state no length, and stay until the next. */
static int64_t cue_end(const SubtitleTrack *track, size_t index) {
    const AVPacket *cue = track->cues.items[index];
    if (cue->duration > 0)
        return av_sat_add64(cue->pts, cue->duration);
    return index + 1 < track->cues.count ? track->cues.items[index + 1]->pts : av_sat_add64(cue->pts, 1);
}

int ss_subtitles_write(Subtitles *subtitles, AVFormatContext *muxer, int64_t until) {
    if (!subtitles->tracks.count)
        return 0;
    const int64_t start = av_rescale_q(subtitles->start, subtitles->tick, AV_TIME_BASE_Q);
    const int64_t end = av_rescale_q(subtitles->end, subtitles->tick, AV_TIME_BASE_Q);
    const int64_t limit = av_rescale_q(SS_MIN(until, subtitles->end), subtitles->tick, AV_TIME_BASE_Q);
    int status = 0;
    for (size_t i = 0; i < subtitles->tracks.count; i++)
        for (SubtitleTrack *track = &subtitles->tracks.items[i];
             status >= 0 && track->next < track->cues.count && track->cues.items[track->next]->pts < limit;
             track->next++) {
            const AVPacket *whole = track->cues.items[track->next];
            const int64_t from = SS_MAX(whole->pts, start), to = SS_MIN(cue_end(track, track->next), end);
            if (whole->pts < start && to <= start + 1000)
                continue;
            AVPacket *cue = av_packet_clone(whole);
            if (!cue)
                return AVERROR(ENOMEM);
            cue->pts = cue->dts = from - start;
            cue->duration = whole->duration > 0 ? to - from : 0;
            status = ss_muxer_write(muxer, track->output, cue, AV_TIME_BASE_Q);
            av_packet_free(&cue);
        }
    return status;
}

void ss_subtitles_close(Subtitles *subtitles) {
    for (size_t i = 0; i < subtitles->tracks.count; i++)
        close_track(&subtitles->tracks.items[i]);
    free(subtitles->tracks.items);
    ss_input_close(&subtitles->input);
}
