#pragma once

#include <stdbool.h>

/* 32 hex digits from a regular file's size and its first and last 64 KiB: enough to tell that it was replaced. */
bool ss_fingerprint(const char *path, char fingerprint[33]);
