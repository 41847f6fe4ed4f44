#include "export/clips/tracks/subtitles.h"

#include "decode/source/packets.h"
#include "export/clips/tracks/text_cues.h"
#include "export/clips/tracks/tracks.h"

enum {
    EMPTY_MOV_TEXT_SIZE = 2, /* MP4 fills the time between cues with packets of only a length */
    SHORTEST_REMNANT = 1000, /* microseconds of a cue from the clip before; less than that is rounding */
};

typedef struct SubtitleTrack {
    const AVStream *source;
    AVCodecParameters *form; /* in the clips */
    TextCues text;           /* open only if that is another codec than the source's */
    GPtrArray *cues;         /* AVPackets */
    AVStream *output;
    guint next;
} SubtitleTrack;

/* AV_CODEC_ID_NONE if the container has no form for them. */
static enum AVCodecID stored_codec(enum AVCodecID codec, Container container) {
    if (container == CONTAINER_MKV && avformat_query_codec(ss_container_format(container), codec, 0) == 1)
        return codec;
    const AVCodecDescriptor *kind = avcodec_descriptor_get(codec);
    if (!kind || !(kind->props & AV_CODEC_PROP_TEXT_SUB) || !avcodec_find_decoder(codec))
        return AV_CODEC_ID_NONE;
    return container == CONTAINER_MKV ? AV_CODEC_ID_SUBRIP : AV_CODEC_ID_MOV_TEXT;
}

static void free_packet(gpointer packet) {
    av_packet_free(&(AVPacket *){packet});
}

static int open_track(SubtitleTrack *track, const AVStream *source, enum AVCodecID codec) {
    *track = (SubtitleTrack){source, avcodec_parameters_alloc(), .cues = g_ptr_array_new_with_free_func(free_packet)};
    if (!track->form)
        return AVERROR(ENOMEM);
    if (codec == source->codecpar->codec_id)
        return avcodec_parameters_copy(track->form, source->codecpar);
    return ss_text_cues_open(&track->text, source->codecpar, codec, track->form);
}

static void close_track(SubtitleTrack *track) {
    g_ptr_array_unref(track->cues);
    ss_text_cues_close(&track->text);
    avcodec_parameters_free(&track->form);
}

/* A track that cannot be converted is left out, and the inventory reports it. False if memory ran out. */
static bool add_track(Subtitles *subtitles, Split *split, const AVStream *source) {
    const enum AVCodecID codec = stored_codec(source->codecpar->codec_id, split->settings->container);
    if (codec == AV_CODEC_ID_NONE)
        return true;
    SubtitleTrack track;
    const int status = open_track(&track, source, codec);
    if (status < 0) {
        close_track(&track);
        return status != AVERROR(ENOMEM);
    }
    if (!SS_APPEND(subtitles->tracks, track)) {
        close_track(&track);
        return false;
    }
    if (track.text.decoder && source->codecpar->codec_id == AV_CODEC_ID_ASS)
        ss_split_warn(split,
                      "the clips lack the positions and effects of subtitle track %d; --container mkv keeps them",
                      ss_track_number(&subtitles->input, source) + 1);
    return true;
}

/* False if memory ran out. */
static bool add_cue(SubtitleTrack *track, AVPacket *packet, int64_t origin) {
    if (packet->pts == AV_NOPTS_VALUE)
        return true;
    av_packet_rescale_ts(packet, track->source->time_base, AV_TIME_BASE_Q);
    packet->pts = av_sat_sub64(packet->pts, origin);
    if (track->text.decoder) {
        ss_text_cues_add(&track->text, packet);
        return true;
    }
    if (packet->size <= (track->form->codec_id == AV_CODEC_ID_MOV_TEXT ? EMPTY_MOV_TEXT_SIZE : 0))
        return true;
    AVPacket *cue = av_packet_clone(packet);
    if (cue)
        g_ptr_array_add(track->cues, cue);
    return cue;
}

static bool read_packets(Subtitles *subtitles, Split *split, AVPacket *packet, shotseg_error *error) {
    const shotseg_video *video = &split->result->video;
    const int64_t origin = ss_microseconds(video, video->first_pts);
    int64_t last_dts = AV_NOPTS_VALUE;
    while (ss_read_past_failures(&subtitles->input, packet, &(int){0}) >= 0) {
        if (ss_clock_restarts(&subtitles->input, packet, &last_dts)) {
            ss_split_warn(split, "the clips lack the subtitles from where the file's clock restarts");
            break;
        }
        if (!ss_progress(&split->settings->watch, 0, 0, error))
            return false;
        for (size_t i = 0; i < subtitles->tracks.count; i++) {
            SubtitleTrack *track = &subtitles->tracks.items[i];
            if (track->source->index == packet->stream_index && !add_cue(track, packet, origin))
                return ss_out_of_memory(error);
        }
        av_packet_unref(packet);
    }
    return ss_read_intact(&subtitles->input, error);
}

static bool read_cues(Subtitles *subtitles, Split *split, shotseg_error *error) {
    AVPacket *packet = av_packet_alloc();
    if (!packet)
        return ss_out_of_memory(error);
    const bool read = read_packets(subtitles, split, packet, error);
    av_packet_free(&packet);
    if (!read)
        return false;
    for (size_t i = 0; i < subtitles->tracks.count; i++) {
        SubtitleTrack *track = &subtitles->tracks.items[i];
        if (track->text.decoder && ss_text_cues_encode(&track->text, track->cues) < 0)
            return ss_out_of_memory(error);
        if (track->text.lost_some)
            ss_split_warn(split, "the clips lack some subtitles, which are broken or too many to show at once");
    }
    return true;
}

bool ss_subtitles_read(Subtitles *subtitles, Split *split, const Input *source, shotseg_error *error) {
    if (source->retimed || !ss_joined_tracks_agree(source, NULL)) /* the inventory reports them */
        return true;
    for (unsigned i = 0; i < source->format->nb_streams; i++) {
        if (!ss_track_wanted(split, source, source->format->streams[i], AVMEDIA_TYPE_SUBTITLE))
            continue;
        if (!subtitles->input.format && !ss_open_tracks(&subtitles->input, &split->result->video, error))
            return false;
        const AVFormatContext *format = subtitles->input.format;
        if (i < format->nb_streams && !add_track(subtitles, split, format->streams[i]))
            return ss_out_of_memory(error);
    }
    if (!subtitles->tracks.count)
        return true;
    return read_cues(subtitles, split, error);
}

int ss_subtitles_start(Subtitles *subtitles, Muxer *muxer, int64_t start, int64_t end) {
    subtitles->start = start;
    subtitles->end = end;
    for (size_t i = 0; i < subtitles->tracks.count; i++) {
        SubtitleTrack *track = &subtitles->tracks.items[i];
        track->next = 0;
        track->output = ss_muxer_add(muxer, track->form, (AVRational){1, 1000}, track->source);
        if (!track->output)
            return AVERROR(ENOMEM);
    }
    return 0;
}

static const AVPacket *cue_at(const SubtitleTrack *track, guint index) {
    return index < track->cues->len ? track->cues->pdata[index] : NULL;
}

/* Pictures of subtitles state no length, and stay until the next. */
static int64_t cue_end(const SubtitleTrack *track, guint index) {
    const AVPacket *cue = cue_at(track, index), *next = cue_at(track, index + 1);
    if (cue->duration > 0)
        return av_sat_add64(cue->pts, cue->duration);
    return next ? next->pts : av_sat_add64(cue->pts, 1);
}

static int write_cue(const Subtitles *subtitles, const SubtitleTrack *track, Muxer *muxer, guint index) {
    const AVPacket *whole = cue_at(track, index);
    const int64_t from = SS_MAX(whole->pts, subtitles->start), to = SS_MIN(cue_end(track, index), subtitles->end);
    if (whole->pts < subtitles->start && to <= subtitles->start + SHORTEST_REMNANT)
        return 0;
    AVPacket *cue = av_packet_clone(whole);
    if (!cue)
        return AVERROR(ENOMEM);
    /* Both ends are rounded to the stream's tick, so that cues which meet still do. */
    const AVRational tick = track->output->time_base;
    cue->pts = cue->dts = av_rescale_q(from - subtitles->start, AV_TIME_BASE_Q, tick);
    cue->duration = whole->duration > 0 ? av_rescale_q(to - subtitles->start, AV_TIME_BASE_Q, tick) - cue->pts : 0;
    const bool too_short = whole->duration > 0 && cue->duration <= 0;
    const int status = too_short ? 0 : ss_muxer_write(muxer, track->output, cue, tick);
    av_packet_free(&cue);
    return status;
}

int ss_subtitles_write(Subtitles *subtitles, Muxer *muxer, int64_t until) {
    const int64_t limit = SS_MIN(until, subtitles->end);
    for (size_t i = 0; i < subtitles->tracks.count; i++) {
        SubtitleTrack *track = &subtitles->tracks.items[i];
        for (; cue_at(track, track->next) && cue_at(track, track->next)->pts < limit; track->next++) {
            const int status = write_cue(subtitles, track, muxer, track->next);
            if (status < 0)
                return status;
        }
    }
    return 0;
}

int ss_subtitles_finish(Subtitles *subtitles, Muxer *muxer, bool video_ends) {
    const int status = ss_subtitles_write(subtitles, muxer, INT64_MAX);
    for (size_t i = 0; i < subtitles->tracks.count && video_ends; i++)
        if (cue_at(&subtitles->tracks.items[i], subtitles->tracks.items[i].next))
            ss_split_warn(muxer->split, "the clips lack the subtitles after the video's last frame");
    return status;
}

void ss_subtitles_close(Subtitles *subtitles) {
    for (size_t i = 0; i < subtitles->tracks.count; i++)
        close_track(&subtitles->tracks.items[i]);
    free(subtitles->tracks.items);
    ss_input_close(&subtitles->input);
}
