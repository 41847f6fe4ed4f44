#include "tools/batch/record.h"

#include "base/list.h"

#include <glib.h>
#include <jansson.h>

static const char FORMAT[] = "shotseg-record/1";
static const char *const OUTCOMES[OUTCOME_COUNT] = {"unfinished", "done", "damaged", "skipped", "failed"};

#define FIELD(name) \
    { #name, offsetof(Record, name), sizeof(((Record *)0)->name) }

/* Stored percent-encoded, as paths need not be UTF-8. */
static const struct {
    const char *name;
    size_t offset, size;
} TEXTS[] = {FIELD(source), FIELD(name),   FIELD(fingerprint), FIELD(key),    FIELD(stamp),
             FIELD(extras), FIELD(reason), FIELD(maker),       FIELD(content)};

static bool read_texts(const json_t *object, Record *record) {
    for (size_t i = 0; i < SS_COUNT(TEXTS); i++) {
        const json_t *stored = json_object_get(object, TEXTS[i].name);
        const bool optional =
            TEXTS[i].offset == offsetof(Record, maker) || TEXTS[i].offset == offsetof(Record, content);
        g_autofree char *text = g_uri_unescape_string(!stored && optional ? "" : json_string_value(stored), NULL);
        if (!text || g_strlcpy((char *)record + TEXTS[i].offset, text, TEXTS[i].size) >= TEXTS[i].size)
            return false;
    }
    return true;
}

bool ss_record_parse(const char *text, size_t length, Record *record) {
    json_auto_t *object = json_loadb(text, length, 0, NULL);
    const char *format, *outcome;
    if (json_unpack(object, "{ss ss sF}", "format", &format, "outcome", &outcome, "seconds", &record->seconds) != 0 ||
        strcmp(format, FORMAT) != 0)
        return false;
    for (record->outcome = 0; record->outcome < OUTCOME_COUNT; record->outcome++)
        if (strcmp(outcome, OUTCOMES[record->outcome]) == 0)
            return read_texts(object, record);
    return false;
}

bool ss_record_read(const char *path, Record *record) {
    g_autofree char *text = NULL;
    size_t length;
    if (!g_file_get_contents(path, &text, &length, NULL))
        return false;
    return ss_record_parse(text, length, record);
}

char *ss_record_text(const Record *record) {
    json_auto_t *object =
        json_pack("{ss ss sf}", "format", FORMAT, "outcome", OUTCOMES[record->outcome], "seconds", record->seconds);
    for (size_t i = 0; i < SS_COUNT(TEXTS); i++) {
        g_autofree char *text = g_uri_escape_string((const char *)record + TEXTS[i].offset, "/ :,;'()", FALSE);
        json_object_set_new(object, TEXTS[i].name, json_string(text));
    }
    return json_dumps(object, JSON_COMPACT);
}
