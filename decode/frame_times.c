#include "decode/frame_times.h"

#include "decode/source/packet_times.h"
#include "result/shots.h"

static bool note_time(FrameLog *log, shotseg_position position, bool keyframe, shotseg_error *error) {
    if (!SS_APPEND(log->notes, (FrameNote){.pts = position.pts, .keyframe = keyframe}))
        return ss_out_of_memory(error);
    return true;
}

/* Notes nothing if a packet is shown before the first keyframe: only decoding tells whether that one is a frame. */
static bool note_listed_packets(FrameLog *log, Timeline *timeline, Packets *packets, shotseg_error *error) {
    if (!packets->timed || !packets->list.count)
        return true;
    qsort(packets->list.items, packets->list.count, sizeof(PacketTime), ss_by_display_order);
    if (!packets->list.items[0].keyframe)
        return true;
    for (size_t i = 0; i < packets->list.count; i++) {
        const PacketTime *packet = &packets->list.items[i];
        if (packet->hidden)
            continue;
        const Stamp stamp = {.pts = packet->pts, .dts = SHOTSEG_NO_PTS, .duration = packet->duration};
        if (!note_time(log, ss_timeline_place(timeline, &stamp), packet->keyframe, error))
            return false;
    }
    return true;
}

static bool note_packets(FrameLog *log, Reader *reader, const Progress *watch, shotseg_error *error) {
    Packets packets;
    bool noted = ss_list_packets(&packets, &reader->input, watch, error);
    if (noted)
        noted = note_listed_packets(log, &reader->timeline, &packets, error);
    free(packets.list.items);
    return noted;
}

static bool note_frames(FrameLog *log, Reader *reader, const Progress *watch, shotseg_error *error) {
    reader->decoder.codec->skip_loop_filter = AVDISCARD_ALL;
    while (ss_reader_next(reader)) {
        if (!note_time(log, reader->position, reader->keyframe, error))
            return false;
        if (!ss_progress(watch, reader->position.frame, reader->input.expected_frames, error))
            return false;
    }
    return true;
}

static bool log_pass(FrameLog *log, shotseg_video *video, bool decode, const Progress *watch, shotseg_error *error) {
    Reader reader;
    log->first = 0;
    log->notes.count = 0;
    log->measured = false;
    const int threads = decode ? 0 : 1; /* 0 is all */
    if (!ss_reader_open_video(&reader, video, threads, error))
        return false;
    const bool done = decode ? note_frames(log, &reader, watch, error) : note_packets(log, &reader, watch, error);
    const shotseg_position end = ss_timeline_end(&reader.timeline);
    video->frames = end.frame;
    video->duration = end.time;
    video->first_pts = reader.timeline.first_pts;
    video->variable_rate = reader.timeline.variable_rate;
    ss_reader_close(&reader);
    return done;
}

bool ss_log_times(FrameLog *log, shotseg_video *video, int64_t expected, const Progress *watch, shotseg_error *error) {
    if (!log_pass(log, video, false, watch, error))
        return false;
    if (video->frames == expected)
        return true;
    return log_pass(log, video, true, watch, error);
}

bool ss_log_result_times(FrameLog *log, const shotseg_result *result, const Progress *watch, shotseg_error *error) {
    shotseg_video found = result->video;
    if (!ss_log_times(log, &found, result->video.frames, watch, error))
        return false;
    if (!ss_log_covers(log, result))
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: has fewer frames than its shots need", found.path);
    return true;
}

bool ss_go_to_frame(Reader *reader, const FrameLog *log, const shotseg_video *video, int64_t frame,
                    shotseg_error *error) {
    const shotseg_position target = ss_log_position(log, video, frame);
    const shotseg_position keyframe = ss_log_position(log, video, ss_log_keyframe(log, frame));
    if (!ss_reader_seek(reader, target, keyframe))
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: cannot read frame %" PRId64, video->path, frame);
    return true;
}
