#include "base/text.h"
#include "export/clips/proxy.h"
#include "export/storyboard/board.h"
#include "result/corrections.h"
#include "result/json.h"

/* A storyboard without a list of its files is known by its page, which links to all its pictures. */
static void adopt_storyboard(OutputFolder *folder, void *unused) {
    (void)unused;
    g_autofree char *path = g_build_filename(folder->path, STORYBOARD_PAGE, NULL), *page = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &page, NULL, NULL))
        return;
    if (!g_strstr_len(page, 256, PAGE_MARK))
        return;
    ss_folder_adopt(folder, STORYBOARD_PAGE, NULL, NULL);
    ss_folder_adopt(folder, STORYBOARD_RESULT, NULL, NULL);
    g_autoptr(GRegex) link = g_regex_new("\"((stills|sheets)/[^\"/]+|" PROXY_NAME ")\"", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(link, page, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *url = g_match_info_fetch(match, 1), *name = g_uri_unescape_string(url, NULL);
        if (name)
            ss_folder_adopt(folder, name, NULL, NULL);
    }
}

OutputSet ss_storyboard_set(const shotseg_result *result, OutputGuard guard) {
    OutputSet set = {"storyboard", .adopt = adopt_storyboard, .guard = guard};
    set.guard.loses_corrections = ss_json_loses_corrections;
    set.guard.replacement = result;
    if (result) {
        set.source = result->origin.path;
        set.loaded = result->origin.digest;
    }
    return set;
}

/* These end with NULL. */
static const char *const *fixed_names(const StoryboardSettings *settings) {
    static const char *const NAMES[] = {PROXY_NAME, STORYBOARD_RESULT, STORYBOARD_PAGE, NULL};
    return settings->proxy ? NAMES : NAMES + 1;
}

bool ss_storyboard_check(const StoryboardSettings *settings, const char *folder, shotseg_error *error) {
    const OutputSet set = ss_storyboard_set(NULL, settings->guard);
    return ss_folder_check(folder, &set, fixed_names(settings), error);
}

static bool write_proxy(Board *board, shotseg_error *error) {
    Progress watch = board->settings->watch;
    watch.unit = "frames";
    return ss_write_proxy(board->result, &board->folder, board->settings->hardware.threads, watch, error);
}

/* A caller's bytes have only a name, which may be a whole path or an address. */
static char *path_from(const char *folder, const shotseg_video *video, const char *path) {
    return video->source ? g_path_get_basename(path) : ss_relative_path(folder, path);
}

/* The folder may be sent on, so its result holds no absolute path. It finds its video from the folder. */
static json_t *portable_json(const shotseg_result *result, const char *folder) {
    const shotseg_video *video = &result->video;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, path_from(folder, video, video->path));
    for (size_t i = 0; video->parts && video->parts[i]; i++)
        g_ptr_array_add(paths, path_from(folder, video, video->parts[i]));
    g_ptr_array_add(paths, NULL);
    shotseg_result portable = *result;
    portable.video.path = paths->pdata[0];
    portable.video.parts = video->parts ? (const char *const *)paths->pdata + 1 : NULL;
    portable.run.working_folder = NULL;
    json_t *json = ss_result_json(&portable);
    json_object_del(json_object_get(json, "settings"), "model_file");
    return json;
}

/* `result` is whole, where the board's has lost what --select and --leave-out drop. */
static bool make(Board *board, const shotseg_result *result, const char *folder, FrameLog *own_log,
                 shotseg_error *error) {
    const OutputSet set = ss_storyboard_set(result, board->settings->guard);
    if (!ss_folder_open(&board->folder, folder, &set, error))
        return false;
    for (const char *const *name = fixed_names(board->settings); *name; name++)
        if (!ss_folder_check_name(&board->folder, *name, error))
            return false;
    if (!ss_edit_clock(&board->clock, &result->video, NULL, error))
        return false;
    if (!ss_plan_board(board, own_log, error))
        return false;
    if (!ss_write_stills(board, error))
        return false;
    if (board->settings->proxy && !write_proxy(board, error))
        return false;
    if (!ss_folder_write_json(&board->folder, STORYBOARD_RESULT, portable_json(result, folder), error))
        return false;
    if (!ss_write_page(board, error))
        return false;
    return ss_folder_commit(&board->folder, error);
}

bool ss_storyboard(const shotseg_result *result, const StoryboardSettings *settings, const char *folder,
                   shotseg_error *error) {
    AUTO_VIEW view;
    if (!ss_select(&view, result, settings->selection, error))
        return false;
    g_autofree char *name = ss_stem(result->video.path), *stem = ss_portable_stem(result->video.path);
    g_autofree char *title = ss_printable(settings->title ? settings->title : name);
    Board board = {&view, settings, &result->log, .title = title, .stem = stem};
    FrameLog own_log = {0};
    const bool made = make(&board, result, folder, &own_log, error);
    ss_folder_close(&board.folder);
    free(board.stills.items);
    ss_log_free(&own_log);
    return made;
}
