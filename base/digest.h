/* A short stand-in for some bytes, to notice when they have changed. It is no defence against forgery. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* 32 hexadecimal digits, or "" for none. */
typedef struct {
    char hex[33];
} ContentDigest;

/* Both give "" on failure. A file must be a regular one, and not a link. */
ContentDigest ss_bytes_digest(const void *bytes, size_t size);
ContentDigest ss_file_digest(const char *path);

/* False if either is "". */
bool ss_same_digest(ContentDigest a, ContentDigest b);
