#include "decode/source/joining.h"

#include "base/error.h"
#include "decode/source/archive.h"
#include "decode/source/stated_sizes.h"

#include <inttypes.h>
#include <libavutil/avstring.h>
#include <libavutil/bprint.h>

/* These codecs describe their pictures within the stream, so a decoder follows any change by itself. H.264 does not in
 * MP4, but the concat demuxer moves its parameter sets there. */
static const char SELF_DESCRIBING_CODECS[] = "h264,vp8,vp9,av1,mpeg1video,mpeg2video,mjpeg,prores,dnxhd,dvvideo";

typedef struct {
    Input *joined;
    Input first;
    shotseg_options options;
    AVBPrint playlist;
} Joining;

static bool is_byte_stream(const Input *input) {
    return ss_demuxed_by(input, "mpeg,mpegts,mpegvideo,h264,hevc,dv");
}

static bool same_extradata(const AVCodecParameters *a, const AVCodecParameters *b) {
    if (a->extradata_size != b->extradata_size)
        return false;
    return !a->extradata_size || memcmp(a->extradata, b->extradata, a->extradata_size) == 0;
}

/* What keeps a part's pictures from following the first's, or NULL. */
static const char *picture_difference(const Input *first, const Input *part) {
    const AVCodecParameters *a = first->stream->codecpar, *b = part->stream->codecpar;
    if (first->format->iformat != part->format->iformat)
        return "container";
    if (a->codec_id != b->codec_id)
        return "codec";
    if (av_cmp_q(first->stream->time_base, part->stream->time_base) != 0)
        return "time base";
    /* A byte stream's tracks are numbered as they first appear, which differs from piece to piece. */
    if (is_byte_stream(first))
        return first->stream->id == part->stream->id ? NULL : "video stream";
    if (first->stream->index != part->stream->index)
        return "video stream";
    if (first->video.rotation != part->video.rotation || first->video.mirrored != part->video.mirrored)
        return "orientation";
    if (av_match_name(first->video.codec, SELF_DESCRIBING_CODECS))
        return NULL;
    if (a->width != b->width || a->height != b->height)
        return "picture size";
    if (a->format != b->format)
        return "pixel format";
    return same_extradata(a, b) ? NULL : "encoder settings";
}

static bool is_sound_or_subtitles(const AVStream *stream) {
    return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO || stream->codecpar->codec_type == AVMEDIA_TYPE_SUBTITLE;
}

static bool same_track(const AVStream *first, const AVStream *part) {
    const AVCodecParameters *a = first->codecpar, *b = part->codecpar;
    /* FLAC's extradata holds the length and a checksum, and its frames describe themselves. */
    return a->codec_id == b->codec_id && a->sample_rate == b->sample_rate && a->block_align == b->block_align &&
           av_channel_layout_compare(&a->ch_layout, &b->ch_layout) == 0 &&
           av_cmp_q(first->time_base, part->time_base) == 0 &&
           (a->codec_id == AV_CODEC_ID_FLAC || same_extradata(a, b));
}

/* The concat demuxer matches tracks by their place in the file. A track that a later part lacks is merely silent. */
static bool listed_tracks_agree(const AVFormatContext *first, const AVFormatContext *part) {
    for (unsigned i = 0; i < part->nb_streams; i++) {
        const AVStream *own = part->streams[i], *model = i < first->nb_streams ? first->streams[i] : NULL;
        const bool matters = is_sound_or_subtitles(own) || (model && is_sound_or_subtitles(model));
        if (matters && (!model || !same_track(model, own)))
            return false;
    }
    return true;
}

/* In a byte stream, tracks are matched by their ID, and their frames state their own rate and channels. */
static bool stream_tracks_agree(const AVFormatContext *first, const AVFormatContext *part) {
    for (unsigned i = 0; i < part->nb_streams; i++) {
        const AVStream *own = part->streams[i];
        if (own->codecpar->codec_type != AVMEDIA_TYPE_AUDIO || !own->codecpar->sample_rate)
            continue;
        for (unsigned k = 0; k < first->nb_streams; k++) {
            const AVStream *model = first->streams[k];
            if (model->id == own->id && model->codecpar->sample_rate &&
                model->codecpar->codec_id != own->codecpar->codec_id)
                return false;
        }
    }
    return true;
}

/* In the picture's own time, so that no gap opens where the sound runs a little longer. */
static int64_t microseconds(const Input *part) {
    const AVStream *stream = part->stream;
    if (stream->duration > 0)
        return av_rescale_q(stream->duration, stream->time_base, AV_TIME_BASE_Q);
    return part->format->duration;
}

/* The concat demuxer passes from a part that ends early to the next without a word. */
static bool is_whole(const Input *part) {
    const char *demuxer = part->format->iformat->name;
    if (ss_stated_length(part->bytes, demuxer) == LENGTH_SHORT || ss_appended_file(part->bytes, demuxer))
        return false;
    if (ss_demuxed_by(part, "matroska,flv") && ss_ends_in_zeros(part->bytes))
        return false;
    return microseconds(part) > 0;
}

/* FFmpeg cannot look into an archive, but it can read a stretch of the file that we have open. */
static void add_member_address(AVBPrint *playlist, const Bytes *bytes, size_t index) {
    const Part *part = &bytes->parts.items[index];
    const int64_t size = part->end - (index ? part[-1].end : 0);
    av_bprintf(playlist, "subfile,,start,%" PRId64 ",end,%" PRId64 ",,:/proc/self/fd/%d", part->offset,
               part->offset + size, part->file);
}

static bool add_to_playlist(Joining *joining, const Input *part, size_t index, shotseg_error *error) {
    AVBPrint *playlist = &joining->playlist;
    if (!is_whole(part))
        return ss_fail(error, SHOTSEG_ERROR_INPUT,
                       "%s: cannot be joined: it is truncated, holds a second file, or states no length", part->path);
    av_bprintf(playlist, "file ");
    if (ss_archive_of(part->path, NULL)) {
        add_member_address(playlist, joining->joined->bytes, index);
    } else if (strpbrk(part->path, "\r\n")) {
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: cannot be joined: its name holds a line break", part->path);
    } else {
        av_bprintf(playlist, "file:");
        av_bprint_escape(playlist, part->path, NULL, AV_ESCAPE_MODE_QUOTE, 0);
    }
    av_bprintf(playlist, "\nduration %" PRId64 "us\n", microseconds(part));
    return true;
}

/* `index` counts from the first part, which is 0. */
static bool add_part(Joining *joining, const Input *part, size_t index, shotseg_error *error) {
    const Input *first = &joining->first;
    const char *difference = picture_difference(first, part);
    if (difference)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: cannot be joined: it differs from the first part in its %s",
                       part->path, difference);
    const bool tracks_agree = is_byte_stream(first) ? stream_tracks_agree(first->format, part->format)
                                                    : listed_tracks_agree(first->format, part->format);
    if (!tracks_agree && !joining->joined->part_with_other_tracks)
        joining->joined->part_with_other_tracks = joining->joined->video.parts[index - 1];
    if (is_byte_stream(first))
        return true;
    return add_to_playlist(joining, part, index, error);
}

static bool has_transport_packets(const uint8_t *bytes, size_t count) {
    static const size_t PACKET_SIZES[] = {188, 192, 204};
    for (size_t i = 0; i < SS_COUNT(PACKET_SIZES); i++)
        for (size_t start = 0; start < PACKET_SIZES[i]; start++) {
            size_t at = start;
            while (at < count && bytes[at] == 0x47)
                at += PACKET_SIZES[i];
            if (at >= count && at >= start + 2 * PACKET_SIZES[i])
                return true;
        }
    return false;
}

/* A piece of a byte stream may be too short to hold a picture, and then cannot be opened alone. It must still continue
 * the stream: an empty file, zeros or an error page do not. The piece is judged together with what comes before it. */
static bool continues_stream(const Joining *joining, size_t index) {
    enum { BYTES_BEFORE = 2048, MOST_BYTES = 4096, DVD_SECTOR = 2048 };
    Bytes *bytes = joining->joined->bytes;
    const int64_t start = bytes->parts.items[index - 1].end, size = bytes->parts.items[index].end - start;
    const size_t before = SS_MIN(start, BYTES_BEFORE), count = SS_MIN(size, MOST_BYTES);
    uint8_t stretch[BYTES_BEFORE + MOST_BYTES];
    const uint8_t *piece = stretch + before;
    ss_bytes_peek(bytes, start - (int64_t)before, stretch, before + count);

    static const uint8_t zeros[MOST_BYTES];
    if (memcmp(piece, zeros, count) == 0)
        return false;
    if (ss_demuxed_by(&joining->first, "mpegts"))
        return has_transport_packets(stretch, before + count) || has_transport_packets(piece, count);
    if (memmem(piece, count, "\0\0\1", 3))
        return true;
    bool is_text = true;
    for (size_t i = 0; i < count; i++)
        is_text &= piece[i] >= '\t' && piece[i] < 0x7f;
    if (is_text && count > 8)
        return false;
    return !ss_demuxed_by(&joining->first, "mpeg") || size < DVD_SECTOR;
}

static bool add_later_part(Joining *joining, size_t index, shotseg_error *error) {
    Input part;
    if (!ss_input_open(&part, joining->joined->video.parts[index - 1], &joining->options, error))
        return is_byte_stream(&joining->first) && continues_stream(joining, index);
    const bool added = add_part(joining, &part, index, error);
    ss_input_close(&part);
    return added;
}

static bool add_all_parts(Joining *joining, shotseg_error *error) {
    if (!is_byte_stream(&joining->first) && !add_to_playlist(joining, &joining->first, 0, error))
        return false;
    for (size_t i = 0; joining->joined->video.parts[i]; i++)
        if (!add_later_part(joining, i + 1, error))
            return false;
    return true;
}

static bool open_playlist(Input *input, const AVBPrint *text, shotseg_error *error) {
    Playlist *playlist = input->playlist = calloc(1, sizeof *playlist);
    if (!playlist || !av_bprint_is_complete(text))
        return ss_out_of_memory(error);
    playlist->text = strdup(text->str);
    if (!playlist->text)
        return ss_out_of_memory(error);
    const shotseg_source source = {.bytes = playlist->text, .length = text->len};
    shotseg_video place;
    if (!ss_source_open(&playlist->source, &source, &place, error))
        return false;
    playlist->bytes = ss_bytes_open(&place, error);
    return playlist->bytes != NULL;
}

bool ss_join_parts(Input *input, int stream, shotseg_error *error) {
    Joining joining = {input, .options = SHOTSEG_OPTIONS_INIT};
    joining.options.stream = stream;
    if (!ss_input_open(&joining.first, input->path, &joining.options, error))
        return false;
    av_bprint_init(&joining.playlist, 0, AV_BPRINT_SIZE_UNLIMITED);
    bool joined = add_all_parts(&joining, error);
    if (joined && !is_byte_stream(&joining.first))
        joined = open_playlist(input, &joining.playlist, error);
    av_bprint_finalize(&joining.playlist, NULL);
    ss_input_close(&joining.first);
    return joined;
}

void ss_playlist_free(Playlist *playlist) {
    if (!playlist)
        return;
    ss_bytes_close(playlist->bytes);
    free(playlist->text);
    free(playlist);
}
