#include "export/clips/file/muxer.h"

#include "export/lists/tags.h"

#include <libavcodec/avcodec.h>

enum { MOST_QUICKTIME_LABELS = 255 };

/* Other tags, such as a duration or an encoder, would be false of a clip. */
static void copy_tags(AVDictionary **to, const AVDictionary *from, const char *const *names) {
    for (; *names; names++) {
        const AVDictionaryEntry *entry = av_dict_get(from, *names, NULL, 0);
        if (entry)
            av_dict_set(to, *names, entry->value, 0);
    }
}

static void tag_shot(AVDictionary **tags, Split *split, const Clip *clip, int64_t origin) {
    json_auto_t *text = ss_shot_text(split->result, clip->shot);
    if (*ss_text_of(text, "title"))
        av_dict_set(tags, "title", ss_text_of(text, "title"), 0);
    if (*ss_text_of(text, "comment"))
        av_dict_set(tags, "comment", ss_text_of(text, "comment"), 0);
    const EditClock *clock = &split->clock;
    if (clock->stated && clock->labels > MOST_QUICKTIME_LABELS)
        ss_split_warn(split, "the clips lack a timecode, which cannot count %d frames a second", clock->labels);
    else if (clock->stated)
        av_dict_set(tags, "timecode", ss_timecode_at(clock, (shotseg_position){.pts = origin}).text, 0);
}

const AVOutputFormat *ss_container_format(Container container) {
    static const char *const NAMES[] = {"mp4", "mov", "matroska"};
    return av_guess_format(NAMES[container], NULL, NULL);
}

int ss_muxer_open(AVFormatContext **muxer, Split *split, Clip *clip, const AVFormatContext *source, int64_t origin) {
    if (!clip->staged)
        clip->staged = ss_folder_stage(split->folder, clip->name);
    g_autofree char *address = g_strconcat("file:", clip->staged, NULL);
    const int status = avformat_alloc_output_context2(
        muxer, (AVOutputFormat *)ss_container_format(split->settings->container), NULL, address);
    if (status < 0)
        return status;
    copy_tags(&(*muxer)->metadata, source->metadata,
              (const char *[]){"title", "artist", "copyright", "comment", "description", "date", NULL});
    if (!split->proxy_side)
        tag_shot(&(*muxer)->metadata, split, clip, origin);
    return avio_open(&(*muxer)->pb, address, AVIO_FLAG_WRITE);
}

AVStream *ss_muxer_add(AVFormatContext *muxer, const AVCodecParameters *codec, AVRational time_base,
                       const AVStream *source) {
    AVStream *stream = avformat_new_stream(muxer, NULL);
    if (!stream || avcodec_parameters_copy(stream->codecpar, codec) < 0)
        return NULL;
    const struct AVCodecTag *const *tags = muxer->oformat->codec_tag;
    if (!tags || av_codec_get_id(tags, codec->codec_tag) != codec->codec_id)
        stream->codecpar->codec_tag = 0;
    stream->time_base = time_base;
    stream->disposition = source->disposition;
    stream->sample_aspect_ratio = codec->sample_aspect_ratio;
    copy_tags(&stream->metadata, source->metadata,
              (const char *[]){"language", "title", "handler_name", "reel_name", NULL});
    /* MP4's players show the handler's name, and FFmpeg reads its title back as "name". */
    const AVDictionaryEntry *title = av_dict_get(source->metadata, "title", NULL, 0);
    if (title || (title = av_dict_get(source->metadata, "name", NULL, 0))) {
        av_dict_set(&stream->metadata, "title", title->value, 0);
        av_dict_set(&stream->metadata, "handler_name", title->value, 0);
    }
    return stream;
}

int ss_muxer_start(AVFormatContext *muxer) {
    AVDictionary *settings = NULL;
    av_dict_set(&settings, "movflags", "+faststart", 0);
    /* Edit lists count in this scale, and the usual 1,000 would round a clip's length. */
    const AVRational tick = muxer->streams[0]->time_base;
    av_dict_set_int(&settings, "movie_timescale", (int64_t)tick.den * ((10000 + tick.den - 1) / tick.den), 0);
    muxer->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL; /* older versions count FLAC in MP4 as that */
    const int status = avformat_write_header(muxer, &settings);
    av_dict_free(&settings);
    return status;
}

int ss_muxer_write(AVFormatContext *muxer, const AVStream *stream, AVPacket *packet, AVRational time_base) {
    packet->stream_index = stream->index;
    packet->pos = -1;
    av_packet_rescale_ts(packet, time_base, stream->time_base);
    return av_interleaved_write_frame(muxer, packet);
}

int ss_muxer_close(AVFormatContext **muxer, int status) {
    if (!*muxer)
        return status;
    if (status >= 0)
        status = av_write_trailer(*muxer);
    const int closed = avio_closep(&(*muxer)->pb);
    avformat_free_context(*muxer);
    *muxer = NULL;
    return status < 0 ? status : closed;
}

bool ss_clip_fail(const Split *split, const Clip *clip, int status, const char *refusal, shotseg_error *error) {
    if (status == AVERROR(ENOMEM) || errno == ENOMEM)
        return ss_fail(error, SHOTSEG_ERROR_MEMORY, "%s: out of memory", split->result->video.path);
    return ss_folder_fail(split->folder, clip->name, refusal ? refusal : av_err2str(status), error);
}
