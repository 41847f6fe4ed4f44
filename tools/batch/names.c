#include "tools/batch/names.h"

#include "export/lists/format.h"
#include "tools/batch/digest.h"

#include <glib.h>

/* Leaves room within NAME_MAX for two variants' marks and a suffix. */
enum { LONGEST_FILE_NAME = 216 };

bool ss_named_as_output(const char *name) {
    return ss_format_of_path(name) || g_str_has_suffix(name, STORYBOARD_SUFFIX) ||
           g_str_has_suffix(name, CLIPS_SUFFIX) || strcmp(name, REPORT_PAGE) == 0 || strcmp(name, REPORT_SHOTS) == 0 ||
           g_str_has_prefix(name, STATE_FOLDER);
}

char *ss_name_variant(const char *name, const char *difference) {
    return g_strdup_printf("%s~%.8s", name, ss_digest("%s", difference).hex);
}

static void append_file_name(GString *name, const char *part) {
    size_t length = MIN(strlen(part), LONGEST_FILE_NAME);
    while (length > 1 && (part[length] & 0xc0) == 0x80) /* not in the middle of a character */
        length--;
    g_string_append_len(name, part, (gssize)length);
    /* shots.csv and index.html belong to the report. */
    if (part[length] || strcmp(name->str, "shots") == 0 || strcmp(name->str, "index") == 0)
        g_string_append_printf(name, "~%.8s", ss_digest("%s", part).hex);
}

char *ss_name_of(const char *path) {
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    GString *name = g_string_new(NULL);
    for (char **part = parts; *part; part++) {
        if (!**part || strcmp(*part, ".") == 0 || strcmp(*part, "..") == 0)
            continue;
        if (part[1])
            g_string_append_printf(name, "%s%s/", *part, ss_named_as_output(*part) ? "~" : "");
        else
            append_file_name(name, *part);
    }
    if (!name->len || g_str_has_suffix(name->str, "/"))
        g_string_append_c(name, '~');
    return g_string_free(name, FALSE);
}
