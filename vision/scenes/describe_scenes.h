/* `--describe scenes`. It notes each shot's colours, and at the end reads the sound and groups the shots by rule.h. */
#pragma once

#include "vision/describe/describe.h"

extern const Describer SCENES_DESCRIBER;
