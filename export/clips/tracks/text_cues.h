/* Text subtitles on their way into another codec. Functions that return int give FFmpeg's status.
 *
 * FFmpeg decodes every kind of text to ASS events. They are collected and encoded at the end, because MP4's text can
 * show only one cue at a time: cues that overlap become a row of cues that each hold all the lines then on screen. */
#pragma once

#include <glib.h>
#include <libavcodec/avcodec.h>
#include <stdbool.h>

typedef struct {
    AVCodecContext *decoder, *encoder;
    GArray *events;
    bool lost_some; /* were broken, or too many at once */
} TextCues;

/* Fills `form` with the parameters of the new codec. Close it also on failure. */
int ss_text_cues_open(TextCues *cues, const AVCodecParameters *source, enum AVCodecID codec, AVCodecParameters *form);

/* Its times are in microseconds, as are those of the packets that result. */
void ss_text_cues_add(TextCues *cues, AVPacket *packet);

/* Appends a packet for each cue, in order. */
int ss_text_cues_encode(TextCues *cues, GPtrArray *packets);

/* Safe on a zeroed one. */
void ss_text_cues_close(TextCues *cues);
