/* Takes the samples that a clip's blur, movement, overlay and hash are made of (result/samples.h). */
#pragma once

#include "decode/observer.h"

/* It takes them during a detection. */
extern const Observer SAMPLING_OBSERVER;

/* Whether a measured result has a stretch in which no frame was scanned. A detection scans none that it leaves
 * undecoded or decodes at a lower resolution, and none that was pushed in device memory. */
bool ss_lacks_scans(const shotseg_result *result);

/* Reads a few frames of each such stretch again, and scans the part that `crop` leaves. */
bool ss_scan_where_lacking(shotseg_result *result, shotseg_rectangle crop, int threads, const Progress *watch,
                           shotseg_error *error);
