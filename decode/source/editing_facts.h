/* What timelines and catalogues need to know of a file, beyond what detection does: where its streams lie, how many
 * channels it has, its usual frame rate, and its title, date and rights. */
#pragma once

#include "decode/source/input.h"

/* Fills those fields of `input->video`. */
void ss_add_editing_facts(Input *input);
