/* A video that is open for reading packets, with its stream chosen and described.
 *
 * Opening has three steps: bytes.h reaches the bytes, container.h gives them to a demuxer, and this module probes the
 * streams and picks the video. packets.h then reads from it. */
#pragma once

#include "decode/source/bytes.h"

#include <libavformat/avformat.h>

typedef struct {
    AVFormatContext *format;
    AVStream *stream;        /* the chosen video stream; the others' packets are still delivered */
    shotseg_video video;     /* all but frames, duration, first_pts and variable_rate; strings live with the input */
    int64_t expected_frames; /* an estimate; 0 if unknown */
    bool still;              /* a single image */
    bool piped;
    bool retimed;      /* `video.frame_rate` replaces the file's timestamps */
    bool stream_named; /* by the user */
    char *path;
    Bytes *bytes;                       /* NULL for a sequence */
    struct Playlist *playlist;          /* for parts that are joined by one: see joining.h */
    const char *part_with_other_tracks; /* the first part whose sound or subtitles are coded otherwise, or NULL */
    int crop[4];                        /* what the container cuts from the top, bottom, left and right */
    uint8_t palette[AVPALETTE_SIZE];    /* the last that came with a packet */
    bool has_palette;
} Input;

/* Reads `stream`, `sequence` and `frame_rate` from the options, which may be NULL. Closes itself on failure. */
bool ss_input_open(Input *input, const char *path, const shotseg_options *options, shotseg_error *error);
/* The same for what the path, parts and source of a description name. */
bool ss_input_open_place(Input *input, const shotseg_video *place, const shotseg_options *options,
                         shotseg_error *error);
/* False if its bytes were overwritten or its source failed, which ends reading. The message does not name the file. */
bool ss_input_intact(const Input *input, shotseg_error *error);
/* False if a joined part's sound or subtitles would be decoded wrongly. Ask before reading those tracks. */
bool ss_joined_tracks_agree(const Input *input, shotseg_error *error);
void ss_input_close(Input *input);

/* Whether FFmpeg's name for the container is in a list, such as "mov,avi". */
bool ss_demuxed_by(const Input *input, const char *names);

/* AVI calls every tick of its clock a frame, though there may be many to a picture. */
static inline bool ss_counts_ticks(const Input *input) {
    return ss_demuxed_by(input, "avi");
}

/* NULL if the stream has none of that type. */
const void *ss_stream_side_data(const AVStream *stream, enum AVPacketSideDataType type);
/* Sets the rotation and `mirrored` that a display matrix asks for. */
void ss_read_display_matrix(const int32_t *matrix, shotseg_video *video);
