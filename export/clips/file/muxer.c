#include "export/clips/file/muxer.h"

#include "export/clips/file/source_tags.h"

#include <libavcodec/avcodec.h>

/* Edit lists count in the movie's time scale, and the usual 1,000 a second would round a clip's length. */
enum { LEAST_MOVIE_TIME_SCALE = 10000 };

const AVOutputFormat *ss_container_format(Container container) {
    static const char *const NAMES[] = {"mp4", "mov", "matroska"};
    return av_guess_format(NAMES[container], NULL, NULL);
}

const char *ss_container_name(Container container) {
    static const char *const NAMES[] = {"mp4", "mov", "mkv"};
    return NAMES[container];
}

static int new_format(AVFormatContext **format, Container container, const char *address) {
    const int status = avformat_alloc_output_context2(format, ss_container_format(container), NULL, address);
    if (status >= 0) /* older versions count FLAC in MP4 as experimental */
        (*format)->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;
    return status;
}

static AVStream *new_stream(AVFormatContext *format, const AVCodecParameters *codec, AVRational time_base) {
    AVStream *stream = avformat_new_stream(format, NULL);
    if (!stream || avcodec_parameters_copy(stream->codecpar, codec) < 0)
        return NULL;
    const struct AVCodecTag *const *tags = format->oformat->codec_tag;
    const bool tag_is_profile = codec->codec_id == AV_CODEC_ID_PRORES;
    if (!tag_is_profile && (!tags || av_codec_get_id(tags, codec->codec_tag) != codec->codec_id))
        stream->codecpar->codec_tag = 0;
    AVChannelLayout *layout = &stream->codecpar->ch_layout;
    if (layout->order == AV_CHANNEL_ORDER_UNSPEC && layout->nb_channels >= 1 && layout->nb_channels <= 2)
        av_channel_layout_default(layout, layout->nb_channels);
    stream->time_base = time_base;
    stream->sample_aspect_ratio = codec->sample_aspect_ratio;
    return stream;
}

/* What a muxer accepts in its header, only to fail later or to write a track that cannot be read. */
static bool fails_later(Container container, const AVCodecParameters *codec) {
    const enum AVCodecID id = codec->codec_id;
    if (container == CONTAINER_MP4) /* it has no names for most layouts of PCM */
        return av_get_exact_bits_per_sample(id) && codec->ch_layout.nb_channels > 2;
    if (container == CONTAINER_MOV) /* it takes any codec under the name that AVI has for it */
        return id == AV_CODEC_ID_ADPCM_IMA_WAV || id == AV_CODEC_ID_ADPCM_MS ||
               avformat_query_codec(ss_container_format(container), id, FF_COMPLIANCE_NORMAL) != 1;
    return false;
}

bool ss_container_holds(Container container, const AVStream *stream) {
    const AVCodecParameters *codec = stream->codecpar;
    if (fails_later(container, codec))
        return false;
    AVFormatContext *trial = NULL;
    if (new_format(&trial, container, NULL) < 0)
        return false;
    bool holds = false;
    if (new_stream(trial, codec, stream->time_base) && avio_open_dyn_buf(&trial->pb) >= 0) {
        holds = avformat_write_header(trial, NULL) >= 0;
        uint8_t *header = NULL;
        avio_close_dyn_buf(trial->pb, &header);
        trial->pb = NULL;
        av_free(header);
    }
    avformat_free_context(trial);
    return holds;
}

int ss_muxer_open(Muxer *muxer, Split *split, Clip *clip, const Input *source, int64_t origin) {
    *muxer = (Muxer){split, clip, .tracks = g_array_new(FALSE, FALSE, sizeof(MuxedTrack))};
    ss_inventory_take(&muxer->inventory, source);
    if (!clip->staged)
        clip->staged = ss_folder_stage(split->folder, clip->name);
    g_autofree char *address = g_strconcat("file:", clip->staged, NULL);
    const int status = new_format(&muxer->format, split->settings->container, address);
    if (status < 0)
        return status;
    if (!split->proxy_side)
        ss_tag_clip(&muxer->format->metadata, split, clip, source, origin);
    return avio_open(&muxer->format->pb, address, AVIO_FLAG_WRITE);
}

AVStream *ss_muxer_add(Muxer *muxer, const AVCodecParameters *codec, AVRational time_base, const AVStream *source) {
    AVStream *stream = new_stream(muxer->format, codec, time_base);
    if (!stream)
        return NULL;
    stream->disposition = source->disposition;
    if (!muxer->split->proxy_side)
        ss_tag_track(stream, muxer->split, source);
    const MuxedTrack track = {source->index};
    g_array_append_val(muxer->tracks, track);
    ss_inventory_keep(&muxer->inventory, (ItemKey){ITEM_TRACK, source->index});
    return stream;
}

int ss_muxer_start(Muxer *muxer) {
    const int64_t ticks = muxer->format->streams[0]->time_base.den;
    AVDictionary *settings = NULL;
    av_dict_set(&settings, "movflags", "+faststart", 0);
    av_dict_set_int(&settings, "movie_timescale", ticks * ((LEAST_MOVIE_TIME_SCALE + ticks - 1) / ticks), 0);
    const int status = avformat_write_header(muxer->format, &settings);
    av_dict_free(&settings);
    return status;
}

int ss_muxer_write(Muxer *muxer, const AVStream *stream, AVPacket *packet, AVRational time_base) {
    g_array_index(muxer->tracks, MuxedTrack, stream->index).has_packets = true;
    packet->stream_index = stream->index;
    packet->pos = -1;
    av_packet_rescale_ts(packet, time_base, stream->time_base);
    return av_interleaved_write_frame(muxer->format, packet);
}

int ss_muxer_finish(Muxer *muxer, int status) {
    if (!muxer->format)
        return status;
    if (status >= 0)
        status = av_write_trailer(muxer->format);
    const int closed = avio_closep(&muxer->format->pb);
    avformat_free_context(muxer->format);
    muxer->format = NULL;
    return status < 0 ? status : closed;
}

void ss_muxer_free(Muxer *muxer) {
    ss_muxer_finish(muxer, AVERROR_EXIT);
    ss_inventory_free(&muxer->inventory);
    g_clear_pointer(&muxer->tracks, g_array_unref);
}

bool ss_clip_fail(const Split *split, const Clip *clip, int status, const char *refusal, shotseg_error *error) {
    if (status == AVERROR(ENOMEM) || errno == ENOMEM)
        return ss_fail(error, SHOTSEG_ERROR_MEMORY, "%s: out of memory", split->result->video.path);
    return ss_folder_fail(split->folder, clip->name, refusal ? refusal : av_err2str(status), error);
}
