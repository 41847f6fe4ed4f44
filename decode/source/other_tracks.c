#include "decode/source/other_tracks.h"

#include "base/error.h"

#include <glib.h>

bool ss_in_programme(const Input *input, const AVStream *stream) {
    const AVProgram *programme = av_find_program_from_stream(input->format, NULL, input->stream->index);
    for (unsigned i = 0; programme && i < programme->nb_stream_indexes; i++)
        if ((int)programme->stream_index[i] == stream->index)
            return true;
    return !programme;
}

int ss_track_number(const Input *input, const AVStream *stream) {
    int number = 0;
    for (int i = 0; i < stream->index; i++)
        number += input->format->streams[i]->codecpar->codec_type == stream->codecpar->codec_type;
    return number;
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
