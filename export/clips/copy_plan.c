#include "export/clips/copy_plan.h"

#include "decode/frame_times.h"
#include "decode/source/packets.h"
#include "result/shots.h"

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

/* From the packets if there is one for each frame, and otherwise by decoding. */
static bool list_frames(CopyPlan *plan, shotseg_error *error) {
    const shotseg_result *result = plan->split->result;
    const int64_t first_pts = result->video.first_pts;
    bool going = true;
    for (size_t i = 0; going && i < plan->packets.list.count; i++) {
        const PacketTime *packet = &plan->packets.list.items[i];
        going = packet->hidden || packet->pts < first_pts || SS_APPEND(plan->frames, packet->pts);
    }
    if (!going)
        return ss_out_of_memory(error);
    if (plan->frames.count)
        qsort(plan->frames.items, plan->frames.count, sizeof(int64_t), by_time);
    const shotseg_position end = ss_result_span(result).end;
    if ((int64_t)frames_before(plan, first_pts + end.pts) == end.frame)
        return true;
    FrameLog log = {0};
    plan->frames.count = 0;
    going = ss_log_result_times(&log, result, &plan->split->settings->watch, error);
    for (size_t i = 0; going && i < log.notes.count; i++)
        going = SS_APPEND(plan->frames, first_pts + log.notes.items[i].pts) || ss_out_of_memory(error);
    ss_log_free(&log);
    return going;
}

bool ss_copy_plan_open(CopyPlan *plan, Split *split, shotseg_error *error) {
    const shotseg_video *video = &split->result->video;
    *plan = (CopyPlan){split, .first_shown = AV_NOPTS_VALUE};
    return ss_reader_open_video(&plan->reader, video, 1, error) &&
           ss_list_packets(&plan->packets, &plan->reader.input, &split->settings->watch, error) &&
           ((plan->packets.timed && plan->packets.list.count) ||
            ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: lacks the steady timestamps that --copy needs; leave that out",
                    video->path)) &&
           list_frames(plan, error);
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

/* A keyframe need not be a clean start: with intra refresh, the picture is whole only some frames later. */
static bool try_keyframe(CopyPlan *plan, size_t keyframe, shotseg_error *error) {
    const int64_t key_pts = plan->packets.list.items[keyframe].pts;
    if (keyframe == plan->keyframe && plan->first_shown != AV_NOPTS_VALUE)
        return true;
    if (!ss_wind_back(plan, key_pts, error))
        return false;
    Reader *reader = &plan->reader;
    AVPacket *packet = reader->packet;
    ss_decoder_reset(&reader->decoder);
    Stamp stamp = {.pts = AV_NOPTS_VALUE};
    int64_t sent = 0;
    for (bool ended = false; !ss_decoder_receive(&reader->decoder, reader->frame, &stamp) && !ended;) {
        ended = ss_read_past_failures(&reader->input, packet, &(int){0}) < 0;
        packet->flags &= ~AV_PKT_FLAG_DISCARD;
        if (ended || (packet->stream_index == reader->input.stream->index &&
                      (sent ? packet->pts > key_pts : packet->pts == key_pts)))
            ss_decoder_send(&reader->decoder, ended ? NULL : packet, sent++);
        av_packet_unref(packet);
    }
    plan->keyframe = keyframe;
    plan->first_shown = stamp.pts == AV_NOPTS_VALUE ? INT64_MAX : stamp.pts;
    return !reader->decoder.out_of_memory || ss_out_of_memory(error);
}

static bool refuse(const CopyPlan *plan, const Clip *clip, const char *cause, shotseg_error *error) {
    return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: %s shot %zu; leave out --copy", plan->split->result->video.path,
                   cause, clip->shot + 1);
}

static bool find_keyframe(CopyPlan *plan, const Clip *clip, int64_t pts, shotseg_error *error) {
    const PacketTime *packets = plan->packets.list.items;
    size_t keyframe = plan->keyframe;
    for (size_t i = keyframe; i < plan->packets.list.count && !(packets[i].keyframe && packets[i].pts > pts); i++)
        keyframe = packets[i].keyframe ? i : keyframe;
    while (try_keyframe(plan, keyframe, error)) {
        if (plan->first_shown <= pts)
            return true;
        if (!keyframe)
            return refuse(plan, clip, "has no keyframe before", error);
        while (--keyframe && !packets[keyframe].keyframe)
            ;
    }
    return false;
}

/* When the frame that holds a packet gives way to the next. */
static int64_t frame_end(const CopyPlan *plan, const PacketTime *packet) {
    const shotseg_video *video = &plan->split->result->video;
    const size_t next = frames_before(plan, packet->pts + 1);
    const int64_t video_end = video->first_pts + llround(video->duration / ss_ratio_value(video->time_base));
    return next < plan->frames.count ? plan->frames.items[next]
           : packet->pts < video_end ? video_end
                                     : packet->pts + SS_MAX(packet->duration, 1);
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

bool ss_plan_stretch(CopyPlan *plan, Clip *clip, PacketRun *stretch, shotseg_error *error) {
    const shotseg_video *video = &plan->split->result->video;
    const PacketTime *packets = plan->packets.list.items;
    const int64_t start = video->first_pts + clip->wanted.start.pts, end = video->first_pts + clip->wanted.end.pts;
    if (!find_keyframe(plan, clip, start, error))
        return false;
    /* Frames that an edit list hides at the start stay hidden, unless the container has no such list. */
    const int64_t earliest = plan->split->settings->container == CONTAINER_MKV ? INT64_MIN : video->first_pts;
    const int64_t shown_from = SS_MAX(plan->first_shown, earliest);
    *stretch = (PacketRun){plan->keyframe, plan->keyframe, SS_MAX(packets[plan->keyframe].pts, earliest),
                           with_last_field(plan, end)};
    /* A frame that is built on a later one brings that in, and so all between the two. */
    for (size_t i = stretch->first; i < SS_MIN(plan->packets.list.count, stretch->end + LONGEST_REORDERING); i++)
        for (; packets[i].pts < stretch->end_pts && stretch->end <= i; stretch->end++)
            if (packets[stretch->end].pts >= stretch->end_pts)
                stretch->end_pts = frame_end(plan, &packets[stretch->end]);
    int64_t early = (int64_t)(frames_before(plan, start) - frames_before(plan, shown_from));
    int64_t late = (int64_t)(frames_before(plan, stretch->end_pts) - frames_before(plan, end));
    for (const PacketTime *packet = packets + stretch->first; packet < packets + stretch->end; packet++) {
        if (!packet->hidden || packet->pts < shown_from)
            continue;
        if (packet->pts >= start && packet->pts < end)
            return refuse(plan, clip, "its edit list hides frames within", error);
        ++*(packet->pts < start ? &early : &late);
        ss_split_warn(plan->split, "%s: shows frames that the video's edit list hides, counted as early or late",
                      clip->name);
    }
    clip->held = (shotseg_span){
        ss_position(clip->wanted.start.frame - early, shown_from - video->first_pts, video->time_base),
        ss_position(clip->wanted.end.frame + late, stretch->end_pts - video->first_pts, video->time_base)};
    return true;
}
