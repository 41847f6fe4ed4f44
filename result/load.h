/* Reading a saved result: shotseg's JSON, or a scene list in PySceneDetect's columns.
 *
 * What is returned has at least one shot, shots that tile, a transition between each two, and rising frames and
 * timestamps. video.path may be NULL. decode/bind.h ties it to a video file. */
#pragma once

#include "result/result.h"

/* Of JSON in UTF-8, and of all else. */
enum { MAX_RESULT_BYTES = 2000 << 20, MAX_LIST_BYTES = 64 << 20 };

/* "-" is standard input. NULL on failure. */
shotseg_result *ss_result_load(const char *path, shotseg_error *error);

/* The same from memory. `path` says where the bytes came from, and may be NULL. The message does not name a file. */
shotseg_result *ss_result_parse(const void *bytes, size_t size, const char *path, shotseg_error *error);

/* Whether a file that failed to load starts like a result, or cannot be opened. A broken result deserves a warning,
 * where other JSON in a folder is passed over silently. */
bool ss_claims_to_be_result(const char *path);
