/* What becomes of the source's tags in a clip. */
#pragma once

#include "decode/source/input.h"
#include "export/clips/clips.h"

typedef enum {
    TAG_PLAIN,     /* copied as it is; this is any tag that is not known */
    TAG_TECHNICAL, /* describes the source file itself, such as its size or muxer, and would be false of a clip */
    TAG_DATE,      /* when the recording began; moved to the clip's start */
    TAG_TIMECODE,  /* moved likewise */
    TAG_REEL,
    TAG_LOCATION, /* private, and copied only on request */
} TagKind;

TagKind ss_tag_kind(const AVDictionaryEntry *tag);

/* Sets the tags of a clip's file: the source's, and its shot's title and note. `origin` is the pts of the result at
 * which the clip starts. */
void ss_tag_clip(AVDictionary **tags, Split *split, const Clip *clip, const Input *source, int64_t origin);

void ss_tag_track(AVStream *stream, const Split *split, const AVStream *source);

/* The tags of the programme that the video belongs to, such as a channel's name; NULL if there are none. */
const AVDictionary *ss_programme_tags(const Input *source);

/* Iterates: `tag` is NULL at first. */
static inline const AVDictionaryEntry *ss_next_tag(const AVDictionary *tags, const AVDictionaryEntry *tag) {
    return av_dict_get(tags, "", tag, AV_DICT_IGNORE_SUFFIX);
}
