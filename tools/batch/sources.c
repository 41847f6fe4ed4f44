#include "tools/batch/sources.h"

#include "base/error.h"
#include "base/walk.h"
#include "decode/source/archive.h"
#include "decode/source/file_kind.h"
#include "job/observers.h"
#include "tools/batch/digest.h"
#include "tools/batch/list.h"
#include "tools/batch/names.h"
#include "tools/batch/shared_clips.h"
#include "vision/words/subtitle_names.h"

#include <errno.h>
#include <glib.h>
#include <libavformat/avformat.h>

typedef struct {
    const BatchPlan *plan;
    SourceVisitor visit;
    void *user;
    shotseg_error *error;
    struct stat output;
    GHashTable *seen; /* digests of the sources, unless there is one path, which cannot repeat any */

    const char *given;  /* the path being walked */
    const char *mirror; /* what the names under it begin with */
    bool among_outputs; /* it is the output folder */
} SourceSearch;

static int64_t modified(const struct stat *status) {
    return (int64_t)((uint64_t)status->st_mtim.tv_sec * 1000000000 + (uint64_t)status->st_mtim.tv_nsec);
}

static bool add_up_images(const char *folder, SourceFile *source) {
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    int images = 0;
    source->size = source->modified = 0;
    while (entries) {
        const char *name = g_dir_read_name(entries);
        if (!name)
            break;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;
        if (name[0] == '.' || !ss_named_as_image(name) || stat(path, &status) != 0)
            continue;
        images++;
        source->size += status.st_size;
        source->modified = (int64_t)((uint64_t)source->modified + (uint64_t)modified(&status));
    }
    return images > 1;
}

static bool is_source(const SourceSearch *search, const Entry *entry, SourceFile *source) {
    const bool folder = S_ISDIR(entry->status.st_mode), sequences = search->plan->settings.detect.sequence;
    if (entry->failure)
        return true;
    if (sequences && folder)
        return add_up_images(entry->path, source);
    if (!S_ISREG(entry->status.st_mode))
        source->reason_to_skip = "not a regular file";
    return !folder && (!sequences || !*entry->relative);
}

static bool is_output(const SourceSearch *search, const Entry *entry) {
    g_autofree char *name = g_path_get_basename(entry->relative);
    if (ss_is_own_shard(search->plan, entry->path))
        return true;
    return ss_same_file(&entry->status, &search->output) || strcmp(name, STATE_FOLDER) == 0 ||
           (search->among_outputs && ss_named_as_output(name));
}

/* A transcript that arrives later, or is corrected, makes a video's result out of date. */
static void note_subtitles(const SourceSearch *search, SourceFile *source) {
    if (!ss_describes(&search->plan->settings, "text") || av_match_ext(source->path, SUBTITLE_EXTENSIONS))
        return;
    g_autofree char *stamp = ss_subtitle_files_stamp(source->path);
    if (*stamp)
        source->subtitles = ss_digest("%s", stamp);
}

/* `member` is its name in the archive that the entry is, or "". */
static bool offer(SourceSearch *search, const Entry *entry, const char *member, SourceFile *source) {
    g_autofree char *own_name = g_path_get_basename(entry->path);
    g_autofree char *mirrored = g_build_filename(search->mirror, entry->relative, NULL);
    g_autofree char *wanted = g_build_filename(*mirrored ? mirrored : own_name, member, NULL),
                    *name = ss_name_of(wanted);
    g_autofree char *path = g_build_filename(entry->path, member, NULL);
    g_autofree char *given = g_build_filename(search->given, entry->relative, member, NULL);
    if (g_strlcpy(source->path, path, PATH_MAX) >= PATH_MAX)
        source->failure = ENAMETOOLONG;
    g_strlcpy(source->given, given, PATH_MAX);
    g_strlcpy(source->name, name, PATH_MAX);
    if (!ss_shard_holds(search->plan->shard, name))
        return true;
    if (search->seen) {
        const bool is_new = g_hash_table_add(search->seen, g_strdup(ss_digest("%s\n%s", path, name).hex));
        if (!is_new)
            return true;
    }
    if (!*member)
        note_subtitles(search, source);
    return search->visit(search->user, source, search->error);
}

typedef struct {
    SourceSearch *search;
    const Entry *archive;
    bool stopped;
} Listing;

static bool visit_member(void *user, const ListedMember *member) {
    Listing *listing = user;
    SourceFile source = {member->size, modified(&listing->archive->status), .reason_to_skip = member->reason_to_skip};
    listing->stopped = !offer(listing->search, listing->archive, member->name, &source);
    return !listing->stopped;
}

/* An archive that is not whole is offered as a source too, after its members, and fails with the cause. */
static bool offer_members(SourceSearch *search, const Entry *archive, SourceFile *source) {
    Listing listing = {search, archive};
    if (ss_archive_list(archive->path, visit_member, &listing, NULL))
        return true;
    if (listing.stopped)
        return false;
    return offer(search, archive, "", source);
}

static WalkStep visit_entry(void *user, const Entry *entry) {
    SourceSearch *search = user;
    if (!*entry->relative)
        search->among_outputs = ss_same_file(&entry->status, &search->output);
    else if (is_output(search, entry))
        return WALK_PAST_FOLDER;
    SourceFile source = {entry->status.st_size, modified(&entry->status), entry->failure};
    struct stat archive;
    if (entry->failure == ENOTDIR && ss_archive_of(entry->path, &archive)) /* a member that the user named */
        source = (SourceFile){archive.st_size, modified(&archive)};
    if (!is_source(search, entry, &source))
        return WALK_ON;
    const bool is_archive = !entry->failure && S_ISREG(entry->status.st_mode) && ss_named_as_archive(entry->path);
    const bool going = is_archive ? offer_members(search, entry, &source) : offer(search, entry, "", &source);
    return going ? WALK_ON : WALK_STOP;
}

/* A link to a file keeps its own name, which is the one that the user knows. */
static char *absolute(const char *path) {
    char resolved[PATH_MAX];
    if (g_file_test(path, G_FILE_TEST_IS_DIR) && realpath(path, resolved))
        return g_strdup(resolved);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    return realpath(folder, resolved) ? g_build_filename(resolved, name, NULL) : g_canonicalize_filename(path, NULL);
}

static bool visit_path(SourceSearch *search, const char *path, const char *mirror) {
    g_autofree char *root = absolute(path);
    search->given = path;
    search->mirror = mirror;
    return ss_walk(root, visit_entry, search);
}

static bool visit_listed(void *user, const char *path, shotseg_error *error) {
    (void)error;
    return visit_path(user, path, path);
}

static bool visit_list(SourceSearch *search, const char *list) {
    if (strcmp(list, "-") == 0)
        return ss_list_read(stdin, "standard input", visit_listed, search, search->error);
    FILE *stream = fopen(list, "re");
    if (!stream)
        return ss_fail(search->error, SHOTSEG_ERROR_INPUT, "%s: %s", list, strerror(errno));
    const bool read = ss_list_read(stream, list, visit_listed, search, search->error);
    fclose(stream);
    return read;
}

bool ss_sources_visit(const BatchPlan *plan, SourceVisitor visit, void *user, shotseg_error *error) {
    g_autoptr(GHashTable) seen =
        plan->list || plan->paths.count > 1 ? g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) : NULL;
    SourceSearch search = {plan, visit, user, error, .seen = seen};
    if (stat(plan->folder, &search.output) != 0)
        return ss_fail(error, SHOTSEG_ERROR_OUTPUT, "%s: %s", plan->folder, strerror(errno));
    for (size_t i = 0; i < plan->paths.count; i++)
        if (!visit_path(&search, plan->paths.items[i], ""))
            return false;
    return plan->list ? visit_list(&search, plan->list) : true;
}
