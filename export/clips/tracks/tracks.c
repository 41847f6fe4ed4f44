#include "export/clips/tracks/tracks.h"

bool ss_track_wanted(const Split *split, const Input *input, const AVStream *stream, enum AVMediaType type) {
    return stream->codecpar->codec_type == type && stream != input->stream && ss_in_programme(input, stream) &&
           !(type == AVMEDIA_TYPE_AUDIO && split->settings->no_audio);
}

bool ss_read_intact(const Input *input, shotseg_error *error) {
    if (ss_input_intact(input, error))
        return true;
    ss_name_file(error, input->path);
    return false;
}
