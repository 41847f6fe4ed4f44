#include "decode/decoder.h"

#include "base/error.h"
#include "decode/hidden_damage.h"

#include <libavutil/avstring.h>

static const AVCodec *find_codec(enum AVCodecID id, bool nvdec) {
    /* FFmpeg's usual AV1 decoder cannot use NVDEC, and the one that can has no software path. */
    const AVCodec *native = nvdec && id == AV_CODEC_ID_AV1 ? avcodec_find_decoder_by_name("av1") : NULL;
    return native ? native : avcodec_find_decoder(id);
}

/* Some codecs say of each frame whether it is interlaced; for the rest only the container knows. */
static enum AVFieldOrder container_field_order(const Input *input) {
    return av_match_name(input->video.codec, "h264,hevc,mpeg1video,mpeg2video,vc1,dvvideo")
               ? AV_FIELD_UNKNOWN
               : input->stream->codecpar->field_order;
}

/* The container's pixel aspect if it overrules the codec's, and otherwise 0. If it only repeats the codec's first
 * value, the codec's later changes stay in force. */
static AVRational container_aspect(const AVStream *stream) {
    const AVRational stated = stream->sample_aspect_ratio, coded = stream->codecpar->sample_aspect_ratio;
    const bool repeats = coded.num && stated.num && fabs(av_q2d(av_div_q(stated, coded)) - 1) < 0.005;
    return repeats ? (AVRational){0, 1} : stated;
}

/* FFmpeg gives the frame the pts of the packet being decoded, which is that packet's number. */
static int take_buffer(AVCodecContext *codec, AVFrame *frame, int flags) {
    Decoder *decoder = codec->opaque;
    const int status = avcodec_default_get_buffer2(codec, frame, flags);
    if (status < 0)
        return status;
    if (decoder->watches_buffers && frame->pts >= 0) {
        decoder->sent[frame->pts % PACKETS_IN_DECODER].buffers++;
        ss_mark_buffer(codec, frame);
    }
    if (!decoder->painted)
        return 0;
    av_frame_unref(decoder->painted);
    return av_frame_ref(decoder->painted, frame);
}

static void hook_buffers(Decoder *decoder) {
    AVCodecContext *codec = decoder->codec;
    codec->opaque = decoder;
    codec->get_buffer2 = take_buffer;
#if LIBAVCODEC_VERSION_MAJOR < 60
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    codec->thread_safe_callbacks = 1; /* later versions take it for granted */
#pragma GCC diagnostic pop
#endif
}

static void prepare_for_detection(Decoder *decoder) {
    AVCodecContext *codec = decoder->codec;
    codec->error_concealment = FF_EC_FAVOR_INTER; /* guessing motion reads what old frames left in FFmpeg's buffers */
    decoder->watches_buffers = ss_hides_damage(codec->codec_id);
    if (!decoder->watches_buffers)
        return;
    codec->export_side_data |= AV_CODEC_EXPORT_DATA_FILM_GRAIN; /* painting it would take a second buffer */
    hook_buffers(decoder);
}

static void use_nvdec(AVCodecContext *codec, AVBufferRef *device) {
    codec->hw_device_ctx = av_buffer_ref(device);
    codec->apply_cropping = 0; /* FFmpeg would drop the left and top of a device frame's crop */
#ifdef AV_HWACCEL_FLAG_UNSAFE_OUTPUT
    codec->hwaccel_flags |= AV_HWACCEL_FLAG_UNSAFE_OUTPUT; /* frames are reduced at once, so need no copy */
#endif
}

static int open_codec(Decoder *decoder, const AVCodec *kind, const Input *input, DecoderSettings settings) {
    AVCodecContext *codec = decoder->codec = avcodec_alloc_context3(kind);
    decoder->tagged = av_packet_alloc();
    if (!codec || !decoder->tagged)
        return AVERROR(ENOMEM);
    const int status = avcodec_parameters_to_context(codec, input->stream->codecpar);
    if (status < 0)
        return status;
    codec->thread_count = settings.threads;
    codec->max_pixels = SHOTSEG_MAX_PIXELS;
    codec->flags |= AV_CODEC_FLAG_BITEXACT | AV_CODEC_FLAG_UNALIGNED;
    codec->skip_loop_filter = settings.skip_loop_filter ? AVDISCARD_ALL : AVDISCARD_DEFAULT;
    codec->lowres = settings.lowres;
    /* Where a stream does not state how far it reorders, FFmpeg would guess, and drop a frame whenever the guess proves
     * low. This makes it assume the most that the level allows. AVI and ASF time their frames by that delay. */
    if (codec->codec_id == AV_CODEC_ID_H264 && !ss_demuxed_by(input, "avi,asf"))
        codec->strict_std_compliance = FF_COMPLIANCE_STRICT;
    if (settings.for_detection)
        prepare_for_detection(decoder);
    if (settings.nvdec)
        use_nvdec(codec, settings.nvdec);
    return avcodec_open2(codec, kind, NULL);
}

bool ss_decoder_open(Decoder *decoder, const Input *input, DecoderSettings settings, shotseg_error *error) {
    *decoder = (Decoder){.parameters = input->stream->codecpar,
                         .packets_since_keyframe = -1,
                         .retimed = input->retimed,
                         .pixel_aspect = container_aspect(input->stream),
                         .field_order = container_field_order(input)};
    memcpy(decoder->crop, input->crop, sizeof decoder->crop);
    const AVCodec *kind = find_codec(input->stream->codecpar->codec_id, settings.nvdec);
    if (!kind)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "this FFmpeg has no decoder for its video (%s)", input->video.codec);
    const int status = open_codec(decoder, kind, input, settings);
    if (status >= 0)
        return true;
    ss_decoder_close(decoder);
    if (status == AVERROR(ENOMEM))
        return ss_out_of_memory(error);
    return ss_fail(error, SHOTSEG_ERROR_INPUT, "cannot decode its %s video: %s", input->video.codec,
                   av_err2str(status));
}

bool ss_decoder_show_painting(Decoder *decoder) {
    hook_buffers(decoder);
    decoder->painted = av_frame_alloc();
    return decoder->painted != NULL;
}

void ss_decoder_close(Decoder *decoder) {
    avcodec_free_context(&decoder->codec);
    av_packet_free(&decoder->tagged);
    av_frame_free(&decoder->painted);
}

static void note_failure(Decoder *decoder, int status) {
    const AVCodecContext *codec = decoder->codec;
    decoder->damaged = true;
    decoder->out_of_memory |= status == AVERROR(ENOMEM);
    decoder->too_large |= (int64_t)codec->width * codec->height > SHOTSEG_MAX_PIXELS;
}

Stamp ss_packet_stamp(const AVPacket *packet, int64_t number) {
    return (Stamp){.pts = packet->pts,
                   .dts = SHOTSEG_NO_PTS,
                   .duration = packet->duration,
                   .packet = number,
                   .keyframe = packet->flags & AV_PKT_FLAG_KEY,
                   .damaged = packet->flags & AV_PKT_FLAG_CORRUPT};
}

static Stamp retime(const Decoder *decoder, Stamp stamp) {
    if (decoder->retimed) {
        stamp.pts = stamp.dts = SHOTSEG_NO_PTS;
        stamp.duration = 0;
    }
    return stamp;
}

Stamp ss_decoder_stamp(const Decoder *decoder, const AVPacket *packet, int64_t number) {
    return retime(decoder, ss_packet_stamp(packet, number));
}

/* References are rightly missing before the first keyframe of a capture, and at any keyframe where a decoder starts. In
 * H.264 they also seem to be just after a keyframe whose leading frames were cut away. */
static void note_packet(Decoder *decoder, const AVPacket *packet, int64_t number) {
    if (packet->flags & AV_PKT_FLAG_KEY)
        decoder->packets_since_keyframe = 0;
    else if (decoder->packets_since_keyframe >= 0)
        decoder->packets_since_keyframe++;
    SentPacket *sent = &decoder->sent[number % PACKETS_IN_DECODER];
    sent->stamp = ss_packet_stamp(packet, number);
    sent->hidden = packet->flags & AV_PKT_FLAG_DISCARD;
    sent->references_expected = decoder->packets_since_keyframe > (decoder->codec->codec_id == AV_CODEC_ID_H264);
    const bool to_be_decoded = decoder->packets_since_keyframe >= 0 && decoder->codec->skip_frame <= AVDISCARD_DEFAULT;
    sent->picture_expected =
        decoder->watches_buffers && to_be_decoded && ss_must_take_buffer(decoder->parameters, packet);
    sent->buffers = 0;
    decoder->last_sent = number;
}

/* Newer versions of FFmpeg drop, without a word, every HEVC frame that is built on a missing one. Older ones make the
 * missing frame up, as for H.264, and this asks all to do so. Before the first keyframe, dropping is right. */
static void keep_frames_after_loss(Decoder *decoder) {
    AVCodecContext *codec = decoder->codec;
    if (codec->codec_id != AV_CODEC_ID_HEVC)
        return;
    codec->flags &= ~AV_CODEC_FLAG_OUTPUT_CORRUPT;
    if (decoder->packets_since_keyframe >= 0)
        codec->flags |= AV_CODEC_FLAG_OUTPUT_CORRUPT;
}

void ss_decoder_send(Decoder *decoder, const AVPacket *packet, int64_t number) {
    if (decoder->painted)
        av_frame_unref(decoder->painted);
    if (!packet) {
        avcodec_send_packet(decoder->codec, NULL);
        return;
    }
    note_packet(decoder, packet, number);
    keep_frames_after_loss(decoder);
    if (!packet->size) /* FFmpeg would take it for the end */
        return;
    /* Every FFmpeg version hands a packet's pts on to its frame, so the number travels there. */
    int status = av_packet_ref(decoder->tagged, packet);
    decoder->tagged->pts = number;
    if (status >= 0)
        status = avcodec_send_packet(decoder->codec, decoder->tagged);
    av_packet_unref(decoder->tagged);
    if (status < 0)
        note_failure(decoder, status);
}

static void apply_container_crop(const int crop[4], AVFrame *frame) {
    const size_t rows = crop[0] + crop[1] + frame->crop_top + frame->crop_bottom;
    const size_t columns = crop[2] + crop[3] + frame->crop_left + frame->crop_right;
    if (crop[0] + crop[1] + crop[2] + crop[3] == 0 || rows >= (size_t)frame->height || columns >= (size_t)frame->width)
        return;
    frame->crop_top += crop[0];
    frame->crop_bottom += crop[1];
    frame->crop_left += crop[2];
    frame->crop_right += crop[3];
    if (!frame->hw_frames_ctx)
        av_frame_apply_cropping(frame, AV_FRAME_CROP_UNALIGNED);
}

static void mark_interlaced(AVFrame *frame, bool top_first) {
#ifdef AV_FRAME_FLAG_INTERLACED
    frame->flags = (frame->flags & ~AV_FRAME_FLAG_TOP_FIELD_FIRST) | AV_FRAME_FLAG_INTERLACED |
                   (top_first ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0);
#else
    frame->interlaced_frame = 1;
    frame->top_field_first = top_first;
#endif
}

static void apply_container(const Decoder *decoder, AVFrame *frame) {
    if (decoder->pixel_aspect.num > 0)
        frame->sample_aspect_ratio = decoder->pixel_aspect;
    apply_container_crop(decoder->crop, frame);
    if (decoder->field_order > AV_FIELD_PROGRESSIVE)
        mark_interlaced(frame, decoder->field_order == AV_FIELD_TT || decoder->field_order == AV_FIELD_TB);
}

/* Notes damage if a packet before this number has given no picture, and should have. */
static void check_earlier_packets(Decoder *decoder, int64_t number) {
    for (int64_t i = FFMAX(decoder->first_unchecked, number - PACKETS_IN_DECODER); i < number; i++) {
        const SentPacket *sent = &decoder->sent[i % PACKETS_IN_DECODER];
        if (sent->stamp.packet == i && sent->picture_expected && !sent->buffers)
            decoder->damaged = true;
    }
    decoder->first_unchecked = FFMAX(decoder->first_unchecked, number);
}

/* NULL if the frame cannot be traced to a packet. */
static const SentPacket *packet_of_frame(const Decoder *decoder, const AVFrame *frame) {
    const SentPacket *sent = frame->pts >= 0 ? &decoder->sent[frame->pts % PACKETS_IN_DECODER] : NULL;
    return sent && sent->stamp.packet == frame->pts ? sent : NULL;
}

static Stamp stamp_of_frame(const Decoder *decoder, const AVFrame *frame) {
    Stamp stamp = {.pts = SHOTSEG_NO_PTS, .packet = -1};
    const SentPacket *sent = packet_of_frame(decoder, frame);
    if (sent) {
        stamp = sent->stamp;
        stamp.damaged |= sent->references_expected && sent->buffers > 1;
    }
    stamp.dts = frame->pkt_dts;
    stamp.damaged |= decoder->damaged || frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT;
    if (decoder->watches_buffers)
        stamp.damaged |= ss_is_partly_unpainted(decoder->codec, frame);
    return retime(decoder, stamp);
}

/* FFmpeg drops the frames that an edit list hides, but its older versions forget to for Motion JPEG and AV1. */
static int receive_shown_frame(const Decoder *decoder, AVFrame *frame) {
    for (;;) {
        const int status = avcodec_receive_frame(decoder->codec, frame);
        const SentPacket *sent = status >= 0 ? packet_of_frame(decoder, frame) : NULL;
        if (!sent || !sent->hidden)
            return status;
    }
}

bool ss_decoder_receive(Decoder *decoder, AVFrame *frame, Stamp *stamp) {
    /* A threaded decoder reports each broken packet here, with good frames behind it. */
    for (int failures = 0;; failures++) {
        const int status = receive_shown_frame(decoder, frame);
        if (status >= 0)
            break;
        if (status == AVERROR_EOF)
            check_earlier_packets(decoder, decoder->last_sent + 1);
        if (status == AVERROR(EAGAIN) || status == AVERROR_EOF || failures == PACKETS_IN_DECODER)
            return false;
        note_failure(decoder, status);
    }
    if (decoder->watches_buffers && frame->pts >= 0)
        check_earlier_packets(decoder, frame->pts);
    *stamp = stamp_of_frame(decoder, frame);
    decoder->damaged = false;
    apply_container(decoder, frame);
    return true;
}

void ss_decoder_reset(Decoder *decoder) {
    avcodec_flush_buffers(decoder->codec);
    for (int i = 0; i < PACKETS_IN_DECODER; i++)
        decoder->sent[i].picture_expected = false;
    decoder->first_unchecked = 0;
    decoder->packets_since_keyframe = -1;
    decoder->damaged = false;
}

Timeline ss_input_timeline(const Input *input) {
    Timeline timeline =
        ss_timeline(input->video.time_base, input->video.frame_rate, input->format->iformat->flags & AVFMT_TS_DISCONT);
    timeline.ignores_durations = ss_counts_ticks(input);
    if (!input->retimed && ss_demuxed_by(input, "mov")) {
        timeline.stated_frames = input->stream->nb_frames;
        timeline.stated_length = input->stream->duration;
    }
    return timeline;
}
