#include "app/commands.h"
#include "app/options.h"
#include "app/progress.h"
#include "app/status.h"
#include "tools/search/hit_outputs.h"

enum { USUAL_TOP = 100, FOR_CLIPS = FOR_SPLIT | FOR_RANGES };

typedef struct {
    Texts paths; /* of the outputs */
    const char *format, *clips;
    int64_t top; /* -1 unless it was given */
} SearchCommand;

#define OPTION_TARGET SearchCommand
static const Option OPTIONS[] = {
    {{"output", "FILE",
      "Write the hits here: as a list, a page of stills or one timeline, by the extension; may be repeated"},
     0,
     PARSED(app_option_texts, paths),
     .letter = 'o'},
    {{"format", "NAME", "One of"}, 0, TEXT(format), .letter = 'f', .name_at = ss_hit_format_at},
    {{"clips", "DIR", "Write a clip of each hit here"}, 0, TEXT(clips)},
    {{"top", "N", "Only the first N hits, or 0 for all (default: 100 in a table or a page, and otherwise all)"},
     0,
     INTEGER(top, 0, INT32_MAX)},
    {{0}}};
static const Command COMMAND = {
    "WORDS RESULTS...",
    "Lists the shots that have all the words in their title, note, subtitles, ocr or description. A timecode finds the "
    "shot that holds it, and double quotes make a phrase. RESULTS are folders of results, or single ones. Most options "
    "are those of `shotseg split`, and shape --clips; it takes all but --select and --dry-run.\v"
    "Examples:\n"
    "  shotseg batch archive -o results --describe text,ocr,motion\n"
    "  shotseg search 'harbour pan left' results\n"
    "  shotseg search '\"never again\"' results -o hits.html -o hits.mlt\n"
    "  shotseg search 10:04:12:00 results/tape7.mxf.json --format json\n"
    "  shotseg search slate results --clips slates\n\n"
    "Exit status: 0 done, also if nothing was found, 1 failed, 2 wrong usage, 3 some results could not be read.",
    FOR_CLIPS | FOR_OUTPUTS, OPTIONS};

/* An array of shotseg_output. A table goes to standard output unless something else is asked for. */
static GArray *outputs_of(const SearchCommand *command) {
    GArray *outputs = g_array_new(FALSE, FALSE, sizeof(shotseg_output));
    for (size_t i = 0; i < command->paths.count; i++)
        g_array_append_vals(outputs, &(shotseg_output){command->format, command->paths.items[i]}, 1);
    if (!outputs->len && (command->format || !command->clips))
        g_array_append_vals(outputs, &(shotseg_output){command->format, "-"}, 1);
    return outputs;
}

/* Counts the outputs that are for people. Ends the program if one has no format. */
static size_t count_brief(const GArray *outputs) {
    size_t count = 0;
    for (guint i = 0; i < outputs->len; i++) {
        shotseg_error error;
        const char *format = ss_hit_format(&g_array_index(outputs, shotseg_output, i), &error);
        if (!format)
            app_usage("%s", error.message);
        count += ss_hit_format_is_brief(format);
    }
    return count;
}

static void check_usage(const SearchCommand *command, const Settings *settings, char **words) {
    if (!words[0] || !words[1])
        app_usage("name the words to look for, and then a folder of results");
    if (!words[0][strspn(words[0], " \t\n")])
        app_usage("the words are empty");
    for (char **path = words + 1; path[1]; path++)
        if (!g_file_test(*path, G_FILE_TEST_EXISTS))
            app_usage("there is no result or folder '%s'; put several words between quotes, as 'pan left'", *path);
    if (settings->selection.shots || settings->dry_run)
        app_usage("takes no --select or --dry-run; without --clips it lists the hits");
    if (!command->clips && ss_first_changed(settings, FOR_CLIPS))
        app_usage("--%s needs --clips", ss_first_changed(settings, FOR_CLIPS)->about.name);
    shotseg_error error;
    if (command->clips && !ss_check_split_settings(&settings->split, &error))
        app_usage("%s", error.message);
}

static bool deliver(const SearchCommand *command, const HitExport *found, const GArray *outputs, shotseg_error *error) {
    if (!ss_write_hits(found, (const shotseg_output *)outputs->data, outputs->len, error))
        return false;
    size_t clips = 0;
    if (command->clips && !ss_split_hits(found, command->clips, &clips, error))
        return false;
    if (command->clips)
        app_say("wrote %zu clip%s to %s", clips, clips == 1 ? "" : "s", command->clips);
    return true;
}

static void sum_up(const WordSearch *search, size_t listed) {
    fflush(stdout);
    if (!search->total)
        app_say("found no shot in %zu result%s", search->results, search->results == 1 ? "" : "s");
    else if (listed < search->total)
        app_say("found %zu shots, and listed the first %zu; --top 0 lists all", search->total, listed);
}

static bool run(const SearchCommand *command, const Settings *settings, char **words, WordSearch *search,
                const GArray *outputs, shotseg_error *error) {
    for (char **path = words + 1; *path; path++)
        if (!ss_search_in(search, *path, error))
            return false;
    app_progress_clear();
    const HitExport found = {search, words[0], command->top < 0 ? USUAL_TOP : search->top,
                             ss_context_open(settings, error)};
    if (!found.context)
        return false;
    const bool delivered = deliver(command, &found, outputs, error);
    shotseg_close(found.context);
    if (delivered)
        sum_up(search, count_brief(outputs) ? found.brief_top : search->top);
    return delivered;
}

int search_command(int argc, char **argv) {
    SearchCommand command = {.top = -1};
    Settings settings = DEFAULT_SETTINGS;
    char **words = app_parse(&COMMAND, argc, argv, &settings, &command);
    check_usage(&command, &settings, words);
    settings.detect.on_progress = app_show_progress;
    settings.detect.on_log = app_show_remark;
    g_autoptr(GArray) outputs = outputs_of(&command);
    const bool all_brief = count_brief(outputs) == outputs->len && !command.clips;
    WordSearch search =
        ss_word_search_new(words[0], command.top < 0 && all_brief ? USUAL_TOP : (size_t)MAX(command.top, 0));
    search.watch = app_watch("results");
    search.warn = app_warn;
    app_catch_signals();
    shotseg_error error;
    int status = run(&command, &settings, words, &search, outputs, &error) ? STATUS_DONE : app_failure(&error);
    if (status == STATUS_DONE && search.unreadable)
        status = STATUS_DAMAGED;
    ss_word_search_free(&search);
    free(command.paths.items);
    return status;
}
