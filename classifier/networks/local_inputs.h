/* The inputs that follow each part of the picture through time, and only then sum over the parts.
 *
 * In a sum over the whole picture, steady motion in one part drowns a sudden change in another, and nothing shows that
 * a change travels across the picture. So slight jump cuts, cuts inside a frame and wipes need these. */
#pragma once

#include "classifier/networks/input_writer.h"

/* LOCAL_INPUTS of them. */
void ss_put_local_inputs(InputWriter *out, const Rows *rows, int64_t frame);
