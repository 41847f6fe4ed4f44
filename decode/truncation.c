#include "decode/truncation.h"

#include <libavutil/avstring.h>

void ss_watch_packet(PacketWatch *watch, const Input *input, const AVPacket *packet) {
    const int64_t time = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
    if (time == AV_NOPTS_VALUE)
        return;
    const double end =
        ((double)time + (double)packet->duration) * av_q2d(input->format->streams[packet->stream_index]->time_base);
    if (watch->latest_end > 0)
        watch->longest_gap = fmax(watch->longest_gap, end - watch->latest_end);
    watch->latest_end = fmax(watch->latest_end, end);
    if (packet->stream_index == input->stream->index && packet->dts != AV_NOPTS_VALUE)
        watch->last_video_dts = packet->dts;
}

static bool index_points_past_end(const Input *input) {
    const int64_t size = avio_size(input->format->pb);
    const int count = avformat_index_get_entries_count(input->stream);
    const AVIndexEntry *last = count ? avformat_index_get_entry(input->stream, count - 1) : NULL;
    return last && size > 0 && last->pos + last->size > size;
}

bool ss_ends_early(const PacketWatch *watch, const Input *input) {
    const AVFormatContext *format = input->format;
    const char *demuxer = format->iformat->name;
    const double slack = 0.5 + watch->longest_gap; /* the last frame may stay as long as any other did */
    if (av_match_name("mov", demuxer))
        return index_points_past_end(input);
    if (av_match_name("avi", demuxer))
        return !input->piped && input->stream->nb_frames < 1 << 30 && /* a stand-in of muxers that cannot seek */
               (double)(input->stream->nb_frames - watch->last_video_dts) * av_q2d(input->stream->time_base) > slack;
    return av_match_name(demuxer, "matroska,flv,mxf") &&
           format->duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
           (double)format->duration / AV_TIME_BASE > watch->latest_end + slack;
}
