/* Clips without re-encoding. */
#include "decode/picture/display.h"
#include "decode/source/packets.h"
#include "export/clips/copy_plan.h"
#include "export/clips/file/side_data.h"
#include "export/clips/tracks/subtitles.h"
#include "export/clips/tracks/tracks.h"

typedef struct {
    AVStream *stream; /* NULL if it is not copied */
    int64_t last_dts;
} CopiedStream;

typedef struct {
    CopyPlan plan;
    Subtitles subtitles;
    PacketRun stretch;
    AVFormatContext *muxer;
    GArray *outputs; /* by the index of the input's stream */
    GArray *shown;   /* the PacketTimes of the clip's pictures, in display order */
    size_t delay;    /* by how many packets decoding runs ahead of display */
} Copier;

static int add_video(Copier *copier, CopiedStream *output) {
    const Split *split = copier->plan.split;
    const shotseg_video *video = &split->result->video;
    const AVStream *source = copier->plan.reader.input.stream;
    const AVFrame *first = copier->plan.reader.frame;
    AVStream *stream = output->stream = ss_muxer_add(copier->muxer, source->codecpar, source->time_base, source);
    if (!stream || !ss_copy_records(stream, source, first, split))
        return AVERROR(ENOMEM);
    stream->avg_frame_rate = (AVRational){split->clock.rate.num, split->clock.rate.den};
    stream->sample_aspect_ratio = av_d2q(ss_frame_pixel_aspect(first, video), UINT16_MAX);
    stream->codecpar->sample_aspect_ratio = stream->sample_aspect_ratio;
    if (first->width != video->width || first->height != video->height) {
        stream->codecpar->width = first->width;
        stream->codecpar->height = first->height;
    }
    return 0;
}

static int add_streams(Copier *copier) {
    Split *split = copier->plan.split;
    const Input *input = &copier->plan.reader.input;
    g_array_set_size(g_array_set_size(copier->outputs, 0), input->format->nb_streams);
    CopiedStream *outputs = (CopiedStream *)copier->outputs->data;
    int status = add_video(copier, &outputs[input->stream->index]);
    for (unsigned i = 0; i < input->format->nb_streams && status >= 0; i++) {
        const AVStream *source = input->format->streams[i];
        const AVCodecParameters *codec = source->codecpar;
        outputs[i].last_dts = INT64_MIN;
        if (!ss_track_wanted(split, input, source, AVMEDIA_TYPE_AUDIO))
            continue;
        if (codec->codec_id == AV_CODEC_ID_NONE || !codec->sample_rate || !codec->ch_layout.nb_channels)
            ss_split_warn(split, "the clips lack audio track %d, which is empty or of an unknown kind",
                          ss_track_number(input, source) + 1);
        else if (!(outputs[i].stream = ss_muxer_add(copier->muxer, codec, source->time_base, source)))
            status = AVERROR(ENOMEM);
    }
    const int64_t first_pts = split->result->video.first_pts;
    if (status >= 0)
        status = ss_subtitles_start(&copier->subtitles, copier->muxer, copier->stretch.start_pts - first_pts,
                                    copier->stretch.end_pts - first_pts);
    return status < 0 ? status : ss_muxer_start(copier->muxer);
}

static size_t display_place(const Copier *copier, int64_t pts) {
    guint place = 0;
    g_array_binary_search(copier->shown, &(PacketTime){pts}, ss_by_display_order, &place);
    return place;
}

/* Frames that are shown before the keyframe need the group before it, and are left out. */
static void order_pictures(Copier *copier) {
    const PacketTime *first = copier->plan.packets.list.items + copier->stretch.first;
    const PacketTime *end = copier->plan.packets.list.items + copier->stretch.end;
    g_array_set_size(copier->shown, 0);
    for (const PacketTime *packet = first; packet < end; packet++)
        if (packet->pts >= first->pts)
            g_array_append_vals(copier->shown, packet, 1);
    g_array_sort(copier->shown, ss_by_display_order);
    size_t decoded = 0;
    copier->delay = 0;
    for (const PacketTime *packet = first; packet < end; decoded += packet++->pts >= first->pts)
        if (packet->pts >= first->pts && decoded > copier->delay + display_place(copier, packet->pts))
            copier->delay = decoded - display_place(copier, packet->pts);
}

/* Sources lack decoding times and durations, or give some that hold only with their edit list, so both are made anew.
 */
static void time_picture(const Copier *copier, AVPacket *packet, size_t number) {
    const PacketTime *shown = (const PacketTime *)copier->shown->data;
    const size_t count = copier->shown->len, next = display_place(copier, packet->pts) + 1;
    packet->duration = SS_MAX((next < count ? shown[next].pts : copier->stretch.end_pts) - packet->pts, 1);
    packet->dts = number >= copier->delay
                      ? shown[number - copier->delay].pts
                      : shown[0].pts - (int64_t)(copier->delay - number) * SS_MAX(shown[1].pts - shown[0].pts, 1);
}

/* Damage may double a time or set it back, which no muxer takes. A picture is then moved, and sound is left out. */
static int write_packet(Copier *copier, CopiedStream *output, AVPacket *packet, const AVStream *source) {
    const AVStream *video = copier->plan.reader.input.stream;
    const int64_t origin = av_rescale_q(copier->stretch.start_pts, video->time_base, source->time_base);
    packet->dts = (source == video ? packet->dts : packet->pts) - origin;
    packet->pts -= origin;
    packet->flags &= ~AV_PKT_FLAG_DISCARD;
    av_packet_rescale_ts(packet, source->time_base, output->stream->time_base);
    if (packet->dts <= output->last_dts && source != video)
        return 0;
    output->last_dts = packet->dts = SS_MAX(packet->dts, output->last_dts + 1);
    packet->pts = SS_MAX(packet->pts, packet->dts);
    return ss_muxer_write(copier->muxer, output->stream, packet, output->stream->time_base);
}

static bool sounds_within(const AVPacket *packet, AVRational tick, PacketRun stretch, AVRational video_tick) {
    return packet->pts != AV_NOPTS_VALUE &&
           av_compare_ts(packet->pts + packet->duration, tick, stretch.start_pts, video_tick) > 0 &&
           av_compare_ts(packet->pts, tick, stretch.end_pts, video_tick) < 0;
}

/* Pictures are counted from the keyframe; sound is taken by its time. */
static int copy_packets(Copier *copier) {
    Input *input = &copier->plan.reader.input;
    const PacketRun stretch = copier->stretch;
    const PacketTime *listed = copier->plan.packets.list.items;
    const int64_t first_pts = copier->plan.split->result->video.first_pts;
    AVPacket *packet = copier->plan.reader.packet;
    size_t next = stretch.first, pictures = 0;
    int status = 0;
    for (bool past = false; status >= 0 && !past && ss_read_past_failures(input, packet, &(int){0}) >= 0;
         av_packet_unref(packet)) {
        const AVStream *source = input->format->streams[packet->stream_index];
        CopiedStream *output = (guint)source->index < copier->outputs->len
                                   ? &g_array_index(copier->outputs, CopiedStream, source->index)
                                   : NULL;
        if (!output || !output->stream)
            continue;
        if (source != input->stream) {
            if (sounds_within(packet, source->time_base, stretch, input->stream->time_base))
                status = write_packet(copier, output, packet, source);
        } else if (next == stretch.end || packet->pts != listed[next].pts) {
            past = next == stretch.end && packet->pts > stretch.end_pts + ss_interleave_ticks(&copier->plan);
        } else if (listed[next++].pts >= listed[stretch.first].pts) {
            time_picture(copier, packet, pictures++);
            if ((status = ss_subtitles_write(&copier->subtitles, copier->muxer, packet->dts - first_pts)) >= 0)
                status = write_packet(copier, output, packet, source);
        }
    }
    if (status >= 0 && next < stretch.end)
        return AVERROR_INVALIDDATA;
    return status < 0 ? status : ss_subtitles_write(&copier->subtitles, copier->muxer, INT64_MAX);
}

static bool copy_clip(Copier *copier, Clip *clip, shotseg_error *error) {
    CopyPlan *plan = &copier->plan;
    Split *split = plan->split;
    if (!ss_split_carry_on(split, clip->wanted.start.frame, error) ||
        !ss_plan_stretch(plan, clip, &copier->stretch, error) ||
        !ss_wind_back(plan, plan->packets.list.items[copier->stretch.first].pts, error))
        return false;
    order_pictures(copier);
    errno = 0;
    int status = ss_muxer_open(&copier->muxer, split, clip, plan->reader.input.format,
                               copier->stretch.start_pts - split->result->video.first_pts);
    if (status >= 0)
        status = add_streams(copier);
    const char *refusal =
        status == AVERROR(EINVAL) || status == AVERROR(ENOSYS)
            ? "this container cannot hold the video's codecs; try --container mkv or mov, or leave out --copy"
            : NULL;
    status = ss_muxer_close(&copier->muxer, status < 0 ? status : copy_packets(copier));
    if (status >= 0 && clip == split->clips.items)
        ss_check_records(split, clip, plan->reader.input.stream, plan->reader.frame);
    return ss_read_intact(&plan->reader.input, error) &&
           (status >= 0 || ss_clip_fail(split, clip, status, refusal, error));
}

bool ss_copy_clips(Split *split, shotseg_error *error) {
    Copier copier = {.outputs = g_array_new(FALSE, TRUE, sizeof(CopiedStream)),
                     .shown = g_array_new(FALSE, FALSE, sizeof(PacketTime))};
    bool going = ss_copy_plan_open(&copier.plan, split, error) &&
                 ss_subtitles_read(&copier.subtitles, split, &copier.plan.reader.input, error);
    if (going)
        ss_warn_of_other_tracks(split, &copier.plan.reader.input);
    for (size_t i = 0; i < split->clips.count && going; i++)
        going = copy_clip(&copier, &split->clips.items[i], error);
    ss_subtitles_close(&copier.subtitles);
    ss_copy_plan_close(&copier.plan);
    g_array_unref(copier.outputs);
    g_array_unref(copier.shown);
    return going;
}
