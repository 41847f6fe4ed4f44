/* The observers of one detection, behind one set of calls. */
#pragma once

#include "decode/observer.h"
#include "job/options/table.h"

typedef struct Observers Observers;

/* Opens those that the settings ask for. All arguments must outlive them. NULL on failure. */
Observers *ss_observers_open(const Settings *settings, const shotseg_options *options, shotseg_result *result,
                             shotseg_error *error);
void ss_observers_close(Observers *observers);

/* For the classifier: the same options, with callbacks that tell the observers too. */
const shotseg_options *ss_observers_options(const Observers *observers);
/* Its functions are NULL if none wants whole frames. */
Sampler ss_observers_sampler(Observers *observers);

void ss_observers_deliver(Observers *observers, shotseg_position position, const AVBufferRef *sample);
void ss_observers_scan(Observers *observers, shotseg_position position, const RowScan *scan);
/* It may run on another thread, at the same time as the two above and the callbacks. */
void ss_observers_picture(Observers *observers, shotseg_position position, Picture picture, PictureSize size);
/* False once one has failed in any of the calls above. */
bool ss_observers_ok(const Observers *observers, shotseg_error *error);
/* Once the result is whole. */
bool ss_observers_finish(Observers *observers, shotseg_error *error);

/* What --describe takes; NULL past the last. */
const char *ss_description_name(size_t index);

/* Whether --describe asks for that. */
bool ss_describes(const Settings *settings, const char *name);

/* As if --describe had named that too. */
void ss_add_description(Settings *settings, const char *name);

/* Makes the list of describers follow `descriptions`. */
void ss_choose_describers(Settings *settings);

/* Describes a result that was not just detected. */
bool ss_describe_saved(const Settings *settings, const shotseg_options *options, shotseg_result *result,
                       shotseg_error *error);
