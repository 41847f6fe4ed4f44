#include "export/clips/copy_plan.h"

#include "decode/frame_times.h"
#include "decode/nal_units.h"
#include "decode/source/packets.h"
#include "result/shots.h"

#include <libavutil/crc.h>

enum { LONGEST_REORDERING = 64, INTERLEAVE_SECONDS = 2 };

static size_t frames_before(const CopyPlan *plan, int64_t pts) {
    size_t low = 0;
    for (size_t high = plan->frames.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (plan->frames.items[middle] < pts)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int by_time(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

static bool list_frames_of_packets(CopyPlan *plan) {
    for (size_t i = 0; i < plan->packets.list.count; i++) {
        const PacketTime *packet = &plan->packets.list.items[i];
        if (packet->hidden || packet->pts < plan->split->result->video.first_pts)
            continue;
        if (!SS_APPEND(plan->frames, packet->pts))
            return false;
    }
    if (plan->frames.count)
        qsort(plan->frames.items, plan->frames.count, sizeof(int64_t), by_time);
    return true;
}

static bool list_decoded_frames(CopyPlan *plan, shotseg_error *error) {
    const shotseg_result *result = plan->split->result;
    FrameLog log = {0};
    bool listed = ss_log_result_times(&log, result, &plan->split->settings->watch, error);
    plan->frames.count = 0;
    for (size_t i = 0; listed && i < log.notes.count; i++)
        if (!SS_APPEND(plan->frames, result->video.first_pts + log.notes.items[i].pts))
            listed = ss_out_of_memory(error);
    ss_log_free(&log);
    return listed;
}

/* From the packets if there is one for each frame, and otherwise by decoding. */
static bool list_frames(CopyPlan *plan, shotseg_error *error) {
    const shotseg_result *result = plan->split->result;
    if (!list_frames_of_packets(plan))
        return ss_out_of_memory(error);
    const shotseg_position end = ss_result_span(result).end;
    if ((int64_t)frames_before(plan, result->video.first_pts + end.pts) == end.frame)
        return true;
    return list_decoded_frames(plan, error);
}

bool ss_copy_plan_open(CopyPlan *plan, Split *split, shotseg_error *error) {
    const shotseg_video *video = &split->result->video;
    *plan = (CopyPlan){split, .first_shown = AV_NOPTS_VALUE};
    if (!ss_reader_open_video(&plan->reader, video, 1, error))
        return false;
    if (!ss_list_packets(&plan->packets, &plan->reader.input, &split->settings->watch, error))
        return false;
    if (!plan->packets.timed || !plan->packets.list.count)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: lacks the steady timestamps that --copy needs; leave that out",
                       video->path);
    return list_frames(plan, error);
}

void ss_copy_plan_close(CopyPlan *plan) {
    free(plan->packets.list.items);
    free(plan->frames.items);
    ss_reader_close(&plan->reader);
}

int64_t ss_interleave_ticks(const CopyPlan *plan) {
    return llround(INTERLEAVE_SECONDS / ss_ratio_value(plan->split->result->video.time_base));
}

bool ss_wind_back(CopyPlan *plan, int64_t pts, shotseg_error *error) {
    const shotseg_video *video = &plan->split->result->video;
    Reader *reader = &plan->reader;
    pts -= ss_interleave_ticks(plan);
    if (pts > video->first_pts &&
        av_seek_frame(reader->input.format, reader->input.stream->index, pts, AVSEEK_FLAG_BACKWARD) >= 0)
        return true;
    AVFrame *shown = g_steal_pointer(&reader->frame);
    ss_reader_close(reader);
    const bool opened = ss_reader_open_video(reader, video, 1, error);
    av_frame_free(&reader->frame);
    reader->frame = shown;
    return opened;
}

/* Whether an earlier keyframe is there, on whose group this one's leading frames could be built. */
static bool follows_keyframe(const CopyPlan *plan, size_t keyframe) {
    for (size_t i = 0; i < keyframe; i++)
        if (plan->packets.list.items[i].keyframe)
            return true;
    return false;
}

/* The earliest time among the packets that can be decoded from a keyframe on. Frames that are stored after a keyframe
 * and shown before it are mostly built on the group before. But if frame 0 is among them, the decoder has shown that
 * they are not: camcorders start so. */
static int64_t lowest_pts(const CopyPlan *plan, size_t keyframe) {
    const PacketTime *packets = plan->packets.list.items;
    const int64_t first_pts = plan->split->result->video.first_pts;
    const size_t end = SS_MIN(plan->packets.list.count, keyframe + LONGEST_REORDERING);
    for (size_t i = keyframe + 1; i < end && packets[i].pts < packets[keyframe].pts; i++)
        if (packets[i].pts == first_pts && !packets[i].hidden && !follows_keyframe(plan, keyframe))
            return first_pts;
    return packets[keyframe].pts;
}

/* Leaves the keyframe's packet in the reader. False if the file ends before it. */
static bool read_keyframe(CopyPlan *plan, size_t keyframe) {
    Reader *reader = &plan->reader;
    AVPacket *packet = reader->packet;
    for (; ss_read_past_failures(&reader->input, packet, &(int){0}) >= 0; av_packet_unref(packet))
        if (packet->stream_index == reader->input.stream->index &&
            packet->pts == plan->packets.list.items[keyframe].pts)
            return true;
    return false;
}

/* The time of the first frame that comes out of a decoder that starts at the reader's packet; INT64_MAX if none does.
 */
static int64_t decode_first_frame(CopyPlan *plan, int64_t lowest) {
    Reader *reader = &plan->reader;
    AVPacket *packet = reader->packet;
    ss_decoder_reset(&reader->decoder);
    Stamp stamp = {.pts = AV_NOPTS_VALUE};
    int64_t sent = 0;
    for (bool ended = false;; ended = ss_read_past_failures(&reader->input, packet, &(int){0}) < 0) {
        packet->flags &= ~AV_PKT_FLAG_DISCARD;
        if (ended)
            ss_decoder_send(&reader->decoder, NULL, sent);
        else if (packet->stream_index == reader->input.stream->index && packet->pts >= lowest)
            ss_decoder_send(&reader->decoder, packet, sent++);
        av_packet_unref(packet);
        if (ss_decoder_receive(&reader->decoder, reader->frame, &stamp) || ended)
            return stamp.pts == AV_NOPTS_VALUE ? INT64_MAX : stamp.pts;
    }
}

/* If the packet is an H.264 or HEVC picture that is whole at once, a checksum of all that it holds besides that
 * picture. Otherwise 0. */
static uint64_t headers_of_clean_start(const AVCodecParameters *codec, const AVPacket *packet) {
    enum { FIRST_HEVC_START_TYPE = 16 };
    const bool hevc = codec->codec_id == AV_CODEC_ID_HEVC;
    if (av_packet_get_side_data(packet, AV_PKT_DATA_NEW_EXTRADATA, NULL) || (!hevc && !ss_is_idr(codec, packet)))
        return 0;
    NalReader units = ss_nal_reader(codec, packet);
    uint32_t checksum = 0;
    for (NalUnit unit; ss_next_nal_unit(&units, &unit);) {
        if (!unit.is_slice)
            checksum = av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), checksum, unit.data, unit.size);
        else if (hevc && unit.type < FIRST_HEVC_START_TYPE)
            return 0;
    }
    return units.broken ? 0 : checksum + UINT64_C(1);
}

/* Decoding a frame costs more than copying a shot. So a clean start with the same headers as the last one that was
 * decoded is taken to have that one's size and side data too. */
static int64_t first_shown_from(CopyPlan *plan, size_t keyframe) {
    Reader *reader = &plan->reader;
    if (!read_keyframe(plan, keyframe))
        return INT64_MAX;
    const int64_t key_pts = reader->packet->pts, lowest = lowest_pts(plan, keyframe);
    const uint64_t headers = headers_of_clean_start(reader->input.stream->codecpar, reader->packet);
    if (headers && headers == plan->decoded_headers && lowest == key_pts) {
        av_packet_unref(reader->packet);
        return key_pts;
    }
    const int64_t first_shown = decode_first_frame(plan, lowest);
    plan->decoded_headers = first_shown == key_pts ? headers : 0;
    return first_shown;
}

/* A keyframe need not be a clean start: with intra refresh, the picture is whole only some frames later. */
static bool try_keyframe(CopyPlan *plan, size_t keyframe, shotseg_error *error) {
    if (keyframe == plan->keyframe && plan->first_shown != AV_NOPTS_VALUE)
        return true;
    if (!ss_wind_back(plan, plan->packets.list.items[keyframe].pts, error))
        return false;
    plan->keyframe = keyframe;
    plan->first_shown = first_shown_from(plan, keyframe);
    if (plan->reader.decoder.out_of_memory)
        return ss_out_of_memory(error);
    return true;
}

static bool refuse(const CopyPlan *plan, const Clip *clip, const char *cause, shotseg_error *error) {
    return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: %s shot %zu; leave out --copy", plan->split->result->video.path,
                   cause, clip->shot + 1);
}

/* The last keyframe whose group starts by `pts`. The search goes on from the last clip's. */
static size_t last_keyframe_by(const CopyPlan *plan, int64_t pts) {
    size_t keyframe = plan->keyframe;
    for (size_t i = keyframe; i < plan->packets.list.count; i++) {
        if (!plan->packets.list.items[i].keyframe)
            continue;
        if (lowest_pts(plan, i) > pts)
            break;
        keyframe = i;
    }
    return keyframe;
}

/* The first packet if there is none. */
static size_t keyframe_before(const CopyPlan *plan, size_t packet) {
    do
        packet--;
    while (packet > 0 && !plan->packets.list.items[packet].keyframe);
    return packet;
}

static bool find_keyframe(CopyPlan *plan, const Clip *clip, int64_t pts, shotseg_error *error) {
    for (size_t keyframe = last_keyframe_by(plan, pts);; keyframe = keyframe_before(plan, keyframe)) {
        if (!try_keyframe(plan, keyframe, error))
            return false;
        if (plan->first_shown <= pts)
            return true;
        if (keyframe == 0)
            return refuse(plan, clip, "has no keyframe before", error);
    }
}

/* When the frame that holds a packet gives way to the next. */
static int64_t frame_end(const CopyPlan *plan, const PacketTime *packet) {
    const size_t next = frames_before(plan, packet->pts + 1);
    if (next < plan->frames.count)
        return plan->frames.items[next];
    const shotseg_video *video = &plan->split->result->video;
    const int64_t video_end = video->first_pts + llround(video->duration / ss_ratio_value(video->time_base));
    return packet->pts < video_end ? video_end : packet->pts + SS_MAX(packet->duration, 1);
}

/* The last frame may be timed by its first field alone. */
static int64_t with_last_field(const CopyPlan *plan, int64_t end) {
    const PacketTime *last = &plan->packets.list.items[plan->packets.list.count - 1];
    const size_t count = plan->frames.count;
    if (count < 2 || frames_before(plan, end) < count || last->hidden || last->pts < end)
        return end;
    const int64_t latest = plan->frames.items[count - 1], length = latest - plan->frames.items[count - 2];
    return last->pts < latest + length ? latest + length : end;
}

/* Takes in every packet that is shown before the run's end. A frame that is built on a later one brings that in too,
 * which moves the end. */
static void extend_run(const CopyPlan *plan, PacketRun *run) {
    const PacketTime *packets = plan->packets.list.items;
    for (size_t i = run->first; i < SS_MIN(plan->packets.list.count, run->end + LONGEST_REORDERING); i++) {
        if (packets[i].pts >= run->end_pts)
            continue;
        for (; run->end <= i; run->end++)
            if (packets[run->end].pts >= run->end_pts)
                run->end_pts = frame_end(plan, &packets[run->end]);
    }
}

/* Sets `held` from the frames that the run shows before and after the shot. */
static bool count_extra_frames(CopyPlan *plan, Clip *clip, const PacketRun *run, int64_t shown_from,
                               shotseg_error *error) {
    const shotseg_video *video = &plan->split->result->video;
    const int64_t start = video->first_pts + clip->wanted.start.pts, end = video->first_pts + clip->wanted.end.pts;
    int64_t early = (int64_t)(frames_before(plan, start) - frames_before(plan, shown_from));
    int64_t late = (int64_t)(frames_before(plan, run->end_pts) - frames_before(plan, end));
    for (size_t i = run->first; i < run->end; i++) {
        const PacketTime *packet = &plan->packets.list.items[i];
        if (!packet->hidden || packet->pts < shown_from)
            continue;
        if (packet->pts < start)
            early++;
        else if (packet->pts >= end)
            late++;
        else
            return refuse(plan, clip, "its edit list hides frames within", error);
        ss_split_warn(plan->split, "%s: shows frames that the video's edit list hides, counted as early or late",
                      clip->name);
    }
    clip->held.start = ss_position(clip->wanted.start.frame - early, shown_from - video->first_pts, video->time_base);
    clip->held.end = ss_position(clip->wanted.end.frame + late, run->end_pts - video->first_pts, video->time_base);
    return true;
}

bool ss_plan_run(CopyPlan *plan, Clip *clip, PacketRun *run, shotseg_error *error) {
    const int64_t first_pts = plan->split->result->video.first_pts;
    if (!find_keyframe(plan, clip, first_pts + clip->wanted.start.pts, error))
        return false;
    /* Frames that an edit list hides at the start stay hidden, unless the container has no such list. */
    const int64_t earliest = plan->split->settings->container == CONTAINER_MKV ? INT64_MIN : first_pts;
    const int64_t lowest = lowest_pts(plan, plan->keyframe);
    *run = (PacketRun){.first = plan->keyframe,
                       .end = plan->keyframe,
                       .lowest_pts = lowest,
                       .start_pts = SS_MAX(lowest, earliest),
                       .end_pts = with_last_field(plan, first_pts + clip->wanted.end.pts)};
    extend_run(plan, run);
    return count_extra_frames(plan, clip, run, SS_MAX(plan->first_shown, earliest), error);
}
