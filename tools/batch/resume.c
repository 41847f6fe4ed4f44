#include "tools/batch/resume.h"

#include "base/error.h"
#include "base/walk.h"
#include "decode/source/bytes.h"
#include "job/context.h"
#include "job/options/saved.h"
#include "tools/batch/names.h"
#include "tools/batch/outputs.h"
#include "tools/batch/shared_clips.h"
#include "tools/batch/store.h"

#include <inttypes.h>
#include <unistd.h>

bool ss_plan_wants(const BatchPlan *plan, Wanted *wanted, shotseg_error *error) {
    shotseg_context *context = ss_context_open(&plan->settings, error);
    if (!context)
        return false;
    g_autofree char *settings = ss_settings_digest_text(context, error);
    g_snprintf(wanted->maker, sizeof wanted->maker, "%s %08x", shotseg_version(), context->model.checksum);
    shotseg_close(context);
    if (!settings)
        return false;
    wanted->digest = ss_digest("%s", settings);
    return true;
}

const char *ss_extra_suffix(const BatchPlan *plan, size_t index) {
    if (index < plan->formats.count)
        return ss_format_extension(plan->formats.items[index]);
    index -= plan->formats.count;
    if (plan->storyboard && index == 0)
        return STORYBOARD_SUFFIX;
    return plan->clips && index == plan->storyboard ? CLIPS_SUFFIX : NULL;
}

Digest ss_source_key(const Digest *settings, const SourceFile *source) {
    return ss_digest("%s %" PRId64 " %" PRId64 "%s", settings->hex, source->size, source->modified,
                     source->subtitles.hex);
}

/* An owner that is gone may be on a disk that is not mounted, so it yields only to the same video in a new place. */
static bool may_use(const Record *record, const SourceFile *source) {
    char fingerprint[33];
    if (strcmp(record->source, source->path) == 0)
        return true;
    if (access(record->source, F_OK) == 0)
        return ss_same_path(record->source, source->path);
    if (errno == ENOTDIR) /* it lies in an archive that is still there */
        return false;
    if (!*record->stamp)
        return true;
    if (!ss_fingerprint(&(shotseg_video){.path = source->path}, fingerprint))
        return false;
    return strcmp(fingerprint, record->fingerprint) == 0;
}

void ss_record_find(const BatchPlan *plan, const SourceFile *source, Record *record) {
    g_autofree char *name = g_strdup(source->name);
    for (int attempt = 0; ss_store_read(plan->folder, name, record); attempt++) {
        if (may_use(record, source))
            return;
        g_autofree char *difference =
            attempt ? g_strdup_printf("%s %d", source->path, attempt) : g_strdup(source->given);
        g_free(name);
        name = ss_name_variant(source->name, difference);
    }
    *record = (Record){OUTCOME_UNFINISHED};
    g_strlcpy(record->name, name, sizeof record->name);
}

static void read_stamp(const BatchPlan *plan, const char *name, char *stamp, size_t size) {
    g_autofree char *path = ss_store_output(plan->folder, name, RESULT_SUFFIX);
    struct stat status;
    *stamp = '\0';
    if (stat(path, &status) == 0)
        g_snprintf(stamp, size, "%jd %jd.%09ld", (intmax_t)status.st_size, (intmax_t)status.st_mtim.tv_sec,
                   status.st_mtim.tv_nsec);
}

bool ss_record_matches_result(const BatchPlan *plan, const Record *record) {
    char stamp[sizeof record->stamp];
    read_stamp(plan, record->name, stamp, sizeof stamp);
    return *stamp && strcmp(stamp, record->stamp) == 0;
}

void ss_record_stamp_result(const BatchPlan *plan, Record *record) {
    read_stamp(plan, record->name, record->stamp, sizeof record->stamp);
    g_autofree char *path = ss_store_output(plan->folder, record->name, RESULT_SUFFIX);
    g_strlcpy(record->content, ss_file_digest(path).hex, sizeof record->content);
}

/* The groups of options that shape an output. */
static unsigned shaping_groups(const char *suffix) {
    if (strcmp(suffix, CLIPS_SUFFIX) == 0)
        return FOR_SPLIT | FOR_RANGES;
    if (strcmp(suffix, STORYBOARD_SUFFIX) == 0)
        return FOR_STORYBOARD;
    const bool ranges = strcmp(suffix, ss_format_extension(ss_format_named("clips"))) == 0;
    return ranges ? FOR_LISTS | FOR_RANGES : FOR_LISTS;
}

static bool goes_to_webdataset(const BatchPlan *plan, const char *suffix) {
    return plan->webdataset && strcmp(suffix, CLIPS_SUFFIX) == 0;
}

/* An output is recorded by its suffix, with a mark for the options that shaped it. */
static char *extra_entry(const BatchPlan *plan, const char *suffix) {
    g_autofree char *changed = ss_changed_text(&plan->settings, shaping_groups(suffix));
    g_autofree char *options = g_strconcat(changed, goes_to_webdataset(plan, suffix) ? " webdataset" : "", NULL);
    return *options ? ss_name_variant(suffix, options) : g_strdup(suffix);
}

bool ss_record_has_extra(const BatchPlan *plan, const Record *record, const char *suffix) {
    g_autofree char *entry = extra_entry(plan, suffix);
    g_auto(GStrv) made = g_strsplit(record->extras, "/", -1);
    if (!g_strv_contains((const char *const *)made, entry))
        return false;
    if (goes_to_webdataset(plan, suffix) && !ss_has_shared_clips(plan, record))
        return false;
    return ss_has_output(plan->folder, record->name, suffix);
}

void ss_record_add_extra(const BatchPlan *plan, Record *record, const char *suffix) {
    g_auto(GStrv) made = g_strsplit(record->extras, "/", -1);
    g_autofree char *entry = extra_entry(plan, suffix);
    g_autoptr(GString) all = g_string_new(NULL);
    for (char **old = made; *old && **old; old++)
        if (!g_str_has_prefix(*old, suffix) || strcspn(*old, "~") != strlen(suffix))
            g_string_append_printf(all, "%s/", *old);
    g_snprintf(record->extras, sizeof record->extras, "%s%s/", all->str, entry);
}

bool ss_record_is_current(const BatchPlan *plan, const Record *record, const SourceFile *source, const Digest *key) {
    if (source->failure || strcmp(record->key, key->hex) != 0 || strcmp(record->source, source->path) != 0)
        return false;
    if (record->outcome != OUTCOME_DONE && record->outcome != OUTCOME_DAMAGED)
        return record->outcome == OUTCOME_SKIPPED;
    for (size_t i = 0; ss_extra_suffix(plan, i); i++)
        if (!ss_record_has_extra(plan, record, ss_extra_suffix(plan, i)))
            return false;
    return ss_record_matches_result(plan, record);
}
