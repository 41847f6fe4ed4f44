/* One thread's share of decoding a file: see chunks.h. */
#pragma once

#include "decode/parallel/chunks.h"

/* Claims and decodes chunks until none is left. `slower` is as for ss_chunks_claim. One that `helps` runs the team's
 * tasks between packets. */
void ss_work_on_chunks(Chunks *chunks, Reducer *reducer, int slower, bool helps);
