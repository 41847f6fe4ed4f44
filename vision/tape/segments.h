/* The observer behind `--describe segments`. It also joins the false shots that are detected within snow, bars and
 * countdowns, so it must finish before the observers that describe shots. */
#pragma once

#include "decode/observer.h"

extern const Observer SEGMENTS_OBSERVER;
