/* The hits of a search as a table for people, and as JSON or CSV for programs. */
#pragma once

#include "tools/search/search.h"

#include <stdio.h>

/* It lists the first `top` hits. */
void ss_write_hit_table(FILE *stream, const WordSearch *search, size_t top);
bool ss_write_hit_json(FILE *stream, const WordSearch *search, shotseg_error *error);
void ss_write_hit_csv(FILE *stream, const WordSearch *search);
