#include "decode/source/sequence.h"

#include "base/error.h"
#include "base/list.h"
#include "decode/source/file_kind.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <libavutil/avstring.h>
#include <libavutil/bprint.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A file name cut around its frame number. */
typedef struct {
    char before[NAME_MAX + 1], after[NAME_MAX + 1];
    long number;
    int digits;
} NumberedName;

static void cut_name(NumberedName *parts, const char *name, const char *from, const char *to) {
    snprintf(parts->before, sizeof parts->before, "%.*s", (int)(from - name), name);
    snprintf(parts->after, sizeof parts->after, "%s", to);
}

/* The last digits before the extension, which may have its own, as .jp2 has. */
static bool split_number(const char *name, NumberedName *parts) {
    const char *to = strrchr(name, '.');
    if (!to)
        return false;
    while (to > name && !isdigit((unsigned char)to[-1]))
        to--;
    const char *from = to;
    while (from > name && to - from < 9 && isdigit((unsigned char)from[-1]))
        from--;
    cut_name(parts, name, from, to);
    parts->number = strtol(from, NULL, 10);
    parts->digits = (int)(to - from);
    return from < to;
}

static bool split_pattern(const char *name, NumberedName *parts) {
    const char *from = strrchr(name, '%');
    const char *letter = from ? from + 1 + strspn(from + 1, "0123456789") : "";
    if (*letter != 'd')
        return false;
    cut_name(parts, name, from, letter + 1);
    return true;
}

static bool is_image(const char *name) {
    return name[0] != '.' && ss_named_as_image(name);
}

static void append_literal(AVBPrint *pattern, const char *text) {
    for (; *text; text++)
        av_bprint_chars(pattern, *text, *text == '%' ? 2 : 1);
}

/* Finds the first and last number among a folder's images, and leaves the first image's name in `wanted`. If `named`,
 * only images named like `wanted` count. Otherwise all the images must share one name. */
static bool scan(Sequence *sequence, const char *folder, NumberedName *wanted, bool named, shotseg_error *error) {
    DIR *entries = opendir(folder);
    if (!entries)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "%s", strerror(errno));
    long last = 0;
    bool mixed = false;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        NumberedName parts;
        if (!is_image(entry->d_name) || !split_number(entry->d_name, &parts))
            continue;
        if ((named || sequence->count) &&
            (strcmp(parts.before, wanted->before) != 0 || strcmp(parts.after, wanted->after) != 0)) {
            mixed |= !named;
            continue;
        }
        if (!sequence->count || parts.number < wanted->number)
            *wanted = parts;
        sequence->count++;
        last = SS_MAX(last, parts.number);
    }
    closedir(entries);
    sequence->first = wanted->number;
    if (mixed)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "holds several sequences; name one of the images");
    if (!sequence->count)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "no numbered images found");
    sequence->last = last;
    return true;
}

/* FFmpeg would take a missing or empty image for the end. */
static bool check_images(const Sequence *sequence, const char *folder, const NumberedName *parts,
                         shotseg_error *error) {
    for (long number = sequence->first; number <= sequence->last; number++) {
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s%s%0*ld%s", folder, parts->before, parts->digits, number, parts->after);
        struct stat status;
        const bool found = stat(path, &status) == 0 && S_ISREG(status.st_mode);
        if (!found || !status.st_size)
            return ss_fail(error, SHOTSEG_ERROR_INPUT, "the images run from %ld to %ld, but %s is %s", sequence->first,
                           sequence->last, av_basename(path), found ? "empty" : "missing");
    }
    return true;
}

static char *ffmpeg_pattern(const char *folder, const NumberedName *parts) {
    AVBPrint pattern;
    av_bprint_init(&pattern, 0, AV_BPRINT_SIZE_UNLIMITED);
    append_literal(&pattern, folder);
    append_literal(&pattern, parts->before);
    av_bprintf(&pattern, "%%0%dd", parts->digits);
    append_literal(&pattern, parts->after);
    char *text = av_bprint_is_complete(&pattern) ? strdup(pattern.str) : NULL;
    av_bprint_finalize(&pattern, NULL);
    return text;
}

bool ss_sequence_find(Sequence *sequence, const char *path, shotseg_error *error) {
    *sequence = (Sequence){0};
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    const bool is_folder = exists && S_ISDIR(status.st_mode);
    char folder[PATH_MAX];
    NumberedName parts = {0};
    if (is_folder) {
        snprintf(folder, sizeof folder, "%s/", path);
    } else {
        const char *name = av_basename(path);
        const bool numbered = exists ? split_number(name, &parts) : split_pattern(name, &parts);
        if (!numbered)
            return ss_fail(error, SHOTSEG_ERROR_INPUT,
                           "not a numbered image, a folder or a pattern like scan_%%06d.dpx");
        snprintf(folder, sizeof folder, "%.*s./", (int)(name - path), path);
    }
    if (!scan(sequence, folder, &parts, !is_folder, error))
        return false;
    if (!check_images(sequence, folder, &parts, error))
        return false;
    sequence->pattern = ffmpeg_pattern(folder, &parts);
    if (!sequence->pattern)
        return ss_out_of_memory(error);
    return true;
}
