#include "decode/reader.h"

#include "core/cpus.h"
#include "core/error.h"
#include "core/list.h"

bool ss_reader_open(Reader *reader, const char *path, const shotseg_options *options, shotseg_error *error) {
    *reader = (Reader){0};
    if (!ss_input_open(&reader->input, path, options, error))
        return false;
    const int threads = options && options->threads ? options->threads : ss_usable_cpus();
    reader->timeline = ss_input_timeline(&reader->input);
    reader->packet = av_packet_alloc();
    reader->frame = av_frame_alloc();
    if (((reader->packet && reader->frame) || ss_out_of_memory(error)) &&
        ss_decoder_open(&reader->decoder, &reader->input, (DecoderSettings){.threads = SS_MIN(threads, 16)}, error))
        return true;
    ss_name_file(error, path);
    ss_reader_close(reader);
    return false;
}

bool ss_reader_next(Reader *reader) {
    Stamp stamp;
    while (!ss_decoder_receive(&reader->decoder, reader->frame, &stamp)) {
        if (reader->ended)
            return false;
        reader->ended = av_read_frame(reader->input.format, reader->packet) < 0;
        if (reader->ended)
            ss_decoder_send(&reader->decoder, NULL, 0);
        else if (reader->packet->stream_index == reader->input.stream->index)
            ss_decoder_send(&reader->decoder, reader->packet, reader->packets++);
        av_packet_unref(reader->packet);
    }
    reader->position = ss_timeline_place(&reader->timeline, &stamp);
    return true;
}

void ss_reader_close(Reader *reader) {
    av_frame_free(&reader->frame);
    av_packet_free(&reader->packet);
    ss_decoder_close(&reader->decoder);
    ss_input_close(&reader->input);
}
