#include "decode/parallel/decoder_plan.h"

#include "decode/fast/lowres.h"

enum {
    SURVEY_PACKETS = 600, /* read ahead to learn how far apart keyframes are */
    SURVEY_BYTES = 24 << 20,
    SHORTEST_PIECE = 24,

    FRAMES_PER_NVDEC_WORKER = 600, /* fewer do not repay building a decoder, unless they are larger than HD */
    HD_PICTURE = 1920 * 1080,
    NVDEC_FIXED_BYTES = 40 << 20, /* a decoder takes about this much device memory, */
    NVDEC_BYTES_PER_PIXEL = 64,   /* and this for its pictures */
    NVDEC_SPEEDUP = 4,            /* of one such decoder over one core, up to HD. Larger pictures overflow the caches */
    MOST_FRAME_THREADS = 16,
    SMALL_PICTURE = 720 * 576, /* FFmpeg's threads gain little up to this */
};

/* Codecs that carry nothing past a keyframe that comparing two frames would miss. */
static bool can_be_split(const Input *input) {
    if (input->piped)
        return false;
    switch (input->stream->codecpar->codec_id) {
    case AV_CODEC_ID_H264:
    case AV_CODEC_ID_HEVC:
    case AV_CODEC_ID_VP8:
    case AV_CODEC_ID_VP9:
    case AV_CODEC_ID_AV1:
    case AV_CODEC_ID_MPEG1VIDEO:
    case AV_CODEC_ID_MPEG2VIDEO:
        return true;
    default:
        return ss_is_intra_only(input->stream->codecpar->codec_id);
    }
}

int64_t ss_survey_pieces(PacketList *packets, int64_t expected_end) {
    const bool split = can_be_split(packets->input);
    const int64_t last_wanted = packets->skipped + (split ? SURVEY_PACKETS : 1);
    while (!packets->ended && packets->count < last_wanted && ss_packets_held_bytes(packets) < SURVEY_BYTES)
        ss_packets_append(packets, ss_packets_read(packets));
    const int64_t read = packets->count - packets->skipped;
    int64_t starts = 0;
    for (const PacketNode *node = packets->first; node; node = node->next)
        starts += node->may_start;
    if (!split || !read || (starts < 2 && read >= SURVEY_PACKETS))
        return 1;
    const int64_t end = SS_MIN(packets->ended ? packets->count : INT32_MAX, expected_end ? expected_end : INT32_MAX);
    const int64_t frames = end - packets->skipped;
    return SS_MAX(SS_MIN(frames * starts / read, frames / SHORTEST_PIECE), 1);
}

static int64_t pixels_of(const PacketList *packets) {
    return (int64_t)packets->input->video.width * packets->input->video.height;
}

static DecoderPlan plan_with_nvdec(const PacketList *packets, const PipelineSettings *settings, int64_t pieces) {
    const bool automatic = settings->options->decoder == SHOTSEG_DECODER_AUTO;
    const int64_t frames = settings->expected_end - packets->skipped;
    const int64_t bytes_each = NVDEC_FIXED_BYTES + NVDEC_BYTES_PER_PIXEL * pixels_of(packets);
    int64_t decoders = SS_MIN(pieces, 4 * settings->threads);
    decoders = SS_MIN(decoders, (int64_t)settings->nvdec_bytes / bytes_each);
    const int largeness = (int)SS_CLAMP(pixels_of(packets) / HD_PICTURE, 1, 4);
    if (automatic && frames > 0)
        decoders = SS_MIN(decoders, frames * largeness / FRAMES_PER_NVDEC_WORKER);
    DecoderPlan plan = {.nvdec = (int)SS_CLAMP(decoders, 1, MOST_NVDEC_WORKERS),
                        .frame_threads = 1,
                        .core_slowness = NVDEC_SPEEDUP * largeness};
    /* Cores join in when there is enough to share, less those that feed NVDEC and classify. */
    if (automatic && pieces > 4 * plan.nvdec)
        plan.software = settings->threads * 3 / 4;
    return plan;
}

/* What a decoder makes of damage depends on which frames it has had. Damage before a range is not reported, so there it
 * must be met just as a whole run meets it. */
static bool may_take_shortcuts(const PacketList *packets, const shotseg_options *options) {
    if (!options->fast)
        return false;
    if (options->start_frame <= 0 && options->start_time <= 0)
        return true;
    if (ss_is_intra_only(packets->input->stream->codecpar->codec_id))
        return true;
    for (const PacketNode *node = packets->first; node; node = node->next)
        if (!node->countable)
            return false;
    return true;
}

/* Separate decoders are the more efficient, and meet damage alike on any machine. FFmpeg's own threads are for large
 * pictures with too few keyframes to go round. A shortcut must see each frame as soon as its packet is sent, which
 * those threads do not allow. */
static DecoderPlan plan_in_software(const PacketList *packets, const PipelineSettings *settings, int64_t pieces) {
    const int threads = settings->threads;
    DecoderPlan plan = {.software = (int)SS_CLAMP(pieces, 1, threads), .frame_threads = 1, .core_slowness = 1};
    plan.lowres = ss_choose_lowres(packets, settings->options, settings->size);
    if (may_take_shortcuts(packets, settings->options))
        plan.shortcuts = ss_choose_shortcuts(packets, settings->size);
    const bool skips_in_gops = plan.shortcuts.b_frames || plan.shortcuts.gop_tails;
    if (plan.lowres || plan.shortcuts.keyframes || (skips_in_gops && pieces > 1))
        return plan;
    if (pixels_of(packets) <= SMALL_PICTURE || pieces >= 3 * threads)
        return plan;
    plan.software = (int)SS_CLAMP(pieces / 3, 1, threads);
    plan.frame_threads = SS_MIN((threads + plan.software - 1) / plan.software, MOST_FRAME_THREADS);
    if (plan.frame_threads > 1)
        plan.shortcuts = (ShortcutChoice){0};
    return plan;
}

DecoderPlan ss_plan_decoders(const PacketList *packets, const PipelineSettings *settings, int64_t pieces, bool nvdec) {
    return nvdec ? plan_with_nvdec(packets, settings, pieces) : plan_in_software(packets, settings, pieces);
}
