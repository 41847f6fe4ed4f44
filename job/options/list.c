/* The options table as callers of the library see it. */
#include "base/c_locale.h"
#include "job/options/table.h"

#include <pthread.h>

/* What every call that reads the video again needs. */
enum { FOR_READING = FOR_OPENING | FOR_DECODER | FOR_HARDWARE };

static const struct {
    shotseg_call call;
    unsigned groups;
} CALLS[] = {{SHOTSEG_CALL_DETECT, FOR_DETECTING | FOR_DESCRIBING | FOR_LIBRARY},
             {SHOTSEG_CALL_WRITE, FOR_LISTS | FOR_RANGES | FOR_OUTPUTS | FOR_READING},
             {SHOTSEG_CALL_CLIPS, FOR_RANGES | FOR_READING},
             {SHOTSEG_CALL_STILLS, FOR_STILLS | FOR_READING},
             {SHOTSEG_CALL_STORYBOARD, FOR_STORYBOARD | FOR_DESCRIBING | FOR_OUTPUTS | FOR_READING},
             {SHOTSEG_CALL_SPLIT, FOR_SPLIT | FOR_RANGES | FOR_OUTPUTS | FOR_READING},
             {SHOTSEG_CALL_FRAMES, FOR_FRAMES | FOR_READING}};

static shotseg_option listed[MOST_OPTIONS];

static unsigned calls_of(const Option *option) {
    /* Every output leaves segments out, and a detection must find them for that. */
    const bool everywhere = option == ss_option_named("leave-out");
    unsigned calls = option == ss_option_named("select") ? SHOTSEG_CALL_CLIPS : 0;
    for (size_t i = 0; i < SS_COUNT(CALLS); i++)
        if (everywhere || option->flags & CALLS[i].groups)
            calls |= CALLS[i].call;
    return calls;
}

static void list_options(void) {
    USE_C_LOCALE;
    for (size_t i = 0; ss_option_at(i); i++) {
        const Option *option = ss_option_at(i);
        listed[i] =
            (shotseg_option){.name = option->about.name,
                             .value = option->about.value,
                             .help = option->about.help,
                             .type = option->type,
                             .default_value = ss_option_value(option, &DEFAULT_SETTINGS),
                             .unit = option->unit,
                             .low = option->low,
                             .high = option->high,
                             .calls = calls_of(option),
                             .changes_result = option->flags & (CHANGES_RESULT | SAVED_ALWAYS | SAVED_ELSEWHERE)};
    }
}

const shotseg_option *shotseg_option_at(size_t index) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_options);
    return ss_option_at(index) ? &listed[index] : NULL;
}
