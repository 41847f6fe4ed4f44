/* Adding to the end of a large file in place, where a new copy for each addition would cost too much. */
#pragma once

#include "shotseg.h"

#include <stdio.h>

/* Puts the content of the file `addition` at `offset` of `path`, where that has only zeros left. Its first `head_size`
 * bytes are written last, once the rest is on the disk. So if readers take zeros there for the end, as tar's do, they
 * see the whole addition or none of it, even after a crash. The caller keeps other writers out. */
bool ss_file_append(const char *path, int64_t offset, const char *addition, size_t head_size, shotseg_error *error);

/* Copies `size` bytes at `offset` of an open file to a stream, or fewer if it ends. False with errno on failure. */
bool ss_copy_bytes(int from, int64_t offset, int64_t size, FILE *to);
