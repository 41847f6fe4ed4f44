#include "decode/source/loss_watch.h"

#include "decode/source/stated_sizes.h"

enum {
    MOST_BYTES_BETWEEN_PACKETS = 1024,
    AVI_CHUNK_HEADER = 8,
    PACKETS_NEAR_BREAK = 3, /* FFmpeg's parser flags a packet up to two before the first one after the break */
};

static double frame_seconds(const Input *input) {
    return (double)input->video.frame_rate.den / input->video.frame_rate.num;
}

/* AVI times its frames by counting them, so after a loss only its index knows the time. */
static void correct_avi_time(LossWatch *watch, AVStream *stream, AVPacket *packet) {
    const int64_t chunk = packet->pos - AVI_CHUNK_HEADER;
    int low = 0;
    for (int high = avformat_index_get_entries_count(stream); low < high;) {
        const int middle = low + (high - low) / 2;
        if (avformat_index_get_entry(stream, middle)->pos < chunk)
            low = middle + 1;
        else
            high = middle;
    }
    const AVIndexEntry *entry = avformat_index_get_entry(stream, low);
    if (!entry || entry->pos != chunk || packet->dts < 0 || entry->timestamp <= packet->dts)
        return;
    const int64_t lost = entry->timestamp - packet->dts;
    if (lost > watch->chunks_lost && watch->skipped_bytes) {
        packet->flags |= AV_PKT_FLAG_CORRUPT;
        watch->chunks_lost = lost;
    }
    packet->dts += watch->chunks_lost;
    if (packet->pts != AV_NOPTS_VALUE)
        packet->pts += watch->chunks_lost;
}

static void watch_bytes(LossWatch *watch, const AVPacket *packet) {
    if (packet->pos < 0)
        return;
    watch->skipped_bytes |= watch->bytes_end && packet->pos - watch->bytes_end > MOST_BYTES_BETWEEN_PACKETS;
    /* Laced packets share a position. */
    watch->bytes_end = FFMAX(watch->bytes_end, packet->pos) + packet->size;
    for (int i = 0; i < packet->side_data_elems; i++)
        watch->bytes_end += (int64_t)packet->side_data[i].size;
}

static void watch_extent(LossWatch *watch, const AVPacket *packet) {
    if (packet->pos < 0 || packet->stream_index >= WATCHED_STREAMS)
        return;
    PacketSpread *extent = &watch->extents[packet->stream_index];
    *extent = (PacketSpread){extent->packets ? extent->first : packet->pos, packet->pos, extent->packets + 1};
}

/* Whether another video stream lies wholly before or after ours, and so holds another part of the same picture. */
static bool video_changes_stream(const LossWatch *watch, const Input *input) {
    if (input->stream_named || input->stream->index >= WATCHED_STREAMS || !ss_demuxed_by(input, "mpegts,mpeg"))
        return false;
    const PacketSpread *own = &watch->extents[input->stream->index];
    for (unsigned i = 0; i < SS_MIN(input->format->nb_streams, WATCHED_STREAMS); i++) {
        const PacketSpread *other = &watch->extents[i];
        if (input->format->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && other->packets > 1 &&
            (other->first > own->last || other->last < own->first))
            return true;
    }
    return false;
}

/* A pause in a recording leaves a gap in time, and padding one in bytes. A loss leaves both. */
static void watch_video(LossWatch *watch, const Input *input, AVPacket *packet, double end) {
    const double gap = watch->video_bytes ? end - watch->video_end : 0;
    if (watch->skipped_bytes && gap > 1.5 * fmax(watch->longest_video_gap, frame_seconds(input)) &&
        ss_demuxed_by(input, "matroska,flv"))
        packet->flags |= AV_PKT_FLAG_CORRUPT;
    else
        watch->longest_video_gap = fmax(watch->longest_video_gap, gap);
    watch->video_end = fmax(watch->video_end, end);
    watch->video_bytes = packet->size;
    watch->skipped_bytes = false;
}

/* FFmpeg flags every break in a transport stream's packet counter, even where two recordings were joined cleanly. Such
 * a join starts at a keyframe. A break after which time jumps to any other frame is a loss, whatever the decoder says.
 */
static void watch_transport_stream(LossWatch *watch, AVPacket *packet) {
    if (packet->flags & AV_PKT_FLAG_CORRUPT)
        watch->near_break = PACKETS_NEAR_BREAK + 1;
    packet->flags &= ~AV_PKT_FLAG_CORRUPT;
    watch->near_break = FFMAX(watch->near_break - 1, 0);

    const bool timed = watch->video_bytes && packet->dts != AV_NOPTS_VALUE && watch->video_dts != AV_NOPTS_VALUE;
    const int64_t step = timed ? av_sat_sub64(packet->dts, watch->video_dts) : 0;
    const bool jumps =
        watch->video_step > 0 && (double)step > 1.75 * (double)FFMAX(watch->video_step, packet->duration);
    if (watch->near_break && jumps && !(packet->flags & AV_PKT_FLAG_KEY))
        packet->flags |= AV_PKT_FLAG_CORRUPT;
    watch->video_dts = packet->dts;
    watch->video_step = step;
}

bool ss_watch_packet(LossWatch *watch, const Input *input, AVPacket *packet) {
    const bool video = packet->stream_index == input->stream->index;
    /* FFmpeg keeps the last frame of a PID that was given up until the file ends, when it can no longer be decoded. */
    if (video && packet->pos >= 0 && packet->stream_index < WATCHED_STREAMS &&
        packet->pos < watch->extents[packet->stream_index].last && ss_demuxed_by(input, "mpegts")) {
        watch->stranded_frame = true;
        return false;
    }
    watch->last_is_cut = packet->flags & AV_PKT_FLAG_CORRUPT;
    watch_bytes(watch, packet);
    watch_extent(watch, packet);
    if (video && ss_demuxed_by(input, "avi"))
        correct_avi_time(watch, input->stream, packet);
    if (video && ss_demuxed_by(input, "mpegts"))
        watch_transport_stream(watch, packet);
    const int64_t time = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
    if (time == AV_NOPTS_VALUE)
        return true;
    const double end =
        ((double)time + (double)packet->duration) * av_q2d(input->format->streams[packet->stream_index]->time_base);
    if (watch->latest_end > 0)
        watch->longest_gap = fmax(watch->longest_gap, end - watch->latest_end);
    watch->latest_end = fmax(watch->latest_end, end);
    if (video)
        watch_video(watch, input, packet, end);
    return true;
}

static bool index_points_past(const Input *input, int64_t size) {
    const int count = avformat_index_get_entries_count(input->stream);
    const AVIndexEntry *last = count ? avformat_index_get_entry(input->stream, count - 1) : NULL;
    return last && last->pos > size - last->size;
}

/* By how many seconds the packets fall short of the header's duration; NAN if it states none. */
static double shortfall(const LossWatch *watch, const Input *input) {
    const AVStream *stream = input->stream;
    const AVFormatContext *format = input->format;
    if (ss_demuxed_by(input, "avi")) {
        const bool counted =
            stream->nb_frames > 0 && stream->nb_frames < 1 << 30; /* a pipe's muxer writes a huge one */
        return counted ? (double)stream->nb_frames * av_q2d(stream->time_base) - watch->video_end : NAN;
    }
    const bool stated = format->duration > 0 && format->duration_estimation_method == AVFMT_DURATION_FROM_STREAM;
    if (stated && ss_demuxed_by(input, "matroska,flv,mxf,asf"))
        return (double)format->duration / AV_TIME_BASE - watch->latest_end;
    return NAN;
}

/* A copy or a download that took its room first, and did not finish, has the right length without being whole. */
static StatedLength stated_length(const Input *input) {
    if (input->piped)
        return LENGTH_UNSTATED;
    const StatedLength length = ss_stated_length(input->bytes, input->format->iformat->name);
    if (length == LENGTH_KEPT && ss_ends_in_zeros(input->bytes))
        return LENGTH_UNSTATED;
    return length;
}

/* A header may misstate the duration or the size in bytes. So a file ends early only if one of the two says so and the
 * other does not contradict it. */
static bool ends_early(const LossWatch *watch, const Input *input) {
    AVIOContext *bytes = input->format->pb;
    if (!bytes || ss_demuxed_by(input, "mpegts,mpeg,concat"))
        return false;
    const int64_t size = input->piped ? avio_tell(bytes) : avio_size(bytes);
    if (watch->last_is_cut && ss_demuxed_by(input, "mov,avi,flv,mxf,ivf"))
        return true;
    if (ss_demuxed_by(input, "dv"))
        return watch->video_bytes && size % watch->video_bytes;
    if (ss_demuxed_by(input, "yuv4mpegpipe"))
        return !input->piped && size - watch->bytes_end > (int64_t)strlen("FRAME\n");
    if (ss_demuxed_by(input, "mov") && index_points_past(input, size))
        return true;
    const StatedLength length = stated_length(input);
    const double missing = shortfall(watch, input);
    if (length == LENGTH_SHORT)
        return !(missing < frame_seconds(input) / 2);
    /* The last frame may stay as long as any other did. */
    return length == LENGTH_UNSTATED && missing > 0.5 + watch->longest_gap && !ss_demuxed_by(input, "asf");
}

static bool second_file_unread(const LossWatch *watch, const Input *input) {
    if (input->piped || !input->format->pb)
        return false;
    const int64_t second = ss_appended_file(input->bytes, input->format->iformat->name);
    return second && watch->bytes_end <= second;
}

const char *ss_silent_loss(const LossWatch *watch, const Input *input) {
    if (ends_early(watch, input))
        return "truncated: the file ends early";
    if (second_file_unread(watch, input))
        return "incomplete: another file is appended to it; give the two to --join";
    if (video_changes_stream(watch, input))
        return "incomplete: part of the picture is in another video stream, which --stream chooses";
    if (watch->stranded_frame)
        return "incomplete: the video changes its PID, and the last frame before that is lost";
    return NULL;
}
