#include "job/options/saved.h"

#include "job/observers.h"
#include "job/options/timecode_range.h"
#include "result/json.h"

#include <inttypes.h>

static const char *key_of(const Option *option) {
    return option->saved_as ? option->saved_as : option->about.name;
}

static json_t *value_json(const Option *option, const Settings *settings) {
    const void *field = (const char *)settings + option->offset;
    switch (option->type) {
    case SHOTSEG_OPTION_SWITCH:
        return json_boolean(*(const bool *)field);
    case SHOTSEG_OPTION_INTEGER:
        return json_integer(option->size == sizeof(int64_t) ? *(const int64_t *)field : *(const int *)field);
    case SHOTSEG_OPTION_NUMBER:
    case SHOTSEG_OPTION_SECONDS:
        return json_real(*(const double *)field);
    default:
        break;
    }
    g_autofree char *text = ss_option_value(option, settings);
    return ss_text_json(text ? text : settings->given[ss_option_index(option)]);
}

/* The text that sets an option to a saved value; NULL for null. */
static const char *value_text(const json_t *value, GStringChunk *texts) {
    if (json_is_string(value))
        return g_string_chunk_insert(texts, json_string_value(value));
    if (json_is_boolean(value))
        return json_is_true(value) ? "true" : "false";
    if (!json_is_number(value))
        return NULL;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return g_string_chunk_insert(texts, g_ascii_dtostr(digits, sizeof digits, json_number_value(value)));
}

/* JSON's null if no description is asked for. The first three names are always there, as batch's digest holds them. */
static json_t *describe_json(const Settings *settings) {
    if (!settings->descriptions)
        return json_null();
    json_t *object = json_pack("{sb sb sb}", "motion", false, "faces", false, "groups", false);
    for (size_t i = 0; ss_description_name(i); i++)
        if (ss_describes(settings, ss_description_name(i)))
            json_object_set_new(object, ss_description_name(i), json_true());
    if (ss_describes(settings, "motion"))
        json_object_set_new(object, "motion_sensitivity", json_real(settings->describe.motion_sensitivity));
    if (settings->describe.cascade) {
        g_autofree char *name = g_filename_display_basename(settings->describe.cascade);
        json_object_set_new(object, "cascade", json_string(name));
    }
    return object;
}

/* Of the rows in `groups` that are saved only when they are not at their defaults. */
static bool add_changed(json_t *saved, const Settings *settings, unsigned groups) {
    if (settings->descriptions && json_object_set_new(saved, "describe", describe_json(settings)) != 0)
        return false;
    for (size_t i = 0; ss_option_at(i); i++) {
        const Option *option = ss_option_at(i);
        if (!(option->flags & groups) || !ss_saved_when_changed(option) || !ss_option_changed(settings, option))
            continue;
        if (json_object_set_new(saved, key_of(option), value_json(option, settings)) != 0)
            return false;
    }
    return true;
}

/* A model is known by its checksum. The path of a user's own says where to look for it again. */
static bool add_model(json_t *saved, const shotseg_context *context) {
    if (json_object_set_new(saved, "model", json_sprintf("%08x", context->model.checksum)) != 0)
        return false;
    if (ss_is_builtin_model(context->options.model))
        return true;
    g_autofree char *path = g_canonicalize_filename(context->options.model, NULL);
    return json_object_set_new(saved, "model_file", ss_text_json(path)) == 0;
}

static bool store(shotseg_result *result, const json_t *saved) {
    char *text = json_dumps(saved, JSON_COMPACT);
    const char *stored = text ? ss_arena_text(result->arena, text) : NULL;
    free(text);
    if (stored)
        result->settings = stored;
    return stored;
}

bool ss_save_settings(const shotseg_context *context, shotseg_result *result) {
    Settings settled = context->settings;
    settled.detect = context->options;
    json_auto_t *saved = json_pack("{ss}", "version", shotseg_version());
    for (size_t i = 0; ss_option_at(i); i++) {
        const Option *option = ss_option_at(i);
        if (option == ss_option_named("model") && !add_model(saved, context))
            return false;
        if (option->flags & SAVED_ALWAYS &&
            json_object_set_new(saved, key_of(option), value_json(option, &settled)) != 0)
            return false;
    }
    if (!add_changed(saved, &settled, ~0U))
        return false;
    return store(result, saved);
}

bool ss_save_describe_settings(const Settings *settings, shotseg_result *result) {
    json_auto_t *saved = json_loads(result->settings, 0, NULL);
    if (!add_changed(saved, settings, FOR_DESCRIBING))
        return false;
    return store(result, saved);
}

void ss_restore_settings(Settings *settings, const shotseg_result *result, GStringChunk *texts) {
    json_auto_t *saved = json_loads(result->settings, 0, NULL);
    for (size_t i = 0; ss_option_at(i); i++) {
        const Option *option = ss_option_at(i);
        const bool has_row = option->flags & SAVED_ALWAYS || ss_saved_when_changed(option);
        /* A value that the row refuses, such as an end of 0, stands for the default. */
        if (has_row && !(option->flags & FOR_DESCRIBING))
            ss_settings_set(settings, option, value_text(json_object_get(saved, key_of(option)), texts), NULL);
    }
}

char *ss_saved_setting(const shotseg_result *result, const char *key) {
    json_auto_t *saved = json_loads(result->settings, 0, NULL);
    return g_strdup(json_string_value(json_object_get(saved, key)));
}

bool ss_described_as_asked(const Settings *settings, const shotseg_result *result) {
    json_auto_t *saved = json_loads(result->settings, 0, NULL), *asked = json_copy(saved);
    if (!add_changed(asked, settings, FOR_DESCRIBING))
        return false;
    return json_equal(asked, saved);
}

/* A user's model counts by its content, and a built-in one by its name, so that an upgrade redoes no archive. */
static char *model_digest(const char *model, shotseg_error *error) {
    if (ss_is_builtin_model(model))
        return g_strdup(g_strcmp0(model, "open") == 0 ? "open" : "");
    g_autoptr(GError) failure = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(model, FALSE, &failure);
    if (!file) {
        ss_set_error(error, SHOTSEG_ERROR_MODEL, "%s", failure->message);
        return NULL;
    }
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    return g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
}

/* The text is part of shotseg-record/1: change its fixed head, and whole archives are redone. The head holds the rows
 * that are SAVED_ALWAYS or SAVED_ELSEWHERE. Every other row follows it, unless that is at its default. */
char *ss_settings_digest_text(const shotseg_context *context, shotseg_error *error) {
    const shotseg_options *options = &context->options;
    g_autofree char *model = model_digest(options->model, error);
    if (!model)
        return NULL;
    json_auto_t *describe = describe_json(&context->settings);
    g_autofree char *described = json_dumps(describe, JSON_ENCODE_ANY | JSON_SORT_KEYS);
    const shotseg_rectangle crop = options->crop;
    GString *text = g_string_new("1.0.0");
    g_string_append_printf(text, " %d %s %a", options->profile, model, options->sensitivity);
    g_string_append_printf(text, " %" PRId64 " %a", options->min_shot_frames, options->min_shot_seconds);
    g_string_append_printf(text, " %d:%d:%d:%d", crop.width, crop.height, crop.x, crop.y);
    g_string_append_printf(text, " %" PRId64 "-%" PRId64, options->start_frame, options->end_frame);
    g_string_append_printf(text, " %a-%a %d", options->start_time, options->end_time, options->fast);
    g_string_append_printf(text, " %d %d", options->stream, options->sequence);
    g_string_append_printf(text, " %d/%d", options->frame_rate.num, options->frame_rate.den);
    g_string_append_printf(text, " %d %s", context->settings.edges, described);
    const char *start = ss_range_timecode(&context->settings, "start"),
               *end = ss_range_timecode(&context->settings, "end");
    if (start || end)
        g_string_append_printf(text, " timecodes=%s-%s", start ? start : "", end ? end : "");
    for (size_t i = 0; ss_option_at(i); i++) {
        const Option *option = ss_option_at(i);
        if (ss_saved_when_changed(option) && ss_option_changed(&context->settings, option))
            g_string_append_printf(text, " %s=%s", option->about.name, context->settings.given[i]);
    }
    return g_string_free(text, FALSE);
}
