/* One thread's share of decoding a file: see chunks.h. */
#pragma once

#include "decode/chunks.h"

/* Claims and decodes chunks until none is left. `slower` is as for ss_chunks_claim. */
void ss_work_on_chunks(Chunks *chunks, VideoEngine *engine, int slower);
