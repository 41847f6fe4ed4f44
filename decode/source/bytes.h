/* The bytes of a video, wherever they are: in a file, in several, in a pipe, in memory or behind a caller's functions.
 * FFmpeg reads all of these through one AVIOContext, and so never opens a user's file by its name. */
#pragma once

#include "base/list.h"
#include "shotseg.h"

#include <libavformat/avio.h>
#include <pthread.h>
#include <time.h>

/* A caller's source for the length of one call. Several readers may share it. */
typedef struct shotseg_opened_source {
    shotseg_source given;
    pthread_mutex_t lock;
    int64_t position; /* of its functions; negative if unknown */
} OpenedSource;

/* Turns a caller's source into a "place": a shotseg_video in which only the path, parts and source are set. That is all
 * that opening a video needs. `source` must outlive the place. */
bool ss_source_open(OpenedSource *source, const shotseg_source *given, shotseg_video *place, shotseg_error *error);

/* One of the files whose bytes are read in a row. */
typedef struct {
    int file;
    int64_t end;    /* within the whole */
    int64_t offset; /* of its bytes in the file, which may be an archive */
} Part;

enum { FINGERPRINT_SIZE = 33 };

/* For one thread at a time. */
typedef struct {
    OpenedSource *source; /* NULL for files */
    SS_LIST(Part) parts;
    int64_t size;     /* negative for a pipe */
    int64_t position; /* of `io` */
    AVIOContext *io;
    /* 32 hex digits from the size and the first and last 64 KiB: enough to tell another file. Empty for a pipe. */
    char fingerprint[FINGERPRINT_SIZE];
    struct timespec modified;
    const char *fault; /* why reading ended for good, or NULL */
} Bytes;

/* Opens what the path, parts and source of `place` name. Messages do not name the first file. NULL on failure. */
Bytes *ss_bytes_open(const shotseg_video *place, shotseg_error *error);
void ss_bytes_close(Bytes *bytes);
/* What lies past the end, or cannot be read, comes as zeros. Not for pipes. */
void ss_bytes_peek(Bytes *bytes, int64_t at, void *to, size_t count);
/* Of what `place` names. False, leaving it empty, for a pipe or what cannot be opened. */
bool ss_fingerprint(const shotseg_video *place, char fingerprint[FINGERPRINT_SIZE]);
