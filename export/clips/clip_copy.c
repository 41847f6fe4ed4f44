/* Clips without re-encoding. Only sound that the container cannot hold as it is gets decoded. */
#include "decode/picture/display.h"
#include "decode/source/packets.h"
#include "export/clips/copy_plan.h"
#include "export/clips/file/leading_frames.h"
#include "export/clips/file/losses.h"
#include "export/clips/file/side_data.h"
#include "export/clips/tracks/sound_tracks.h"
#include "export/clips/tracks/subtitles.h"
#include "export/clips/tracks/tracks.h"

typedef struct {
    bool copied;
    AVStream *output; /* in the clip being made; NULL if there is none */
    int64_t last_dts;
} CopiedStream;

typedef struct {
    Split *split;
    const shotseg_video *video;
    CopyPlan plan;
    GArray *streams;    /* a CopiedStream for each stream of the source */
    SoundTracks sounds; /* those that are not copied */
    Subtitles subtitles;
    LossReporter losses;

    /* Of the clip being made. */
    PacketRun run;
    Muxer muxer;
    GArray *shown; /* the PacketTimes of its pictures, in display order */
    int64_t delay; /* by how many ticks decoding runs ahead of display */
} Copier;

/* NULL for a stream that turned up only while the file was read. */
static CopiedStream *copied_stream(const Copier *copier, int index) {
    return (guint)index < copier->streams->len ? &g_array_index(copier->streams, CopiedStream, index) : NULL;
}

/* From a time of the container to microseconds from frame 0. */
static int64_t since_frame_0(const Copier *copier, int64_t pts) {
    return ss_microseconds(copier->video, pts - copier->video->first_pts);
}

static int add_copied_stream(Copier *copier, const AVStream *source) {
    CopiedStream *copy = copied_stream(copier, source->index);
    copy->last_dts = INT64_MIN;
    copy->output = ss_muxer_add(&copier->muxer, source->codecpar, source->time_base, source);
    if (!copy->output || !ss_copy_side_data(copy->output, source))
        return AVERROR(ENOMEM);
    return 0;
}

static int add_video(Copier *copier) {
    const AVStream *source = copier->plan.reader.input.stream;
    const AVFrame *first = copier->plan.reader.frame;
    const int status = add_copied_stream(copier, source);
    if (status < 0)
        return status;
    AVStream *stream = copied_stream(copier, source->index)->output;
    stream->avg_frame_rate = (AVRational){copier->split->clock.rate.num, copier->split->clock.rate.den};
    stream->sample_aspect_ratio = av_d2q(ss_frame_pixel_aspect(first, copier->video), UINT16_MAX);
    stream->codecpar->sample_aspect_ratio = stream->sample_aspect_ratio;
    if (first->width != copier->video->width || first->height != copier->video->height) {
        stream->codecpar->width = first->width;
        stream->codecpar->height = first->height;
    }
    ss_inventory_add_picture(&copier->muxer.inventory, first);
    return ss_copy_picture_side_data(stream, source, first) ? 0 : AVERROR(ENOMEM);
}

static int add_sound(Copier *copier) {
    const Input *input = &copier->plan.reader.input;
    int status = 0;
    for (unsigned i = 0; i < copier->streams->len && status >= 0; i++) {
        if (copied_stream(copier, (int)i)->copied && i < input->format->nb_streams)
            status = add_copied_stream(copier, input->format->streams[i]);
        else
            status = ss_sound_tracks_start(&copier->sounds, &copier->muxer, (int)i);
    }
    return status;
}

static int open_file(Copier *copier, Clip *clip) {
    const PacketRun run = copier->run;
    int status = ss_muxer_open(&copier->muxer, copier->split, clip, &copier->plan.reader.input,
                               run.start_pts - copier->video->first_pts);
    if (status < 0)
        return status;
    status = add_video(copier);
    if (status < 0)
        return status;
    status = add_sound(copier);
    if (status < 0)
        return status;
    status = ss_subtitles_start(&copier->subtitles, &copier->muxer, since_frame_0(copier, run.start_pts),
                                since_frame_0(copier, run.end_pts));
    if (status < 0)
        return status;
    return ss_muxer_start(&copier->muxer);
}

static size_t display_place(const Copier *copier, int64_t pts) {
    guint place = 0;
    g_array_binary_search(copier->shown, &(PacketTime){pts}, ss_by_display_order, &place);
    return place;
}

static void order_pictures(Copier *copier) {
    const PacketRun run = copier->run;
    const PacketTime *packets = copier->plan.packets.list.items;
    g_array_set_size(copier->shown, 0);
    for (size_t i = run.first; i < run.end; i++)
        if (packets[i].pts >= run.lowest_pts)
            g_array_append_val(copier->shown, packets[i]);
    g_array_sort(copier->shown, ss_by_display_order);
    copier->delay = 0;
    size_t decoded = 0;
    for (size_t i = run.first; i < run.end; i++) {
        if (packets[i].pts < run.lowest_pts)
            continue;
        copier->delay = SS_MAX(copier->delay, g_array_index(copier->shown, PacketTime, decoded).pts - packets[i].pts);
        decoded++;
    }
}

/* Sources lack decoding times and durations, or give some that hold only with their edit list, so both are made anew.
 * Decoding times take the steps of display times, since MP4 adds them up for a track's length. `number` counts the
 * clip's pictures in decoding order. */
static void time_picture(const Copier *copier, AVPacket *packet, size_t number) {
    const PacketTime *shown = (const PacketTime *)copier->shown->data;
    const size_t count = copier->shown->len;
    const size_t place = number + 1 == count ? number : display_place(copier, packet->pts); /* the last step too */
    const int64_t end = place + 1 < count ? shown[place + 1].pts : copier->run.end_pts;
    packet->duration = SS_MAX(end - shown[place].pts, 1);
    packet->dts = shown[number].pts - copier->delay;
}

/* Of the data beside a packet, only Matroska's own can be stored again. */
static void note_packet_data(Copier *copier, const AVPacket *packet) {
    Inventory *inventory = &copier->muxer.inventory;
    ss_inventory_add_packet(inventory, packet);
    if (copier->split->settings->container == CONTAINER_MKV)
        ss_inventory_keep(inventory,
                          (ItemKey){ITEM_PACKET_DATA, packet->stream_index, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL});
}

/* Damage may double a time or set it back, which no muxer takes. A picture is then moved, and sound is left out. */
static int write_packet(Copier *copier, AVPacket *packet, const AVStream *source) {
    const AVStream *video = copier->plan.reader.input.stream;
    CopiedStream *copy = copied_stream(copier, source->index);
    const int64_t origin = av_rescale_q(copier->run.start_pts, video->time_base, source->time_base);
    packet->dts = (source == video ? packet->dts : packet->pts) - origin;
    packet->pts -= origin;
    packet->flags &= ~AV_PKT_FLAG_DISCARD;
    av_packet_rescale_ts(packet, source->time_base, copy->output->time_base);
    if (packet->dts <= copy->last_dts && source != video)
        return 0;
    copy->last_dts = packet->dts = SS_MAX(packet->dts, copy->last_dts + 1);
    packet->pts = SS_MAX(packet->pts, packet->dts);
    note_packet_data(copier, packet);
    return ss_muxer_write(&copier->muxer, copy->output, packet, copy->output->time_base);
}

static int copy_picture(Copier *copier, AVPacket *packet, size_t number) {
    time_picture(copier, packet, number);
    const int64_t now = since_frame_0(copier, packet->dts);
    int status = ss_subtitles_write(&copier->subtitles, &copier->muxer, now);
    if (status < 0)
        return status;
    status = ss_sound_tracks_write(&copier->sounds, &copier->muxer, now);
    if (status < 0)
        return status;
    return write_packet(copier, packet, copier->plan.reader.input.stream);
}

static bool video_ends_here(const Copier *copier) {
    return copier->run.end == copier->plan.packets.list.count;
}

/* Sound is taken by its time. */
static int copy_sound(Copier *copier, AVPacket *packet, const AVStream *source) {
    if (packet->pts == AV_NOPTS_VALUE)
        return 0;
    const PacketRun run = copier->run;
    const AVRational video_tick = copier->plan.reader.input.stream->time_base;
    const int64_t padding = av_rescale_q(SOUND_PADDING_MICROSECONDS, AV_TIME_BASE_Q, source->time_base);
    const int64_t end = av_sat_add64(packet->pts, packet->duration);
    if (av_compare_ts(end, source->time_base, run.start_pts, video_tick) <= 0) {
        const bool early = av_compare_ts(av_sat_add64(end, padding), source->time_base, run.start_pts, video_tick) < 0;
        if (early && run.start_pts <= copier->video->first_pts && !(packet->flags & AV_PKT_FLAG_DISCARD))
            ss_warn_of_early_sound(copier->split);
        return 0;
    }
    if (av_compare_ts(packet->pts, source->time_base, run.end_pts, video_tick) < 0)
        return write_packet(copier, packet, source);
    if (!video_ends_here(copier) || packet->flags & AV_PKT_FLAG_DISCARD)
        return 0;
    if (ss_last_clip_may_grow(copier->split))
        return write_packet(copier, packet, source);
    if (av_compare_ts(packet->pts - padding, source->time_base, run.end_pts, video_tick) > 0)
        ss_warn_of_late_sound(copier->split);
    return 0;
}

/* Reading starts before the clip and goes on after it, since sound is stored apart from its picture. Pictures are
 * recognised by the plan's list. */
static int copy_packets(Copier *copier) {
    Input *input = &copier->plan.reader.input;
    AVPacket *packet = copier->plan.reader.packet;
    const PacketRun run = copier->run;
    const PacketTime *listed = copier->plan.packets.list.items;
    size_t next = run.first, pictures = 0;
    int status = 0;
    bool past_the_clip = false;
    while (status >= 0 && !past_the_clip && ss_read_past_failures(input, packet, &(int){0}) >= 0) {
        const AVStream *source = input->format->streams[packet->stream_index];
        const CopiedStream *copy = copied_stream(copier, source->index);
        if (source != input->stream) {
            if (copy && copy->output)
                status = copy_sound(copier, packet, source);
        } else if (next == run.end) {
            past_the_clip = packet->pts > run.end_pts + ss_interleave_ticks(&copier->plan);
        } else if (packet->pts == listed[next].pts) {
            next++;
            if (packet->pts >= run.lowest_pts)
                status = copy_picture(copier, packet, pictures++);
        }
        av_packet_unref(packet);
    }
    if (status < 0)
        return status;
    return next < run.end ? AVERROR_INVALIDDATA : 0;
}

static int write_file(Copier *copier, Clip *clip) {
    int status = open_file(copier, clip);
    if (status < 0)
        return status;
    status = copy_packets(copier);
    if (status < 0)
        return status;
    status = ss_subtitles_finish(&copier->subtitles, &copier->muxer, video_ends_here(copier));
    if (status < 0)
        return status;
    status = ss_sound_tracks_finish(&copier->sounds, &copier->muxer, since_frame_0(copier, copier->run.end_pts),
                                    video_ends_here(copier));
    if (status < 0)
        return status;
    const int64_t keyframe_pts = copier->plan.packets.list.items[copier->run.first].pts;
    const int64_t lead = av_rescale_q(keyframe_pts - copier->run.start_pts, copier->plan.reader.input.stream->time_base,
                                      copier->muxer.format->streams[0]->time_base);
    status = ss_muxer_finish(&copier->muxer, 0);
    if (status < 0 || lead <= 0 || copier->split->settings->container == CONTAINER_MKV)
        return status;
    return ss_show_leading_frames(clip->staged, lead);
}

static bool copy_clip(Copier *copier, Clip *clip, shotseg_error *error) {
    CopyPlan *plan = &copier->plan;
    Split *split = copier->split;
    if (!ss_split_carry_on(split, clip->wanted.start.frame, error))
        return false;
    if (!ss_plan_run(plan, clip, &copier->run, error))
        return false;
    if (!ss_wind_back(plan, copier->run.lowest_pts, error))
        return false;
    if (!ss_sound_tracks_go_to(&copier->sounds, split, since_frame_0(copier, copier->run.start_pts), error))
        return false;
    order_pictures(copier);
    for (guint i = 0; i < copier->streams->len; i++)
        copied_stream(copier, (int)i)->output = NULL;
    ss_muxer_free(&copier->muxer);
    errno = 0;
    const int status = ss_muxer_finish(&copier->muxer, write_file(copier, clip));
    if (status < 0)
        ss_clip_fail(split, clip, status, NULL, error);
    if (!ss_sound_tracks_end(&copier->sounds, split, error))
        return false;
    if (!ss_read_intact(&plan->reader.input, error))
        return false;
    if (status < 0)
        return false;
    const PictureRecipe recipe = {.format = plan->reader.frame->format, .model = plan->reader.frame};
    ss_report_losses(&copier->losses, &copier->muxer, &plan->reader.input, &recipe);
    return true;
}

/* Advises only a container that has been tried. */
static bool check_container(const Copier *copier, shotseg_error *error) {
    const AVStream *stream = copier->plan.reader.input.stream;
    const Container chosen = copier->split->settings->container;
    if (ss_container_holds(chosen, stream))
        return true;
    g_autofree char *cause = g_strdup_printf("%s: %s cannot hold its %s video", copier->video->path,
                                             ss_container_name(chosen), avcodec_get_name(stream->codecpar->codec_id));
    for (Container other = CONTAINER_MP4; other <= CONTAINER_MKV; other++)
        if (ss_container_holds(other, stream))
            return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s; use --container %s, or leave out --copy", cause,
                           ss_container_name(other));
    return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s, and nor can the other containers; leave out --copy", cause);
}

static bool can_copy_sound(const Copier *copier, const AVStream *stream) {
    const AVCodecParameters *codec = stream->codecpar;
    if (codec->codec_id == AV_CODEC_ID_NONE || !codec->sample_rate || !codec->ch_layout.nb_channels)
        return false;
    if (ss_is_dv_sound(&copier->plan.reader.input, stream))
        return false;
    return ss_container_holds(copier->split->settings->container, stream);
}

static bool choose_sound(Copier *copier, shotseg_error *error) {
    const Input *input = &copier->plan.reader.input;
    g_array_set_size(copier->streams, input->format->nb_streams);
    for (guint i = 0; i < copier->streams->len; i++) {
        const AVStream *stream = input->format->streams[i];
        if (!ss_track_wanted(copier->split, input, stream, AVMEDIA_TYPE_AUDIO))
            continue;
        if (!ss_joined_tracks_agree(input, error))
            return false;
        if (can_copy_sound(copier, stream))
            copied_stream(copier, (int)i)->copied = true;
        else if (!ss_sound_tracks_add(&copier->sounds, copier->split, input, stream, error))
            return false;
    }
    return true;
}

static bool copy_clips(Copier *copier, shotseg_error *error) {
    Split *split = copier->split;
    if (!ss_copy_plan_open(&copier->plan, split, error))
        return false;
    if (!check_container(copier, error))
        return false;
    if (!choose_sound(copier, error))
        return false;
    if (!ss_subtitles_read(&copier->subtitles, split, &copier->plan.reader.input, error))
        return false;
    for (size_t i = 0; i < split->clips.count; i++)
        if (!copy_clip(copier, &split->clips.items[i], error))
            return false;
    return true;
}

bool ss_copy_clips(Split *split, shotseg_error *error) {
    Copier copier = {split, &split->result->video, .streams = g_array_new(FALSE, TRUE, sizeof(CopiedStream)),
                     .shown = g_array_new(FALSE, FALSE, sizeof(PacketTime))};
    const bool copied = copy_clips(&copier, error);
    ss_muxer_free(&copier.muxer);
    ss_loss_reporter_free(&copier.losses);
    ss_subtitles_close(&copier.subtitles);
    ss_sound_tracks_close(&copier.sounds);
    ss_copy_plan_close(&copier.plan);
    g_array_unref(copier.streams);
    g_array_unref(copier.shown);
    return copied;
}
