#include "tests/fuzz/targets.h"

#include "base/values.h"
#include "classifier/networks/model.h"
#include "decode/source/stated_sizes.h"
#include "export/lists/format.h"
#include "result/load.h"
#include "tools/batch/list.h"
#include "tools/batch/names.h"
#include "tools/batch/record.h"
#include "tools/batch/shard.h"
#include "tools/training/labels.h"

#include <glib.h>
#include <libavutil/common.h>
#include <libavutil/crc.h>
#include <libavutil/intreadwrite.h>

static GBytes *written(const char *format, const shotseg_result *result) {
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    g_assert(stream);
    ss_write_format(ss_format_named(format), stream, result, &(ExportSettings){0}, NULL);
    fclose(stream);
    return g_bytes_new_take(text, size);
}

static void check_tiling(const shotseg_result *result) {
    g_assert(result->shots.count == result->transitions.count + 1);
    for (size_t i = 0; i < result->shots.count; i++) {
        const shotseg_shot *shot = &result->shots.items[i];
        g_assert(shot->start.frame >= 0 && shot->start.frame < shot->end.frame && shot->start.pts < shot->end.pts);
        g_assert(!i || (shot[-1].end.frame == shot->start.frame && shot[-1].end.pts == shot->start.pts));
    }
}

/* Whatever is read can be written in every format, and its JSON can be read again. */
static void fuzz_result(const uint8_t *bytes, size_t size) {
    shotseg_result *result = ss_result_parse(bytes, size, NULL, NULL);
    if (!result)
        return;
    check_tiling(result);
    for (size_t i = 0; shotseg_format_at(i); i++)
        g_bytes_unref(written(shotseg_format_at(i), result));
    g_autoptr(GBytes) json = written("json", result);
    shotseg_error error;
    shotseg_result *again = ss_result_parse(g_bytes_get_data(json, NULL), g_bytes_get_size(json), NULL, &error);
    if (!again)
        g_error("cannot read back what was written: %s", error.message);
    g_assert(again->shots.count == result->shots.count);
    shotseg_result_free(again);
    shotseg_result_free(result);
}

static void fuzz_labels(const uint8_t *bytes, size_t size) {
    g_autoptr(GArray) labels = ss_labels_parse(size ? (const char *)bytes : "", size, NULL);
    for (guint i = 0; labels && i < labels->len; i++) {
        const Label *label = ss_label(labels, i);
        g_assert(label->last >= -1 && label->last < label->first && label->first <= SHOTSEG_MAX_FRAMES);
        g_assert(!i || label[-1].last <= label->last);
    }
}

static void fuzz_value(const uint8_t *bytes, size_t size) {
    g_autofree char *text = g_strndup(size ? (const char *)bytes : "", size);
    double number;
    if (ss_parse_seconds(text, &number))
        g_assert(number >= 0 && number <= 1e9);
    if (ss_parse_number(text, 0, 1, &number))
        g_assert(number >= 0 && number <= 1);
    int64_t integer;
    if (ss_parse_integer(text, -5, 5, &integer))
        g_assert(integer >= -5 && integer <= 5);
    shotseg_ratio rate;
    if (ss_parse_rate(text, &rate))
        g_assert(rate.num > 0 && rate.den > 0);
    Shard shard;
    if (ss_shard_parse(text, &shard))
        g_assert(shard.index >= 0 && shard.index < shard.count);
}

static bool check_name(void *user, const char *path, shotseg_error *error) {
    (void)user;
    (void)error;
    g_autofree char *name = ss_name_of(path);
    g_autofree char *output = g_strconcat("/out/", name, RESULT_SUFFIX, NULL);
    g_autofree char *resolved = g_canonicalize_filename(output, NULL);
    g_assert(strcmp(output, resolved) == 0 && !g_str_has_prefix(name, STATE_FOLDER "/"));
    g_assert(strlen(strrchr(output, '/') + 1) <= NAME_MAX);
    return true;
}

static void fuzz_list(const uint8_t *bytes, size_t size) {
    if (!size)
        return;
    FILE *stream = fmemopen((void *)bytes, size, "r");
    if (!stream)
        return;
    ss_list_read(stream, "list", check_name, NULL, NULL);
    fclose(stream);
}

static void fuzz_record(const uint8_t *bytes, size_t size) {
    Record record, again;
    if (!ss_record_parse((const char *)bytes, size, &record))
        return;
    g_autofree char *text = ss_record_text(&record);
    g_assert(ss_record_parse(text, strlen(text), &again));
    g_assert(again.outcome == record.outcome && strcmp(again.source, record.source) == 0);
}

/* The checksum is made right, or no mutation would get past it. */
static void fuzz_model(const uint8_t *bytes, size_t size) {
    g_autoptr(GByteArray) whole = g_byte_array_append(g_byte_array_new(), bytes, size);
    uint8_t *file = g_byte_array_set_size(whole, size + 4)->data;
    AV_WL32(file + size, ~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), UINT32_MAX, file, size));
    Model model;
    if (!ss_model_parse(&model, file, size + 4, NULL))
        return;
    size_t length;
    g_autofree uint8_t *again = ss_model_bytes(&model, &length);
    g_assert(length == size + 4 && memcmp(again, file, length) == 0);
    ss_model_free(&model);
}

static StatedLength stated_length_of(const uint8_t *bytes, size_t size, const char *demuxer) {
    OpenedSource source;
    shotseg_video place;
    g_assert(ss_source_open(&source, &(shotseg_source){.bytes = bytes, .length = size}, &place, NULL));
    Bytes *file = ss_bytes_open(&place, NULL);
    const StatedLength stated = ss_stated_length(file, demuxer);
    ss_bytes_close(file);
    return stated;
}

/* Whatever an MP4's media data holds, the file is whole if all of that is there, and short if the end is missing. */
static void check_as_media_data(const uint8_t *bytes, size_t size) {
    enum { HEADER = 8, MISSING = 100 };
    const size_t length = HEADER + size + MISSING;
    g_autofree uint8_t *box = g_malloc0(length);
    AV_WB32(box, length);
    AV_WL32(box + 4, MKTAG('m', 'd', 'a', 't'));
    memcpy(box + HEADER, bytes, size);
    g_assert(stated_length_of(box, length, "mov") == LENGTH_KEPT);
    g_assert(stated_length_of(box, length - MISSING, "mov") == LENGTH_SHORT);
}

/* Zeros after a file may make up its stated length, but they never change what it states. */
static void check_with_padding(const uint8_t *bytes, size_t size, const char *demuxer) {
    enum { PADDING = 64 };
    g_autofree uint8_t *padded = g_malloc0(size + PADDING);
    memcpy(padded, bytes, size);
    const StatedLength before = stated_length_of(bytes, size, demuxer);
    const StatedLength after = stated_length_of(padded, size + PADDING, demuxer);
    g_assert(after == before || (before == LENGTH_SHORT && after == LENGTH_KEPT));
}

static void fuzz_stated(const uint8_t *bytes, size_t size) {
    static const char *const demuxers[] = {"mov", "avi", "asf", "matroska", "mxf", "flv"};
    if (!size)
        bytes = (const uint8_t *)"";
    check_as_media_data(bytes, size);
    OpenedSource source;
    shotseg_video place;
    g_assert(ss_source_open(&source, &(shotseg_source){.bytes = bytes, .length = size}, &place, NULL));
    Bytes *file = ss_bytes_open(&place, NULL);
    for (size_t i = 0; i < SS_COUNT(demuxers); i++) {
        check_with_padding(bytes, size, demuxers[i]);
        const int64_t second_file = ss_appended_file(file, demuxers[i]);
        g_assert(second_file >= 0 && second_file <= file->size);
    }
    const StatedSize picture = ss_stated_image_size(file);
    g_assert(ss_stated_frames(file) >= 0 && picture.width >= 0 && picture.height >= 0);
    ss_bytes_close(file);
}

const FuzzTarget FUZZ_TARGETS[] = {
    {"stated", fuzz_stated}, {"result", fuzz_result}, {"labels", fuzz_labels}, {"value", fuzz_value},
    {"list", fuzz_list},     {"record", fuzz_record}, {"model", fuzz_model},   {0}};
