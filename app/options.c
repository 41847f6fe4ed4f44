#include "app/options.h"

#include "app/progress.h"
#include "app/status.h"
#include "job/options/table.h"

#include <argp.h>
#include <glib.h>
#include <unistd.h>

enum { FIRST_SHARED = 0x1000, FIRST_NEGATED = 0x2000, FIRST_OWN = 0x3000 };

static const struct {
    unsigned groups;
    const char *heading;
} SECTIONS[] = {{FOR_LISTS | FOR_STORYBOARD | FOR_SPLIT | FOR_OUTPUTS | FOR_BATCH, NULL},
                {FOR_RANGES, "Clips:"},
                {FOR_DETECTION | FOR_EDGES, "Detection:"},
                {FOR_PART | FOR_OPENING, "Input:"},
                {FOR_DESCRIBING, "Describing shots:"},
                {FOR_DECODER | FOR_HARDWARE, "Hardware:"}};

typedef struct {
    const Command *command;
    Settings *settings;
    void *own;
    char **words;
} Parsing;

static char *command_name;

void app_usage(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", command_name);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    argp_help(&(struct argp){0}, stderr, ARGP_HELP_SEE, command_name);
    _exit(STATUS_USAGE);
}

bool app_option_texts(const Option *option, const char *text, void *field, shotseg_error *error) {
    (void)option;
    if (!SS_APPEND(*(Texts *)field, text))
        return ss_out_of_memory(error);
    return true;
}

static int own_key(const Option *own, int index) {
    return own[index].letter ? own[index].letter : FIRST_OWN + index;
}

static const Option *own_option(const Command *command, int key) {
    for (int i = 0; command->own && command->own[i].parse; i++)
        if (key == own_key(command->own, i))
            return &command->own[i];
    return NULL;
}

static error_t parse(int key, char *argument, struct argp_state *state) {
    Parsing *parsing = state->input;
    const Option *own = own_option(parsing->command, key);
    const char *text = argument ? argument : "true";
    shotseg_error error;
    bool set = true;
    if (key == ARGP_KEY_ARGS)
        parsing->words = state->argv + state->next;
    else if (own)
        set = ss_option_set(own, text, parsing->own, &error);
    else if (key >= FIRST_SHARED && key < FIRST_NEGATED)
        set = ss_settings_set(parsing->settings, ss_option_at(key - FIRST_SHARED), text, &error);
    else if (key >= FIRST_NEGATED && key < FIRST_OWN)
        set = ss_settings_set(parsing->settings, ss_option_at(key - FIRST_NEGATED), "false", &error);
    else
        return ARGP_ERR_UNKNOWN;
    if (!set)
        app_usage("%s", error.message);
    return 0;
}

/* `usual` is the option's default, or NULL. */
static void add_row(GArray *rows, GStringChunk *texts, const Option *option, int key, const char *usual) {
    g_autoptr(GString) help = g_string_new(option->about.help);
    g_autofree char *names = option->name_at ? ss_option_names(option->name_at) : NULL;
    if (names)
        g_string_append_printf(help, ": %s", names);
    if (usual && strcmp(usual, "0") != 0 && strcmp(usual, "false") != 0)
        g_string_append_printf(help, " (default %s)", strcmp(usual, "true") == 0 ? "on" : usual);
    const struct argp_option row = {option->about.name, key, option->about.value, 0,
                                    g_string_chunk_insert(texts, help->str)};
    g_array_append_val(rows, row);
}

static void add_shared_row(GArray *rows, GStringChunk *texts, int index) {
    const Option *option = ss_option_at(index);
    const char *usual = shotseg_option_at(index)->default_value;
    add_row(rows, texts, option, FIRST_SHARED + index, usual);
    if (option->type != SHOTSEG_OPTION_SWITCH || strcmp(usual, "true") != 0)
        return;
    g_autofree char *name = g_strconcat("no-", option->about.name, NULL);
    g_autofree char *help = g_strconcat("Turn off --", option->about.name, NULL);
    const struct argp_option row = {g_string_chunk_insert(texts, name), FIRST_NEGATED + index,
                                    .doc = g_string_chunk_insert(texts, help)};
    g_array_append_val(rows, row);
}

static bool takes(const Command *command, int index) {
    return ss_option_at(index)->flags & command->groups || shotseg_option_at(index)->calls & command->calls;
}

char **app_parse(const Command *command, int argc, char **argv, Settings *settings, void *own) {
    g_autoptr(GArray) rows = g_array_new(TRUE, TRUE, sizeof(struct argp_option));
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    for (int i = 0; command->own && command->own[i].parse; i++)
        add_row(rows, texts, &command->own[i], own_key(command->own, i), NULL);
    for (size_t section = 0; section < SS_COUNT(SECTIONS); section++) {
        const char *heading = SECTIONS[section].heading;
        for (int i = 0; ss_option_at(i); i++) {
            if (!(ss_option_at(i)->flags & SECTIONS[section].groups) || !takes(command, i))
                continue;
            if (heading)
                g_array_append_vals(rows, &(struct argp_option){.doc = g_steal_pointer(&heading)}, 1);
            add_shared_row(rows, texts, i);
        }
    }
    command_name = argv[0];
    argp_err_exit_status = STATUS_USAGE;
    Parsing parsing = {command, settings, own, argv + argc};
    const struct argp parser = {(const struct argp_option *)rows->data, parse, command->arguments, command->doc};
    shotseg_error error;
    if (argp_parse(&parser, argc, argv, 0, NULL, &parsing) != 0)
        app_usage("cannot read the arguments");
    if (settings) {
        settings->detect.on_progress = app_show_progress;
        settings->detect.on_log = app_show_remark;
    }
    if (settings && !ss_settings_check(settings, &(shotseg_options){0}, &error))
        app_usage("%s", error.message);
    return parsing.words;
}

/* --describe may be repeated, so its last text need not hold all that it asks for. */
static char *described_names(const Settings *settings, const Option *option) {
    GString *names = g_string_new(NULL);
    for (size_t i = 0; option->name_at(i); i++)
        if (settings->descriptions >> i & 1)
            g_string_append_printf(names, "%s%s", names->len ? "," : "", option->name_at(i));
    return g_string_free(names, FALSE);
}

char **app_parse_given(const Command *command, int argc, char **argv, GivenOptions *given, void *own) {
    Settings settings = DEFAULT_SETTINGS;
    char **words = app_parse(command, argc, argv, &settings, own);
    *given = (GivenOptions){g_new0(char *, MOST_OPTIONS)};
    const Option *describe = ss_option_named("describe");
    for (size_t i = 0; ss_option_at(i); i++)
        if (settings.given[i])
            given->values[i] =
                ss_option_at(i) == describe ? described_names(&settings, describe) : g_strdup(settings.given[i]);
    const Option *of_detection = ss_first_changed(&settings, NEEDS_DETECTION);
    if (of_detection)
        given->needs_detection = of_detection->about.name;
    else if (settings.detect.crop.width && !settings.describe.describers[0])
        given->needs_detection = "crop";
    return words;
}

void app_given_free(GivenOptions *given) {
    for (size_t i = 0; i < MOST_OPTIONS; i++)
        g_free(given->values[i]);
    g_free(given->values);
}
