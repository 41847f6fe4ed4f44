/* What is made of the hits of a search: lists, a page, one timeline, and clips. */
#pragma once

#include "job/context.h"
#include "tools/search/search.h"

/* Such as "json" or "mlt", as --format takes them; NULL past the last. */
const char *ss_hit_format_at(size_t index);

/* The format that an output names, or that its path has. NULL on failure. */
const char *ss_hit_format(const shotseg_output *output, shotseg_error *error);

/* Whether the format is for people, who want the first hits and their number rather than all. */
bool ss_hit_format_is_brief(const char *format);

typedef struct {
    const WordSearch *search;
    const char *typed;
    size_t brief_top;         /* the most hits in a format for people */
    shotseg_context *context; /* with the options of clips, and --force */
} HitExport;

/* Writes all the files whole, or none. */
bool ss_write_hits(const HitExport *found, const shotseg_output *outputs, size_t count, shotseg_error *error);

/* A clip of each hit, and one manifest, as `shotseg split` writes them for several videos. Sets how many it wrote. */
bool ss_split_hits(const HitExport *found, const char *folder, size_t *written, shotseg_error *error);
