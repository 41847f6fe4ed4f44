/* What a video states beside its pictures: rotation, HDR levels, Dolby Vision, 360° projection and the like.
 * FFmpeg calls it side data, and attaches it to the stream, to frames, or to both. */
#pragma once

#include <libavformat/avformat.h>
#include <stdbool.h>

const AVPacketSideData *ss_all_side_data(const AVStream *stream, int *count);

/* The stream's side data of a type, or else the frame's. NULL if neither has it. */
const void *ss_find_side_data(const AVStream *stream, const AVFrame *frame, enum AVPacketSideDataType type);

/* The AVPacketSideDataType that says the same of a whole stream, or -1. */
int ss_stream_side_data_type(enum AVFrameSideDataType type);

/* Whether it only helps to decode the source, or says nothing, so that a clip without it has lost nothing. */
bool ss_side_data_is_technical(enum AVPacketSideDataType type, const void *data);

/* In a user's words where we have them, and otherwise in FFmpeg's. */
const char *ss_side_data_name(enum AVPacketSideDataType type);

/* Gives a copied stream all the side data of its source. False if memory ran out. */
bool ss_copy_side_data(AVStream *stream, const AVStream *source);

/* Gives a video stream the side data of `source` or of its frame that holds however the pictures are coded. */
bool ss_copy_picture_side_data(AVStream *stream, const AVStream *source, const AVFrame *frame);
