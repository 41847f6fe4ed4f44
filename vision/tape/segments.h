/* --describe segments. It joins the false shots within them, so it finishes before whatever describes shots. */
#pragma once

#include "decode/observer.h"

extern const Observer SEGMENTS_OBSERVER;
