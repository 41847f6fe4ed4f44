#include "decode/source/joining.h"

#include "base/error.h"
#include "decode/source/stated.h"

#include <inttypes.h>
#include <libavutil/avstring.h>
#include <libavutil/bprint.h>

static bool is_byte_stream(const Input *input) {
    return av_match_list(input->format->iformat->name, "mpeg,mpegts,mpegvideo,h264,hevc,dv", ',');
}

/* A byte stream's tracks are numbered as they first appear, which differs from piece to piece. */
static bool same_kind(const Input *a, const Input *b) {
    return a->format->iformat == b->format->iformat &&
           (is_byte_stream(a) ? a->stream->id == b->stream->id : a->stream->index == b->stream->index) &&
           strcmp(a->video.codec, b->video.codec) == 0 && av_cmp_q(a->stream->time_base, b->stream->time_base) == 0;
}

/* In the picture's own time, so that no gap opens where the sound runs a little longer. */
static int64_t microseconds(const Input *part) {
    const AVStream *stream = part->stream;
    return stream->duration > 0 ? av_rescale_q(stream->duration, stream->time_base, AV_TIME_BASE_Q)
                                : part->format->duration;
}

static bool list_part(AVBPrint *list, const Input *first, const Input *part, shotseg_error *error) {
    if (!same_kind(first, part))
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: cannot be joined: its container, codec or clock is another",
                       part->path);
    if (is_byte_stream(first))
        return true;
    if (ss_stated_length(part->bytes, part->format->iformat->name) == LENGTH_SHORT || microseconds(part) <= 0)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: cannot be joined: it is truncated, or states no length",
                       part->path);
    if (strpbrk(part->path, "\r\n"))
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: cannot be joined: its name holds a line break", part->path);
    av_bprintf(list, "file file:");
    av_bprint_escape(list, part->path, NULL, AV_ESCAPE_MODE_QUOTE, 0);
    av_bprintf(list, "\nduration %" PRId64 "us\n", microseconds(part));
    return true;
}

static bool list_all(AVBPrint *list, const Input *first, const char *const *parts, shotseg_error *error) {
    bool listed = list_part(list, first, first, error);
    for (; listed && *parts; parts++) {
        Input part;
        if (ss_input_open(&part, *parts, NULL, error))
            listed = list_part(list, first, &part, error);
        else /* the last piece of a stream may be too short to hold a picture */
            listed = is_byte_stream(first) && !parts[1];
        ss_input_close(&part);
    }
    return listed;
}

static bool make_playlist(Input *input, AVBPrint *list, shotseg_error *error) {
    Playlist *playlist = input->playlist = calloc(1, sizeof *playlist);
    if (!playlist || !av_bprint_is_complete(list) || !(playlist->text = strdup(list->str)))
        return ss_out_of_memory(error);
    shotseg_video place;
    const shotseg_source text = {.bytes = playlist->text, .length = list->len};
    return ss_source_open(&playlist->source, &text, &place, error) && (playlist->bytes = ss_bytes_open(&place, error));
}

bool ss_list_parts(Input *input, shotseg_error *error) {
    Input first;
    if (!ss_input_open(&first, input->path, NULL, error))
        return false;
    AVBPrint list;
    av_bprint_init(&list, 0, AV_BPRINT_SIZE_UNLIMITED);
    const bool listed =
        list_all(&list, &first, input->video.parts, error) && (!list.len || make_playlist(input, &list, error));
    av_bprint_finalize(&list, NULL);
    ss_input_close(&first);
    return listed;
}

void ss_playlist_free(Playlist *playlist) {
    if (!playlist)
        return;
    ss_bytes_close(playlist->bytes);
    free(playlist->text);
    free(playlist);
}
