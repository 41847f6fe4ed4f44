#include "decode/frame_reader.h"

#include "base/cpus.h"
#include "base/error.h"
#include "base/list.h"
#include "decode/source/packets.h"

#include <math.h>

enum { FRAMES_NOT_WORTH_A_SEEK = 2, MOST_THREADS = 16 };

static bool open_decoder(Reader *reader, shotseg_error *error) {
    reader->packet = av_packet_alloc();
    reader->frame = av_frame_alloc();
    if (!reader->packet || !reader->frame)
        return ss_out_of_memory(error);
    const int threads = reader->options.threads ? reader->options.threads : ss_usable_cpus();
    const DecoderSettings settings = {.threads = SS_MIN(threads, MOST_THREADS)};
    return ss_decoder_open(&reader->decoder, &reader->input, settings, error);
}

bool ss_reader_open_place(Reader *reader, const shotseg_video *place, const shotseg_options *options,
                          shotseg_error *error) {
    *reader = (Reader){.options = options ? *options : (shotseg_options)SHOTSEG_OPTIONS_INIT};
    if (!ss_input_open_place(&reader->input, place, options, error))
        return false;
    reader->timeline = ss_input_timeline(&reader->input);
    reader->cannot_jump = reader->input.stream->codecpar->format == AV_PIX_FMT_PAL8; /* a seek would miss palettes */
    if (open_decoder(reader, error))
        return true;
    ss_name_file(error, place->path);
    ss_reader_close(reader);
    return false;
}

bool ss_reader_open(Reader *reader, const char *path, const shotseg_options *options, shotseg_error *error) {
    return ss_reader_open_place(reader, &(shotseg_video){.path = path}, options, error);
}

/* Another file under the same name would give its pictures at this one's cuts. */
static bool open_again(Reader *reader, const shotseg_video *video, const shotseg_options *options,
                       shotseg_error *error) {
    if (!ss_reader_open_place(reader, video, options, error))
        return false;
    const char *found = reader->input.video.fingerprint;
    if (!video->fingerprint || (found && strcmp(found, video->fingerprint) == 0))
        return true;
    ss_reader_close(reader);
    return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: was replaced or changed after its shots were found", video->path);
}

static bool timestamps_identify_frames(const Input *input, const shotseg_video *video) {
    const int flags = input->format->iformat->flags;
    const AVCodecDescriptor *codec = avcodec_descriptor_get(input->stream->codecpar->codec_id);
    if (input->retimed || input->piped)
        return video->sequence;
    if (flags & AVFMT_NOTIMESTAMPS)
        return codec && codec->props & AV_CODEC_PROP_INTRA_ONLY;
    /* A clock that restarted leaves the container with another idea of the length. */
    return !(flags & AVFMT_TS_DISCONT) || fabs((double)input->format->duration / AV_TIME_BASE - video->duration) < 1;
}

bool ss_reader_open_video(Reader *reader, const shotseg_video *video, int threads, shotseg_error *error) {
    shotseg_options options = SHOTSEG_OPTIONS_INIT;
    options.stream = video->stream;
    options.sequence = video->sequence;
    options.threads = threads;
    if (video->sequence)
        options.frame_rate = video->frame_rate;
    if (!open_again(reader, video, &options, error))
        return false;
    const shotseg_ratio found = reader->input.video.time_base, wanted = video->time_base;
    if ((int64_t)found.num * wanted.den != (int64_t)wanted.num * found.den) { /* it was read at a rate of the user's */
        ss_reader_close(reader);
        options.frame_rate = video->frame_rate;
        if (!open_again(reader, video, &options, error))
            return false;
    }
    reader->first_pts = video->first_pts;
    reader->seekable = timestamps_identify_frames(&reader->input, video);
    reader->decoder.retimed &= !video->sequence; /* an image's timestamp is its number already */
    return true;
}

static bool read_packet(Reader *reader) {
    for (int failures = 0;;) {
        av_packet_unref(reader->packet);
        if (ss_read_past_failures(&reader->input, reader->packet, &failures) < 0)
            return false;
        if (reader->packet->stream_index == reader->input.stream->index)
            return true;
    }
}

/* A frame shown before `wanted` is decoded only if others are built on it. */
static void send_packet(Reader *reader, int64_t wanted) {
    const AVPacket *packet = reader->packet;
    const bool timed = packet->pts != AV_NOPTS_VALUE;
    if (timed && packet->flags & AV_PKT_FLAG_KEY && packet->pts == packet->dts &&
        reader->input.stream->codecpar->video_delay)
        reader->seekable = false; /* its times are in decoding order */
    reader->decoder.codec->skip_frame = timed && packet->pts < wanted ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
    reader->latest_pts = reader->packets ? SS_MAX(reader->latest_pts, packet->pts) : packet->pts;
    ss_decoder_send(&reader->decoder, packet, reader->packets++);
}

static bool decode_frame(Reader *reader, int64_t wanted, Stamp *stamp) {
    while (!ss_decoder_receive(&reader->decoder, reader->frame, stamp)) {
        if (reader->ended)
            return false;
        reader->ended = !read_packet(reader);
        if (reader->ended)
            ss_decoder_send(&reader->decoder, NULL, 0);
        else
            send_packet(reader, wanted);
    }
    reader->keyframe = stamp->keyframe;
    return true;
}

bool ss_reader_next(Reader *reader) {
    Stamp stamp;
    if (!decode_frame(reader, INT64_MIN, &stamp))
        return false;
    reader->position = ss_timeline_place(&reader->timeline, &stamp);
    return true;
}

static bool start_again(Reader *reader) {
    if (!reader->input.path)
        return false;
    Reader before = *reader;
    const bool opened = open_again(reader, &before.input.video, &before.options, NULL);
    ss_reader_close(&before);
    reader->first_pts = before.first_pts;
    reader->packets_before = before.packets_before + before.packets;
    reader->seekable = opened && before.seekable;
    reader->cannot_jump = before.cannot_jump;
    reader->decoder.retimed = before.decoder.retimed;
    reader->ended = !opened;
    return opened;
}

/* Decoding starts afresh from the first keyframe at `earliest` or later, unless that is past `wanted`. */
static bool start_at_keyframe(Reader *reader, int64_t earliest, int64_t wanted) {
    const AVPacket *packet = reader->packet;
    while (read_packet(reader)) {
        const int64_t time = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
        if (!(packet->flags & AV_PKT_FLAG_KEY) || (time != AV_NOPTS_VALUE && time < earliest))
            continue;
        if (time == AV_NOPTS_VALUE || time > wanted)
            break;
        ss_decoder_reset(&reader->decoder);
        reader->ended = false;
        send_packet(reader, wanted);
        return true;
    }
    return false;
}

/* Where the container cannot seek, the packets on the way are read but not decoded. */
static bool read_up_to(Reader *reader, int64_t keyframe, int64_t wanted, bool behind) {
    if (behind && !start_again(reader))
        return false;
    const bool has_keyframe = reader->packets && reader->latest_pts >= keyframe;
    if (has_keyframe)
        return true;
    return start_at_keyframe(reader, keyframe, wanted);
}

/* Containers without an index land anywhere near, so each miss aims further back. */
static bool jump(Reader *reader, shotseg_position target, shotseg_position keyframe) {
    const shotseg_ratio tick = reader->input.video.time_base;
    const int64_t half_second = SS_MAX(tick.den / tick.num / 2, 1), wanted = reader->first_pts + target.pts;
    const int64_t from = reader->first_pts + keyframe.pts;
    if (reader->cannot_jump)
        return read_up_to(reader, from, wanted, target.frame < reader->timeline.frames);
    for (int64_t back = 0; back < keyframe.pts; back = 4 * back + half_second) {
        reader->cannot_jump =
            av_seek_frame(reader->input.format, reader->input.stream->index, from - back, AVSEEK_FLAG_BACKWARD) < 0;
        if (reader->cannot_jump)
            return read_up_to(reader, from, wanted, true);
        if (start_at_keyframe(reader, INT64_MIN, wanted))
            return true;
    }
    return start_again(reader);
}

static void resume_timeline(Reader *reader, const Stamp *stamp, shotseg_position position) {
    Timeline *timeline = &reader->timeline;
    *timeline = ss_input_timeline(&reader->input);
    ss_timeline_place(timeline, stamp);
    ss_timeline_resume(timeline, position.frame + 1, reader->first_pts, reader->first_pts + position.pts);
    reader->position = position;
}

static bool find_by_timestamp(Reader *reader, shotseg_position target) {
    const int64_t wanted = reader->first_pts + target.pts;
    Stamp stamp;
    while (decode_frame(reader, wanted, &stamp)) {
        if (!reader->seekable) /* which decoding has just shown */
            return false;
        const int64_t time = stamp.pts != SHOTSEG_NO_PTS ? stamp.pts : stamp.dts;
        if (time == wanted)
            resume_timeline(reader, &stamp, target);
        if (time >= wanted)
            return time == wanted;
    }
    return false;
}

static bool seek_by_timestamp(Reader *reader, shotseg_position target, shotseg_position keyframe) {
    const int64_t next = reader->timeline.frames;
    const bool near = target.frame >= next && keyframe.frame <= next + FRAMES_NOT_WORTH_A_SEEK;
    if (!near && !jump(reader, target, keyframe))
        return false;
    return find_by_timestamp(reader, target);
}

bool ss_reader_seek(Reader *reader, shotseg_position target, shotseg_position keyframe) {
    const int64_t next = reader->timeline.frames;
    if (!reader->frame)
        return false;
    if (target.frame == next - 1 && reader->frame->buf[0])
        return true;
    bool from_start = target.frame < next;
    if (reader->seekable && target.frame != next) {
        if (seek_by_timestamp(reader, target, keyframe))
            return true;
        reader->seekable = false;
        from_start = true;
    }
    if (from_start && !start_again(reader))
        return false;
    while (ss_reader_next(reader))
        if (reader->position.frame == target.frame)
            return true;
    return false;
}

void ss_reader_close(Reader *reader) {
    av_frame_free(&reader->frame);
    av_packet_free(&reader->packet);
    ss_decoder_close(&reader->decoder);
    ss_input_close(&reader->input);
}
