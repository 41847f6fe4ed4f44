/* A small copy of a video that any browser plays. */
#pragma once

#include "base/output/folder.h"
#include "base/progress.h"
#include "result/result.h"

#define PROXY_NAME "proxy.mp4"

/* It covers the result's shots, so its clock starts at the first of them. */
bool ss_write_proxy(const shotseg_result *result, OutputFolder *folder, int threads, Progress watch,
                    shotseg_error *error);
