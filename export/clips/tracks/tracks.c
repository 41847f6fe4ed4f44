#include "export/clips/tracks/tracks.h"

static bool in_programme(const Input *input, const AVStream *stream) {
    const AVProgram *programme = av_find_program_from_stream(input->format, NULL, input->stream->index);
    for (unsigned i = 0; programme && i < programme->nb_stream_indexes; i++)
        if ((int)programme->stream_index[i] == stream->index)
            return true;
    return !programme;
}

bool ss_track_wanted(const Split *split, const Input *input, const AVStream *stream, enum AVMediaType type) {
    return stream->codecpar->codec_type == type && stream != input->stream && in_programme(input, stream) &&
           !(type == AVMEDIA_TYPE_AUDIO && split->settings->no_audio);
}

int ss_track_number(const Input *input, const AVStream *stream) {
    int number = 0;
    for (int i = 0; i < stream->index; i++)
        number += input->format->streams[i]->codecpar->codec_type == stream->codecpar->codec_type;
    return number;
}

void ss_warn_of_other_tracks(Split *split, const Input *input) {
    static const struct {
        enum AVMediaType type;
        const char *name;
    } KINDS[] = {{AVMEDIA_TYPE_VIDEO, "other video tracks and covers"},
                 {AVMEDIA_TYPE_DATA, "data tracks"},
                 {AVMEDIA_TYPE_ATTACHMENT, "attachments, such as fonts"}};
    for (unsigned i = 0; i < input->format->nb_streams; i++) {
        const AVStream *stream = input->format->streams[i];
        for (size_t k = 0; k < SS_COUNT(KINDS); k++)
            if (ss_track_wanted(split, input, stream, KINDS[k].type) &&
                stream->codecpar->codec_tag != MKTAG('t', 'm', 'c', 'd'))
                ss_split_warn(split, "the clips lack the file's %s", KINDS[k].name);
    }
    if (input->format->nb_chapters)
        ss_split_warn(split, "the clips lack the file's chapters");
}

bool ss_open_tracks(Input *input, const shotseg_video *video, shotseg_error *error) {
    shotseg_options options = SHOTSEG_OPTIONS_INIT;
    options.stream = video->stream;
    if (!ss_input_open_place(input, video, &options, error))
        return false;
    if (!video->fingerprint || g_strcmp0(video->fingerprint, input->video.fingerprint) == 0)
        return true;
    ss_input_close(input);
    return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: was replaced or changed after its shots were found", video->path);
}

bool ss_read_intact(const Input *input, shotseg_error *error) {
    if (ss_input_intact(input, error))
        return true;
    ss_name_file(error, input->path);
    return false;
}
