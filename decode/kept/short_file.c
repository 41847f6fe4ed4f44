#include "decode/kept/short_file.h"

#include "decode/kept/stock.h"
#include "decode/nal_units.h"

#include <libavcodec/bsf.h>

enum {
    MOST_BYTES = 32 << 20, /* of a file's packets, and of its reduced pictures */
    SHORTEST_SIDE = 48,    /* that NVDEC takes */
    H264_HIGH_PROFILE = 100,
    DISPLAY_DELAY = 2 /* frames that NVDEC decodes ahead of the one being reduced */
};

typedef struct {
    const ReducerSettings *settings;
    KeptDecoder *decoder;
    CUvideoparser parser;
    AVBSFContext *to_annex_b;
    AVPacket *packet;
    AVFrame *frame; /* describes the mapped picture */
    Converter converter;

    const PacketNode *current;                    /* being parsed */
    const PacketNode *in_surfaces[KEPT_SURFACES]; /* the packet whose picture each holds */
    int64_t shown, last_pts;
    int last_reference; /* the frame_num of the last picture that others may be built on */
    DecodedList *frames;
    bool has_format;
    bool stopped, decoder_failed, damaged;
} ShortFile;

static bool has_plain_pictures(const Input *input) {
    const AVCodecParameters *codec = input->stream->codecpar;
    if (codec->codec_id != AV_CODEC_ID_H264 || (codec->profile & 0xff) > H264_HIGH_PROFILE)
        return false;
    if (codec->format != AV_PIX_FMT_YUV420P && codec->format != AV_PIX_FMT_YUVJ420P)
        return false;
    if (input->crop[0] || input->crop[1] || input->crop[2] || input->crop[3])
        return false;
    return SS_MIN(codec->width, codec->height) >= SHORTEST_SIDE &&
           SS_MAX(codec->width, codec->height) <= LONGEST_KEPT_SIDE;
}

static int64_t most_frames(PictureSize size) {
    return MOST_BYTES / (int64_t)ss_picture_bytes(size);
}

bool ss_suits_kept_decoder(const Input *input, PictureSize size) {
    if (input->piped || input->retimed || !ss_demuxed_by(input, "mov,matroska"))
        return false;
    return has_plain_pictures(input) && input->expected_frames > 0 && input->expected_frames <= most_frames(size);
}

/* Packets */

static bool read_all(PacketList *packets, PictureSize size) {
    while (!packets->ended && packets->count <= most_frames(size) && ss_packets_held_bytes(packets) < MOST_BYTES)
        ss_packets_append(packets, ss_packets_read(packets));
    return packets->ended && packets->count > 0 && !packets->failure && !packets->loss && !packets->parameters_changed;
}

/* The list's own audit is left as it is, so that a file which is declined is read just as it is without a GPU. */
static bool each_is_one_frame(const PacketList *packets) {
    PacketAudit *audit = ss_audit_open(packets->input, true);
    bool countable = audit != NULL;
    for (const PacketNode *node = packets->first; countable && node; node = node->next)
        countable = ss_audit_packet(audit, node->packet, false) == PACKET_COUNTABLE;
    ss_audit_close(audit);
    return countable;
}

/* The parser's callbacks, which return 0 to stop it */

static int stop(ShortFile *file) {
    file->stopped = true;
    return 0;
}

static int stop_for_decoder(ShortFile *file) {
    file->decoder_failed = true;
    return stop(file);
}

/* Where the stream and its container disagree, FFmpeg decides between them. */
static bool is_as_stated(const CUVIDEOFORMAT *format, const AVCodecParameters *stated) {
    const bool full_range = stated->color_range == AVCOL_RANGE_JPEG || stated->format == AV_PIX_FMT_YUVJ420P;
    return format->progressive_sequence && format->chroma_format == cudaVideoChromaFormat_420 &&
           !format->bit_depth_luma_minus8 && !format->bit_depth_chroma_minus8 &&
           format->display_area.right - format->display_area.left == stated->width &&
           format->display_area.bottom - format->display_area.top == stated->height &&
           format->video_signal_description.video_full_range_flag == full_range;
}

static int on_format(void *user, CUVIDEOFORMAT *format) {
    ShortFile *file = user;
    const bool fits = SS_MAX(format->coded_width, format->coded_height) <= LONGEST_KEPT_SIDE &&
                      format->min_num_decode_surfaces + DISPLAY_DELAY <= KEPT_SURFACES;
    if (file->has_format || !fits || !is_as_stated(format, file->settings->input->stream->codecpar))
        return stop(file);
    if (!ss_kept_set_size(file->decoder, format->coded_width, format->coded_height))
        return stop_for_decoder(file);
    file->has_format = true;
    AVFrame *frame = file->frame;
    frame->format = AV_PIX_FMT_NV12;
    frame->color_range = format->video_signal_description.video_full_range_flag ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    frame->width = format->display_area.right;
    frame->height = format->display_area.bottom;
    frame->crop_left = format->display_area.left;
    frame->crop_top = format->display_area.top;
    return KEPT_SURFACES;
}

/* NVDEC passes over a lost reference picture without a word. It leaves a gap in frame_num (H.264, 7.4.3). */
static bool follows_without_gap(ShortFile *file, const CUVIDPICPARAMS *picture) {
    const CUVIDH264PICPARAMS *h264 = &picture->CodecSpecific.h264;
    const int expected = (file->last_reference + 1) % (16 << h264->log2_max_frame_num_minus4);
    const bool starts_anew =
        !file->current->number || ss_is_idr(file->settings->input->stream->codecpar, file->current->packet);
    if (picture->ref_pic_flag)
        file->last_reference = h264->frame_num;
    return starts_anew || h264->frame_num == expected;
}

static int on_picture(void *user, CUVIDPICPARAMS *picture) {
    ShortFile *file = user;
    if (file->stopped || !file->has_format || !file->current || (unsigned)picture->CurrPicIdx >= KEPT_SURFACES)
        return stop(file);
    file->damaged = !follows_without_gap(file, picture);
    if (file->damaged)
        return stop(file);
    file->in_surfaces[picture->CurrPicIdx] = file->current;
    file->current = NULL;
    if (ss_nvdecode()->cuvidDecodePicture(file->decoder->handle, picture) != CUDA_SUCCESS)
        return stop_for_decoder(file);
    return 1;
}

static bool reduce_surface(ShortFile *file, int surface, Decoded *decoded) {
    const KeptDecoder *decoder = file->decoder;
    CUVIDPROCPARAMS processing = {.progressive_frame = 1, .output_stream = ss_gpu_queue_stream(decoder->queue)};
    CUdeviceptr address;
    unsigned pitch;
    if (ss_nvdecode()->cuvidMapVideoFrame(decoder->handle, surface, &address, &pitch, &processing) != CUDA_SUCCESS)
        return false;
    AVFrame *frame = file->frame;
    frame->data[0] = (uint8_t *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
    frame->data[1] = frame->data[0] + (size_t)pitch * decoder->height;
    frame->linesize[0] = frame->linesize[1] = (int)pitch;
    const bool reduced = ss_reduce_frame(file->settings, &file->converter, frame, decoder->queue, decoded, NULL);
    ss_nvdecode()->cuvidUnmapVideoFrame(decoder->handle, address);
    return reduced;
}

static bool keep_frame(ShortFile *file, int surface, const PacketNode *node) {
    Decoded decoded = {.stamp = ss_packet_stamp(node->packet, node->number)};
    bool kept = reduce_surface(file, surface, &decoded);
    if (kept)
        kept = SS_APPEND(*file->frames, decoded);
    if (!kept)
        ss_decoded_release(file->settings->pool, decoded);
    return kept;
}

static bool decoded_cleanly(const ShortFile *file, int surface) {
    CUVIDGETDECODESTATUS status = {0};
    if (ss_nvdecode()->cuvidGetDecodeStatus(file->decoder->handle, surface, &status) != CUDA_SUCCESS)
        return false;
    return status.decodeStatus == cuvidDecodeStatus_Success;
}

static int on_display(void *user, CUVIDPARSERDISPINFO *display) {
    ShortFile *file = user;
    const int surface = display->picture_index;
    const PacketNode *node = (unsigned)surface < KEPT_SURFACES ? file->in_surfaces[surface] : NULL;
    if (file->stopped || !node || (file->shown && node->packet->pts <= file->last_pts))
        return stop(file);
    file->shown++;
    file->last_pts = node->packet->pts;
    if (!keep_frame(file, surface, node))
        return stop_for_decoder(file);
    file->damaged = !decoded_cleanly(file, surface);
    if (file->damaged)
        return stop(file);
    if (node->packet->flags & AV_PKT_FLAG_DISCARD) /* an edit list hides it, but its damage would have spread */
        ss_decoded_release(file->settings->pool, file->frames->items[--file->frames->count]);
    return 1;
}

/* Decoding */

static bool open_filter(ShortFile *file) {
    const Input *input = file->settings->input;
    const AVBitStreamFilter *filter = av_bsf_get_by_name("h264_mp4toannexb");
    if (!filter || av_bsf_alloc(filter, &file->to_annex_b) < 0)
        return false;
    if (avcodec_parameters_copy(file->to_annex_b->par_in, input->stream->codecpar) < 0)
        return false;
    return av_bsf_init(file->to_annex_b) >= 0;
}

static bool open_file(ShortFile *file) {
    file->packet = av_packet_alloc();
    file->frame = av_frame_alloc();
    if (!file->packet || !file->frame || !open_filter(file))
        return false;
    file->decoder = ss_stock_take(file->settings->options->device);
    if (!file->decoder)
        return false;
    CUVIDPARSERPARAMS parsing = {.CodecType = cudaVideoCodec_H264,
                                 .ulMaxNumDecodeSurfaces = KEPT_SURFACES,
                                 .ulMaxDisplayDelay = DISPLAY_DELAY,
                                 .pUserData = file,
                                 .pfnSequenceCallback = on_format,
                                 .pfnDecodePicture = on_picture,
                                 .pfnDisplayPicture = on_display};
    return ss_nvdecode()->cuvidCreateVideoParser(&file->parser, &parsing) == CUDA_SUCCESS;
}

static void close_file(ShortFile *file) {
    if (file->parser)
        ss_nvdecode()->cuvidDestroyVideoParser(file->parser);
    if (file->decoder)
        ss_stock_give_back(file->decoder, file->decoder_failed || file->damaged);
    av_bsf_free(&file->to_annex_b);
    av_packet_free(&file->packet);
    av_frame_free(&file->frame);
    ss_converter_free(&file->converter);
}

static bool parse(ShortFile *file, CUVIDSOURCEDATAPACKET data) {
    return ss_nvdecode()->cuvidParseVideoData(file->parser, &data) == CUDA_SUCCESS && !file->stopped;
}

/* False too if the packet gave no picture at once. */
static bool decode_packet(ShortFile *file, const PacketNode *node) {
    AVPacket *packet = file->packet;
    av_packet_unref(packet);
    if (av_packet_ref(packet, node->packet) < 0)
        return false;
    if (av_bsf_send_packet(file->to_annex_b, packet) < 0)
        return false;
    if (av_bsf_receive_packet(file->to_annex_b, packet) < 0)
        return false;
    file->current = node;
    return parse(file, (CUVIDSOURCEDATAPACKET){CUVID_PKT_ENDOFPICTURE, packet->size, packet->data}) && !file->current;
}

static bool decode_all(ShortFile *file, const PacketList *packets) {
    for (const PacketNode *node = packets->first; node; node = node->next)
        if (!decode_packet(file, node))
            return false;
    return parse(file, (CUVIDSOURCEDATAPACKET){CUVID_PKT_ENDOFSTREAM}) && file->shown == packets->count;
}

ShortFileOutcome ss_decode_short_file(PacketList *packets, const ReducerSettings *settings, DecodedList *frames) {
    if (!ss_nvdecode() || !read_all(packets, settings->size) || !each_is_one_frame(packets))
        return SHORT_FILE_DECLINED;
    ShortFile file = {settings, .frames = frames};
    bool decoded = open_file(&file);
    if (decoded)
        decoded = decode_all(&file, packets);
    close_file(&file);
    if (decoded)
        return SHORT_FILE_DECODED;
    while (frames->count)
        ss_decoded_release(settings->pool, frames->items[--frames->count]);
    return file.damaged ? SHORT_FILE_DAMAGED : SHORT_FILE_DECLINED;
}
