#include "base/output/file_list.h"

#include "base/error.h"
#include "base/output/guard.h"

#include <errno.h>
#include <jansson.h>
#include <unistd.h>

static const char FORMAT[] = "shotseg-files/1";

static int by_name(const void *a, const void *b, void *unused) {
    (void)unused;
    return strcmp(a, b);
}

static void free_file(void *item) {
    ListedFile *file = item;
    g_free(file->name);
    g_free(file->kind);
    g_free(file->source);
    g_free(file->fingerprint);
    g_free(file);
}

static bool stays_inside(const char *name) {
    g_autofree char *steps = g_strconcat("/", name, "/", NULL);
    return !strstr(steps, "/../") && !strstr(steps, "//");
}

void ss_file_list_put(FileList *list, const ListedFile *file) {
    if (!file->name || !stays_inside(file->name))
        return;
    ListedFile *copy = g_memdup2(file, sizeof *file);
    copy->name = g_strdup(file->name);
    copy->kind = g_strdup(file->kind);
    copy->source = g_strdup(file->source ? file->source : "");
    copy->fingerprint = g_strdup(file->fingerprint ? file->fingerprint : "");
    g_tree_replace(list, copy->name, copy);
}

/* Paths are percent-escaped, as they need not be UTF-8. */
static void read_file(FileList *list, json_t *object) {
    const char *name, *kind, *digest, *older = "", *source = "", *fingerprint = "";
    if (json_unpack(object, "{ss ss ss s?s s?s s?s}", "name", &name, "kind", &kind, "digest", &digest, "older", &older,
                    "source", &source, "fingerprint", &fingerprint) != 0)
        return;
    g_autofree char *own_name = g_uri_unescape_string(name, NULL), *own_source = g_uri_unescape_string(source, NULL);
    ListedFile file = {own_name, (char *)kind, own_source, (char *)fingerprint};
    g_strlcpy(file.digest.hex, digest, sizeof file.digest.hex);
    g_strlcpy(file.older.hex, older, sizeof file.older.hex);
    ss_file_list_put(list, &file);
}

FileList *ss_file_list_read(const char *path) {
    FileList *list = g_tree_new_full(by_name, NULL, NULL, free_file);
    json_auto_t *root = json_load_file(path, 0, NULL);
    if (g_strcmp0(json_string_value(json_object_get(root, "format")), FORMAT) != 0)
        return list;
    const json_t *files = json_object_get(root, "files");
    for (size_t i = 0; i < json_array_size(files); i++)
        read_file(list, json_array_get(files, i));
    return list;
}

static const char *unless_empty(const char *text) {
    return *text ? text : NULL;
}

static json_t *file_json(const ListedFile *file) {
    g_autofree char *name = g_uri_escape_string(file->name, "/ ", TRUE);
    g_autofree char *source = g_uri_escape_string(file->source, "/ ", TRUE);
    return json_pack("{ss ss ss ss* ss* ss*}", "name", name, "kind", file->kind, "digest", file->digest.hex, "older",
                     unless_empty(file->older.hex), "source", unless_empty(source), "fingerprint",
                     unless_empty(file->fingerprint));
}

bool ss_file_list_write(FileList *list, const char *path, shotseg_error *error) {
    if (g_tree_nnodes(list) == 0) {
        if (unlink(path) != 0 && errno != ENOENT)
            return ss_cannot_write(path, error);
        return true;
    }
    json_auto_t *root = json_pack("{ss s[]}", "format", FORMAT, "files");
    FOR_EACH_LISTED(node, list)
        if (json_array_append_new(json_object_get(root, "files"), file_json(g_tree_node_value(node))) != 0)
            return ss_out_of_memory(error);
    OutputFile file;
    if (!ss_file_open(&file, path, error))
        return false;
    json_dumpf(root, file.stream, JSON_COMPACT);
    fputc('\n', file.stream);
    return ss_file_commit(&file, error);
}
