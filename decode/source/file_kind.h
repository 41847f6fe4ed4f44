/* What a file's name says about it, for when its content does not. */
#pragma once

#include <stdbool.h>

bool ss_named_as_image(const char *path);
bool ss_named_as_video(const char *path);
