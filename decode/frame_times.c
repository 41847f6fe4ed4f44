#include "decode/frame_times.h"

#include "decode/source/packet_times.h"
#include "result/shots.h"

static bool note_time(FrameLog *log, shotseg_position position, bool keyframe, shotseg_error *error) {
    return SS_APPEND(log->notes, (FrameNote){.pts = position.pts, .keyframe = keyframe}) || ss_out_of_memory(error);
}

/* Frames shown before the first keyframe cannot be decoded, so they are no frames. */
static bool note_packets(FrameLog *log, Reader *reader, const Progress *watch, shotseg_error *error) {
    Packets packets;
    bool going = ss_list_packets(&packets, &reader->input, watch, error);
    if (going && packets.timed && packets.list.count)
        qsort(packets.list.items, packets.list.count, sizeof(PacketTime), ss_by_display_order);
    for (size_t i = 0; going && packets.timed && i < packets.list.count && packets.list.items[0].keyframe; i++) {
        const PacketTime *packet = &packets.list.items[i];
        const Stamp stamp = {.pts = packet->pts, .dts = SHOTSEG_NO_PTS, .duration = packet->duration};
        if (!packet->hidden)
            going = note_time(log, ss_timeline_place(&reader->timeline, &stamp), packet->keyframe, error);
    }
    free(packets.list.items);
    return going;
}

static bool note_frames(FrameLog *log, Reader *reader, const Progress *watch, shotseg_error *error) {
    reader->decoder.codec->skip_loop_filter = AVDISCARD_ALL;
    while (ss_reader_next(reader))
        if (!note_time(log, reader->position, reader->keyframe, error) ||
            !ss_progress(watch, reader->position.frame, reader->input.expected_frames, error))
            return false;
    return true;
}

static bool log_pass(FrameLog *log, shotseg_video *video, bool decode, const Progress *watch, shotseg_error *error) {
    Reader reader;
    log->first = 0;
    log->notes.count = 0;
    log->measured = false;
    if (!ss_reader_open_video(&reader, video, !decode, error))
        return false;
    const bool done = (decode ? note_frames : note_packets)(log, &reader, watch, error);
    const shotseg_position end = ss_timeline_end(&reader.timeline);
    video->frames = end.frame;
    video->duration = end.time;
    video->first_pts = reader.timeline.first_pts;
    video->variable_rate = reader.timeline.variable_rate;
    ss_reader_close(&reader);
    return done;
}

bool ss_log_times(FrameLog *log, shotseg_video *video, int64_t expected, const Progress *watch, shotseg_error *error) {
    return log_pass(log, video, false, watch, error) &&
           (video->frames == expected || log_pass(log, video, true, watch, error));
}

bool ss_log_result_times(FrameLog *log, const shotseg_result *result, const Progress *watch, shotseg_error *error) {
    shotseg_video found = result->video;
    return ss_log_times(log, &found, result->video.frames, watch, error) &&
           (ss_log_covers(log, result) ||
            ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: has fewer frames than its shots need", found.path));
}

bool ss_go_to_frame(Reader *reader, const FrameLog *log, const shotseg_video *video, int64_t frame,
                    shotseg_error *error) {
    return ss_reader_seek(reader, ss_log_position(log, video, frame),
                          ss_log_position(log, video, ss_log_keyframe(log, frame))) ||
           ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: cannot read frame %" PRId64, video->path, frame);
}
