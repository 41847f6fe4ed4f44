/* The formats that a result can be written in. */
#pragma once

#include "core/result.h"

#include <stdio.h>

typedef struct {
    const char *name;
    const char *extension; /* with its dot */
    /* Failures of the stream itself are noticed when its file is committed. */
    bool (*write)(FILE *stream, const shotseg_result *result, shotseg_error *error);
} Format;

/* NULL if there is none. */
const Format *ss_format_named(const char *name);
const Format *ss_format_of_path(const char *path);

/* Writes a whole file, or standard output if `path` is NULL. */
bool ss_export(const Format *format, const char *path, const shotseg_result *result, shotseg_error *error);

bool ss_write_table(FILE *stream, const shotseg_result *result, shotseg_error *error);
