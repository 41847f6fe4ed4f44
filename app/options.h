/* The options that every subcommand that detects shots has. */
#pragma once

#include "shotseg.h"

#include <argp.h>

/* In the order of the library's enumerations. */
#define PROFILES "default|paper"
#define BACKENDS "auto|cuda|omp"
#define DECODERS "auto|nvdec|cpu"

enum { MOST_THREADS = 1024 };

/* A child parser whose input is a shotseg_options that starts as SHOTSEG_OPTIONS_INIT. */
extern const struct argp DETECTION_OPTIONS;

/* The part of it that chooses the hardware. */
extern const struct argp HARDWARE_OPTIONS;

/* The same without --decoder, for commands that decode only a few frames. */
extern const struct argp BACKEND_OPTIONS;
