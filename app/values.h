/* Numbers and times as people type them. Each parser is false unless the whole text is right. */
#pragma once

#include "shotseg.h"

#include <argp.h>

bool app_parse_integer(const char *text, int64_t low, int64_t high, int64_t *value);
bool app_parse_number(const char *text, double low, double high, double *value);

/* 90, 90.5s, 1:30 or 00:01:30.500. */
bool app_parse_seconds(const char *text, double *seconds);

/* 25, 30000/1001, or 23.976, 29.97 and their kin for the NTSC rates. */
bool app_parse_rate(const char *text, shotseg_ratio *rate);

/* The same for an option's argument: a wrong one ends the program with a usage error that names the option. */
int64_t app_integer(struct argp_state *state, const char *option, const char *text, int64_t low, int64_t high);
double app_number(struct argp_state *state, const char *option, const char *text, double low, double high);
double app_seconds(struct argp_state *state, const char *option, const char *text);

/* The place of `text` among `choices`, which are written "a|b|c". */
int app_choice(struct argp_state *state, const char *option, const char *text, const char *choices);
