/* An archive's file, as libarchive reads it.
 *
 * The position is kept here and not in the descriptor. So a reader can be put aside with its file closed and go on
 * later with a new descriptor, and a forked child does not disturb its parent. */
#pragma once

#include <archive.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int descriptor;
    int64_t size, position;
    uint8_t block[1 << 14];
} ArchiveFile;

/* Makes `reader` read the file from its start. The file serves one reader at a time. False on failure. */
bool ss_archive_file_attach(ArchiveFile *file, struct archive *reader);
