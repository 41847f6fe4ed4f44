#include "app/commands.h"
#include "app/figures.h"
#include "app/options.h"
#include "app/status.h"
#include "base/error.h"
#include "result/json.h"

#include <math.h>

typedef struct {
    const char *labels, *results;
    bool errors;
    int json;
    Tally total;
    json_t *videos;
} Eval;

#define OPTION_TARGET Eval
static const Option OPTIONS[] = {
    {{"errors", NULL, "List every missed and false transition"}, 0, SWITCH(errors)},
    {{"format", "table|json", "Print a table, or JSON, which always lists the errors (default table)"},
     0,
     CHOICE(json),
     .letter = 'f'},
    {{0}}};
static const Command COMMAND = {
    "LABELS RESULTS",
    "Scores detected transitions against the true ones. Name two files, or two folders whose files are paired by name. "
    "A file is a saved result, TransNetV2's scenes.txt, or a list with a line `LAST FIRST KIND` for each transition, "
    "where LAST is the last frame before it and FIRST the first frame after it.\v"
    "Examples:\n"
    "  shotseg eval film.txt film.json --errors\n"
    "  shotseg eval labels results --format json",
    0, OPTIONS};

static void note_error(void *errors, Verdict verdict, const Label *label) {
    if (verdict != VERDICT_RIGHT)
        json_array_append_new(errors,
                              json_pack("{ss sI sI ss}", "error", verdict == VERDICT_MISSED ? "missed" : "false",
                                        "last", (json_int_t)label->last, "first", (json_int_t)label->first, "type",
                                        ss_label_name(label->kind)));
}

static json_t *figures_json(const Tally *tally) {
    const Figures f = ss_figures(tally);
    json_t *object = json_pack("{sf sf sf sf sf sf sf sf}", "f1", f.f1, "precision", f.precision, "recall", f.recall,
                               "cut_recall", f.cut_recall, "cut_exact", f.cut_exact, "gradual_recall", f.gradual_recall,
                               "gradual_iou", f.gradual_iou, "type_right", f.type_right);
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        json_real_set(value, round(json_real_value(value) * 10) / 10);
    }
    json_object_set_new(object, "transitions", json_integer(tally->cuts + tally->graduals));
    return object;
}

static void print_errors(const json_t *errors) {
    size_t i;
    const json_t *error;
    json_array_foreach(errors, i, error) {
        printf("    %-6s %lld %lld %s\n", json_string_value(json_object_get(error, "error")),
               json_integer_value(json_object_get(error, "last")), json_integer_value(json_object_get(error, "first")),
               json_string_value(json_object_get(error, "type")));
    }
}

/* Without a result, every transition is missed. */
static bool score_video(Eval *eval, const char *name, const char *labels_path, const char *result_path,
                        shotseg_error *error) {
    g_autoptr(GArray) labels = ss_labels_read(labels_path, error);
    if (!labels)
        return false;
    g_autoptr(GArray) found = NULL;
    if (result_path)
        found = ss_labels_read(result_path, error);
    else
        found = ss_labels_new();
    if (!found)
        return false;
    Tally own = {0};
    json_t *errors = json_array();
    ss_tally(&own, labels, found, note_error, errors);
    ss_tally(&eval->total, labels, found, NULL, NULL);
    if (!eval->json) {
        if (!json_array_size(eval->videos))
            app_print_figures_header();
        app_print_figures(name, &own);
        if (eval->errors)
            print_errors(errors);
    }
    g_autofree char *text = g_utf8_make_valid(name, -1);
    json_t *video = json_pack("{ss so}", "name", text, "errors", errors);
    json_object_update_new(video, figures_json(&own));
    json_array_append_new(eval->videos, video);
    return true;
}

static int by_name(gconstpointer a, gconstpointer b, gpointer unused) {
    (void)unused;
    return strcmp(a, b);
}

/* The video's name without its extension, which a.txt, a.mp4.json and a.mp4.scenes.txt share; NULL for other files. */
static char *video_name(const char *file) {
    static const char pattern[] =
        "(?i)(\\.(mp4|m4v|mov|mkv|webm|avi|wmv|mxf|mpg|mpeg|ts|mts|m2ts|flv|mjpeg|dv|vob|ogv))?"
        "(\\.scenes\\.txt|\\.txt|\\.json)$";
    g_auto(GStrv) parts = g_regex_split_simple(pattern, file, G_REGEX_RAW, 0);
    const bool has_known_ending = parts[0] && parts[1];
    if (!has_known_ending || file[0] == '.' || g_str_has_suffix(file, ".predictions.txt"))
        return NULL;
    return g_strdup(parts[0]);
}

/* Maps each video's name to its file. Where a video has several files, the one that ends in `preferred` is used. */
static GTree *list_folder(const char *folder, const char *preferred, shotseg_error *error) {
    g_autoptr(GError) failure = NULL;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, &failure);
    if (!entries) {
        ss_set_error(error, SHOTSEG_ERROR_INPUT, "%s", failure->message);
        return NULL;
    }
    GTree *paths = g_tree_new_full(by_name, NULL, g_free, g_free);
    for (const char *file = g_dir_read_name(entries); file; file = g_dir_read_name(entries)) {
        g_autofree char *name = video_name(file);
        if (name && (!g_tree_lookup(paths, name) || g_str_has_suffix(file, preferred)))
            g_tree_replace(paths, g_strdup(name), g_build_filename(folder, file, NULL));
    }
    return paths;
}

static bool score_folders(Eval *eval, shotseg_error *error) {
    g_autoptr(GTree) labels = list_folder(eval->labels, ".txt", error);
    if (!labels)
        return false;
    g_autoptr(GTree) results = list_folder(eval->results, ".json", error);
    if (!results)
        return false;
    for (GTreeNode *node = g_tree_node_first(labels); node; node = g_tree_node_next(node)) {
        const char *name = g_tree_node_key(node), *result = g_tree_lookup(results, name);
        if (!result)
            app_say("warning: %s holds no result for %s", eval->results, name);
        if (!score_video(eval, name, g_tree_node_value(node), result, error))
            return false;
    }
    if (!g_tree_nnodes(labels))
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s: holds no labels", eval->labels);
    return true;
}

int eval_command(int argc, char **argv) {
    Eval eval = {0};
    char **words = app_parse(&COMMAND, argc, argv, NULL, &eval);
    if (g_strv_length(words) != 2)
        app_usage("name the labels and the results");
    eval.labels = words[0];
    eval.results = words[1];
    eval.videos = json_array();
    shotseg_error error;
    const bool folders = g_file_test(eval.labels, G_FILE_TEST_IS_DIR);
    g_autofree char *name = g_path_get_basename(eval.labels);
    bool done;
    if (folders)
        done = score_folders(&eval, &error);
    else
        done = score_video(&eval, name, eval.labels, eval.results, &error);
    if (done && eval.json) {
        json_t *report = figures_json(&eval.total);
        json_object_set(report, "videos", eval.videos);
        done = ss_print_json(stdout, report, JSON_INDENT(1), &error);
    } else if (done && folders) {
        app_print_figures("all", &eval.total);
    }
    json_decref(eval.videos);
    return done ? STATUS_DONE : app_failure(&error);
}
