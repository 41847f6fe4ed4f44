/* The bytes of a tar, at any position, whether or not its file is compressed.
 *
 * A compressed file can only be read forwards, so going back means decompressing it from its start again. A caller that
 * would do so often can have the whole tar unpacked into a temporary file, which is then read like a plain one. */
#pragma once

#include "decode/archive/archive_file.h"
#include "shotseg.h"

enum { TAR_BLOCK = 512 };

typedef struct {
    ArchiveFile *file;
    bool compressed;
    struct archive *decompressor; /* NULL until it is needed */
    int unpacked;                 /* a temporary file with the whole tar, or -1 */
    int64_t size;                 /* of the tar; for a compressed one, as far as it has been read */
    int restarts;                 /* how often decompressing has had to start again */
    shotseg_error failure;        /* why the bytes end early; its status is 0 if they do not */

    int64_t window_start, window_length;
    uint8_t window[128 * TAR_BLOCK];
} TarStream;

void ss_tar_stream_open(TarStream *stream, ArchiveFile *file);
void ss_tar_stream_close(TarStream *stream);

/* Points to the bytes at `position`, until the next call. Returns how many there are, which is 0 at the end or after a
 * failure. From a multiple of TAR_BLOCK it gives whole blocks, except at the end. */
int64_t ss_tar_stream_view(TarStream *stream, int64_t position, const uint8_t **bytes);

/* The file in which the tar lies uncompressed, or -1 if there is none. */
int ss_tar_stream_plain_file(const TarStream *stream);

/* Unpacks a compressed tar that has been read to its end, if TMPDIR has ample room. Otherwise it does nothing. */
void ss_tar_stream_unpack(TarStream *stream);
