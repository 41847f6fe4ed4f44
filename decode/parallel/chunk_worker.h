/* One thread's share of decoding a file. chunks.h explains how the shares fit together. */
#pragma once

#include "decode/fast/shortcuts.h"
#include "decode/parallel/chunks.h"

/* Claims and decodes chunks until none is left. `slowness` is as for ss_chunks_claim. A worker that `helps` runs the
 * team's tasks between packets. */
void ss_work_on_chunks(Chunks *chunks, Shortcuts *decoder, int slowness, bool helps);
