#include "decode/packet_audit.h"

#include "decode/nal_units.h"

#include <libavcodec/bsf.h>
#include <libavutil/bprint.h>
#include <libavutil/intreadwrite.h>

enum {
    PACKETS_AFTER_FLAW = 96,  /* none is counted while the timeline may still distrust their pts */
    REMEMBERED_TIMES = 32,    /* more than any codec reorders */
    SLICE_HEADER_BYTES = 384, /* enough for one with long tables of weights */

    H264_SPS = 7,
    H264_PPS = 8,
    H264_IDR = 5,
    HEVC_FIRST_BLA = 16,
    HEVC_LAST_BLA = 18,
    HEVC_IDR_WITH_LEADING = 19,
    HEVC_IDR = 20,
    HEVC_VPS = 32,
    HEVC_PPS = 34,
    HEVC_END_OF_SEQUENCE = 36,
    HEVC_END_OF_STREAM = 37,
};

struct PacketAudit {
    const AVCodecParameters *codec;
    AVBSFContext *syntax_check; /* one of FFmpeg's metadata filters, which refuse any header that breaks the standard */
    AVCodecParserContext *parser; /* for H.264 and HEVC: gives the picture order count */
    AVCodecContext *parser_settings;
    AVPacket *headers; /* of the packet being checked */

    bool counting;
    int64_t count, first_countable; /* packets */
    int64_t last_step;              /* of dts */
    bool order_unreliable;          /* it has gone back without a loss, as where pts are in decoding order */
    bool order_went_back;           /* at this packet, while time went on */
    int64_t times[REMEMBERED_TIMES], last_dts;
    int last_order; /* the last packet's picture order count */
    uint8_t last_head[AUDITED_BYTES];
    bool decodable;       /* all packets since a keyframe were valid */
    int64_t keyframe_pts; /* of that keyframe */
};

bool ss_is_intra_only(enum AVCodecID codec) {
    const AVCodecDescriptor *descriptor = avcodec_descriptor_get(codec);
    return codec == AV_CODEC_ID_FFV1 || (descriptor && descriptor->props & AV_CODEC_PROP_INTRA_ONLY);
}

static bool has_nal_units(enum AVCodecID codec) {
    return codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC;
}

static const char *syntax_filter(enum AVCodecID codec) {
    switch (codec) {
    case AV_CODEC_ID_H264:
        return "h264_metadata";
    case AV_CODEC_ID_HEVC:
        return "hevc_metadata";
    case AV_CODEC_ID_MPEG2VIDEO:
        return "mpeg2_metadata";
    case AV_CODEC_ID_VP9:
        return "vp9_metadata";
    case AV_CODEC_ID_AV1:
        return "av1_metadata";
    default:
        return NULL;
    }
}

static bool open_syntax_check(PacketAudit *audit) {
    const AVBitStreamFilter *filter = av_bsf_get_by_name(syntax_filter(audit->codec->codec_id));
    if (!filter)
        return false;
    if (av_bsf_alloc(filter, &audit->syntax_check) < 0)
        return false;
    if (avcodec_parameters_copy(audit->syntax_check->par_in, audit->codec) < 0)
        return false;
    return av_bsf_init(audit->syntax_check) >= 0;
}

static bool open_parser(PacketAudit *audit) {
    audit->parser = av_parser_init((int)audit->codec->codec_id);
    audit->parser_settings = avcodec_alloc_context3(NULL);
    if (!audit->parser || !audit->parser_settings)
        return false;
    audit->parser->flags |= PARSER_FLAG_COMPLETE_FRAMES;
    return avcodec_parameters_to_context(audit->parser_settings, audit->codec) >= 0;
}

PacketAudit *ss_audit_open(const Input *input, bool counting) {
    const enum AVCodecID codec = input->stream->codecpar->codec_id;
    const bool countable = syntax_filter(codec) || codec == AV_CODEC_ID_MPEG1VIDEO || ss_is_intra_only(codec);
    if (!has_nal_units(codec) && !(counting && countable))
        return NULL;
    PacketAudit *audit = calloc(1, sizeof *audit);
    if (!audit)
        return NULL;
    *audit = (PacketAudit){input->stream->codecpar, .headers = av_packet_alloc(), .counting = counting,
                           .last_dts = AV_NOPTS_VALUE};
    if (!audit->headers)
        goto fail;
    if (has_nal_units(codec) && !open_parser(audit))
        goto fail;
    if (counting && syntax_filter(codec))
        audit->counting = open_syntax_check(audit);
    return audit;
fail:
    ss_audit_close(audit);
    return NULL;
}

void ss_audit_stop_counting(PacketAudit *audit) {
    if (audit)
        audit->counting = false;
}

void ss_audit_close(PacketAudit *audit) {
    if (!audit)
        return;
    av_bsf_free(&audit->syntax_check);
    av_parser_close(audit->parser);
    avcodec_free_context(&audit->parser_settings);
    av_packet_free(&audit->headers);
    free(audit);
}

/* Uses up `audit->headers`. */
static bool headers_are_valid(PacketAudit *audit) {
    if (!audit->counting) {
        av_packet_unref(audit->headers);
        return true;
    }
    int status = av_bsf_send_packet(audit->syntax_check, audit->headers);
    if (status >= 0)
        status = av_bsf_receive_packet(audit->syntax_check, audit->headers);
    av_packet_unref(audit->headers);
    return status >= 0;
}

static bool copy_headers(PacketAudit *audit, const void *bytes, int size) {
    if (av_new_packet(audit->headers, size) < 0)
        return false;
    memcpy(audit->headers->data, bytes, size);
    return true;
}

static int64_t last_pts(const PacketAudit *audit) {
    return audit->times[(audit->count + REMEMBERED_TIMES - 1) % REMEMBERED_TIMES];
}

/* H.264 and HEVC */

static bool is_parameter_set(const NalReader *reader, const NalUnit *unit) {
    if (reader->hevc)
        return unit->type >= HEVC_VPS && unit->type <= HEVC_PPS;
    return unit->type == H264_SPS || unit->type == H264_PPS;
}

static bool is_idr(const NalReader *reader, const NalUnit *unit) {
    if (reader->hevc)
        return unit->type == HEVC_IDR || unit->type == HEVC_IDR_WITH_LEADING;
    return unit->type == H264_IDR;
}

/* At a splice, HEVC lets a decoder drop frames that are valid in themselves. */
static bool drops_frames(const NalReader *reader, const NalUnit *unit) {
    if (!reader->hevc)
        return false;
    if (unit->type == HEVC_END_OF_SEQUENCE || unit->type == HEVC_END_OF_STREAM)
        return true;
    if (unit->type >= HEVC_FIRST_BLA && unit->type <= HEVC_LAST_BLA)
        return true;
    return is_idr(reader, unit) && unit->starts_picture && unit->data[2] & 0x40; /* no_output_of_prior_pics_flag */
}

/* Appends a unit as the packet frames it. A slice is cut off after its header, which makes checking cheap. */
static void append_unit(AVBPrint *headers, const NalReader *reader, const NalUnit *unit) {
    const bool cut = unit->is_slice && unit->size > SLICE_HEADER_BYTES;
    const int kept = cut ? SLICE_HEADER_BYTES : unit->size, size = kept + cut;
    if (!reader->length_bytes)
        av_bprint_append_data(headers, "\0\0\1", 3);
    for (int i = reader->length_bytes - 1; i >= 0; i--)
        av_bprint_chars(headers, (char)(size >> 8 * i), 1);
    av_bprint_append_data(headers, (const char *)unit->data, kept);
    if (cut)
        av_bprint_chars(headers, (char)0x80, 1); /* the bit that ends a unit */
}

typedef struct {
    int pictures;
    bool idr, doubtful;
} UnitSummary;

static UnitSummary gather_headers(PacketAudit *audit, const AVPacket *packet) {
    UnitSummary summary = {0};
    AVBPrint headers;
    av_bprint_init(&headers, 0, AV_BPRINT_SIZE_UNLIMITED);
    NalReader reader = ss_nal_reader(audit->codec, packet);
    for (NalUnit unit; ss_next_nal_unit(&reader, &unit);) {
        summary.pictures += unit.starts_picture;
        summary.idr |= is_idr(&reader, &unit);
        summary.doubtful |= drops_frames(&reader, &unit);
        if (unit.is_slice || is_parameter_set(&reader, &unit))
            append_unit(&headers, &reader, &unit);
    }
    summary.doubtful |= reader.broken;
    if (!av_bprint_is_complete(&headers) || !headers.len || !copy_headers(audit, headers.str, (int)headers.len))
        summary.pictures = 0;
    av_bprint_finalize(&headers, NULL);
    return summary;
}

/* A decoder drops a frame whose picture order count is out of turn, as after a lost keyframe. */
static bool is_whole_frame_in_order(PacketAudit *audit, const AVPacket *packet, bool idr) {
    AVCodecParserContext *parser = audit->parser;
    uint8_t *unused;
    int unused_size;
    av_parser_parse2(parser, audit->parser_settings, &unused, &unused_size, audit->headers->data, audit->headers->size,
                     AV_NOPTS_VALUE, AV_NOPTS_VALUE, -1);
    const int order = parser->output_picture_number, last_order = audit->last_order;
    audit->last_order = order;
    if (parser->picture_structure == AV_PICTURE_STRUCTURE_TOP_FIELD ||
        parser->picture_structure == AV_PICTURE_STRUCTURE_BOTTOM_FIELD)
        return false;
    if (idr)
        return true;
    /* After a keyframe that is no I picture, the picture is refreshed bit by bit, and the first frames are not shown.
     */
    if (!audit->decodable)
        return parser->pict_type == AV_PICTURE_TYPE_I;
    if (packet->pts == AV_NOPTS_VALUE || last_pts(audit) == AV_NOPTS_VALUE)
        return false;
    audit->order_went_back = order <= last_order && packet->pts > last_pts(audit);
    return order != last_order && (order > last_order) == (packet->pts > last_pts(audit));
}

static bool check_nal_units(PacketAudit *audit, const AVPacket *packet) {
    const UnitSummary summary = gather_headers(audit, packet);
    if (!audit->headers->size)
        return false;
    /* Both run whatever the other finds, since they must see every parameter set. */
    const bool in_order = is_whole_frame_in_order(audit, packet, summary.idr);
    const bool valid = headers_are_valid(audit);
    return valid && in_order && summary.pictures == 1 && !summary.doubtful;
}

/* The other codecs */

static bool check_mpeg_video(PacketAudit *audit, const AVPacket *packet) {
    enum { I_PICTURE = 1, B_PICTURE = 3 };
    const uint8_t *end = packet->data + packet->size;
    const uint8_t *picture = memmem(packet->data, packet->size, "\0\0\1\0", 4);
    const uint8_t *first_slice = picture ? memmem(picture + 4, end - picture - 4, "\0\0\1\1", 4) : NULL;
    if (!first_slice)
        return false;
    const int type = picture[5] >> 3 & 7;
    if (type < I_PICTURE || type > B_PICTURE)
        return false;
    if (!audit->syntax_check)
        return true;
    if (!copy_headers(audit, packet->data, (int)(first_slice - packet->data)))
        return false;
    return headers_are_valid(audit);
}

/* A frame that is only built on may have a packet of its own. In a superframe, a shown one comes with it. */
static bool shows_vp9_frame(const AVPacket *packet) {
    const bool superframe = (packet->data[packet->size - 1] & 0xe0) == 0xc0;
    const bool profile_3 = (packet->data[0] & 0x30) == 0x30; /* which has a reserved bit after it */
    const int flags = packet->data[0] << profile_3;
    const bool shows_existing = flags & 0x08, shown = flags & 0x02;
    return superframe || shows_existing || shown;
}

/* The filter passes over units of unknown types, which is what noise looks like. */
static bool begins_as_av1(const AVPacket *packet) {
    enum { SEQUENCE_HEADER = 1, FRAME = 6 };
    const int type = packet->data[0] >> 3;
    return type >= SEQUENCE_HEADER && type <= FRAME;
}

static bool check_whole_packet(PacketAudit *audit, const AVPacket *packet) {
    if (!copy_headers(audit, packet->data, packet->size))
        return false;
    return headers_are_valid(audit);
}

/* An intra-only codec repeats much of its header in every frame. */
static bool check_intra_frame(PacketAudit *audit, const AVPacket *packet) {
    static const struct {
        enum AVCodecID codec;
        int offset, length;
    } REPEATED[] = {{AV_CODEC_ID_PRORES, 4, 24}, {AV_CODEC_ID_DNXHD, 0, 45}, {AV_CODEC_ID_JPEG2000, 0, 48},
                    {AV_CODEC_ID_MJPEG, 0, 3},   {AV_CODEC_ID_PNG, 0, 33},   {AV_CODEC_ID_DPX, 0, 8},
                    {AV_CODEC_ID_TIFF, 0, 4},    {AV_CODEC_ID_EXR, 0, 16}};
    static const uint8_t zeros[AUDITED_BYTES];
    uint8_t head[AUDITED_BYTES] = {0};
    memcpy(head, packet->data, FFMIN(packet->size, AUDITED_BYTES));
    bool valid = audit->codec->codec_id == AV_CODEC_ID_RAWVIDEO || memcmp(head, zeros, sizeof head) != 0;
    for (size_t i = 0; i < SS_COUNT(REPEATED); i++) {
        const int offset = REPEATED[i].offset;
        if (REPEATED[i].codec == audit->codec->codec_id && audit->count > 0)
            valid &= memcmp(head + offset, audit->last_head + offset, REPEATED[i].length) == 0;
    }
    memcpy(audit->last_head, head, sizeof head);
    return valid;
}

/* Each slice is followed by a trailer that begins with its size, so the sizes lead from the packet's end to its start.
 */
static bool slices_fill_packet(const AVPacket *packet, int trailer) {
    int end = packet->size;
    while (end > trailer)
        end -= trailer + (int)AV_RB24(packet->data + end - trailer);
    return end == 0;
}

/* The versions of FFV1 that have slices are those with extradata. A trailer may hold a checksum too. */
static bool check_ffv1(PacketAudit *audit, const AVPacket *packet) {
    enum { TRAILER = 3, TRAILER_WITH_CHECKSUM = 8 };
    if (!check_intra_frame(audit, packet))
        return false;
    if (!audit->codec->extradata_size)
        return true;
    return slices_fill_packet(packet, TRAILER_WITH_CHECKSUM) || slices_fill_packet(packet, TRAILER);
}

static bool holds_one_valid_frame(PacketAudit *audit, const AVPacket *packet) {
    if (!packet->size)
        return false;
    switch (audit->codec->codec_id) {
    case AV_CODEC_ID_H264:
    case AV_CODEC_ID_HEVC:
        return check_nal_units(audit, packet);
    case AV_CODEC_ID_MPEG1VIDEO:
    case AV_CODEC_ID_MPEG2VIDEO:
        return check_mpeg_video(audit, packet);
    case AV_CODEC_ID_VP9:
        return check_whole_packet(audit, packet) && shows_vp9_frame(packet);
    case AV_CODEC_ID_AV1:
        return check_whole_packet(audit, packet) && begins_as_av1(packet);
    case AV_CODEC_ID_FFV1:
        return check_ffv1(audit, packet);
    default:
        return check_intra_frame(audit, packet);
    }
}

static bool has_time_of_its_own(const PacketAudit *audit, const AVPacket *packet) {
    if (packet->pts == AV_NOPTS_VALUE)
        return false;
    if (packet->dts != AV_NOPTS_VALUE && packet->dts <= audit->last_dts)
        return false;
    for (int i = 0; i < FFMIN(audit->count, REMEMBERED_TIMES); i++)
        if (audit->times[i] == packet->pts)
            return false;
    return true;
}

/* Whether a step in time has room for one more frame than another. */
static bool is_jump(int64_t step, int64_t usual_step) {
    return usual_step > 0 && (double)step > 1.75 * (double)usual_step;
}

/* Notes the packet's times, and says whether they jump ahead. */
static bool note_times(PacketAudit *audit, const AVPacket *packet) {
    const bool has_step = packet->dts != AV_NOPTS_VALUE && audit->last_dts != AV_NOPTS_VALUE;
    const int64_t step = has_step ? av_sat_sub64(packet->dts, audit->last_dts) : 0;
    const bool jumps = is_jump(step, audit->last_step);
    audit->times[audit->count++ % REMEMBERED_TIMES] = packet->pts;
    audit->last_dts = packet->dts;
    audit->last_step = step;
    return jumps;
}

/* Nothing in these codecs' headers shows that a packet is missing, yet their decoders may then drop all frames up to
 * the next keyframe. So any uneven step in time must be taken for a loss. */
static bool hides_lost_packets(enum AVCodecID codec) {
    return codec == AV_CODEC_ID_VP9 || codec == AV_CODEC_ID_AV1;
}

PacketVerdict ss_audit_packet(PacketAudit *audit, const AVPacket *packet, bool suspect) {
    audit->order_went_back = false;
    const bool valid = holds_one_valid_frame(audit, packet);
    const bool timed = has_time_of_its_own(audit, packet);
    const bool clock_went_back = !timed && packet->pts != AV_NOPTS_VALUE; /* as where recordings were joined */
    const int64_t step_before = audit->last_step;
    const bool time_jumps = note_times(audit, packet);
    const bool keyframe = packet->flags & AV_PKT_FLAG_KEY;

    if (hides_lost_packets(audit->codec->codec_id))
        suspect |= time_jumps || is_jump(step_before, audit->last_step);

    if (!valid || suspect || clock_went_back || packet->flags & AV_PKT_FLAG_CORRUPT) {
        if (audit->decodable && !ss_is_intra_only(audit->codec->codec_id))
            audit->first_countable = audit->count + PACKETS_AFTER_FLAW;
        audit->decodable = false;
    } else if (!audit->decodable && keyframe) {
        audit->decodable = true;
        audit->keyframe_pts = packet->pts;
    }

    audit->order_unreliable |= audit->order_went_back && !time_jumps;
    if (audit->order_went_back && !audit->order_unreliable && !keyframe)
        return PACKET_FOLLOWS_LOSS;
    if (!audit->counting || !audit->decodable || !timed || audit->count < audit->first_countable)
        return PACKET_UNCOUNTABLE;
    return packet->pts >= audit->keyframe_pts ? PACKET_COUNTABLE : PACKET_UNCOUNTABLE;
}
