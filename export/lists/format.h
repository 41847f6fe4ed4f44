/* The formats that a result can be written in. */
#pragma once

#include "export/lists/selection.h"
#include "result/ranges.h"

#include <stdio.h>

/* A row is a name and its extensions, the usual one first; ss_write_NAME() writes it. A path takes the first row that
 * fits, so longer endings come first. The table, which takes any other .txt, follows them all. */
#define EACH_FORMAT(ROW)                                   \
    ROW(iiif, ".iiif.json", ".iiif")                       \
    ROW(av1an, ".av1an.json")                              \
    ROW(losslesscut, ".losslesscut.csv")                   \
    ROW(pbcore, ".pbcore.xml", ".pbcore")                  \
    ROW(scored, ".scored.json")                            \
    ROW(json, ".json")                                     \
    ROW(jsonl, ".jsonl")                                   \
    ROW(clips, ".ranges")                                  \
    ROW(stats, ".stats.csv", ".stats")                     \
    ROW(csv, ".csv")                                       \
    ROW(scenes, ".scenes.txt", ".scenes")                  \
    ROW(edl, ".edl")                                       \
    ROW(otio, ".otio")                                     \
    ROW(mlt, ".mlt", ".kdenlive")                          \
    ROW(fcp7, ".fcp7.xml", ".fcp7", ".xmeml")              \
    ROW(fcpxml, ".fcpxml", ".xml")                         \
    ROW(eaf, ".eaf")                                       \
    ROW(shotchanges, ".shotchanges")                       \
    ROW(aegisub, ".keyframes.txt", ".keyframes")           \
    ROW(qp, ".qp")                                         \
    ROW(chapters, ".chapters.txt", ".chapters", ".ffmeta") \
    ROW(vtt, ".vtt")

typedef struct Format Format;

/* All may be NULL. */
typedef struct {
    const char *timecode; /* of the first frame, in place of the video's own */
    const char *reel;
    const char *title, *date, *rights;                  /* of the programme, in place of the file's tags */
    void (*on_remark)(void *user, const char *message); /* about something that a format cannot hold */
    bool cuts_only;                                     /* timelines get a marker in place of each gradual transition */
    Selection selection;
    const char *url;    /* where the video is published */
    void *user;         /* of on_remark */
    RangeLimits limits; /* of clips */
} ExportSettings;

/* Failures of the stream itself are noticed when its file is committed. */
typedef bool FormatWriter(FILE *stream, const shotseg_result *result, const ExportSettings *settings,
                          shotseg_error *error);
#define FORMAT_WRITER(name, ...) FormatWriter ss_write_##name;
EACH_FORMAT(FORMAT_WRITER)
FormatWriter ss_write_table;

/* NULL if there is none. */
const Format *ss_format_named(const char *name);
const Format *ss_format_of_path(const char *path);

/* With its dot. */
const char *ss_format_extension(const Format *format);

bool ss_write_format(const Format *format, FILE *stream, const shotseg_result *result, const ExportSettings *settings,
                     shotseg_error *error);

/* Whether it is the whole result, which loads again. */
bool ss_format_is_result(const Format *format);

/* Whether it shows what was measured on each frame. */
bool ss_format_uses_scores(const Format *format);

void ss_remark(const ExportSettings *settings, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Such as "video/mp4", by the extension; NULL if it is not known. */
const char *ss_media_type(const char *path);
