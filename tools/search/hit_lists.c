#include "tools/search/hit_lists.h"

#include "base/error.h"
#include "base/text.h"
#include "result/json.h"

#include <inttypes.h>
#include <math.h>

enum { EXCERPT_LENGTH = 100 };

void ss_write_hit_table(FILE *stream, const WordSearch *search, size_t top) {
    for (guint i = 0; i < search->hits->len && i < top; i++) {
        const Hit *hit = &g_array_index(search->hits, Hit, i);
        if (i == 0 || hit->result != hit[-1].result) {
            g_autofree char *name = ss_printable(*hit->video ? hit->video : hit->result);
            fprintf(stream, "%s%s\n", i ? "\n" : "", name);
        }
        g_autofree char *excerpt = ss_hit_excerpt(hit, search->query, EXCERPT_LENGTH);
        fprintf(stream, "  shot %-4zu  %-12s %6.1f s%s%s\n", hit->shot + 1, ss_hit_start(hit).text,
                hit->end_time - hit->start_time, *excerpt ? "  " : "", excerpt);
    }
}

static json_t *hit_json(const Hit *hit) {
    json_t *object = ss_set_path(ss_set_path(json_object(), "video", hit->video), "result", hit->result);
    json_object_set_new(object, "shot", json_integer((json_int_t)hit->shot + 1));
    json_object_set_new(object, "start_frame", json_integer(hit->start_frame));
    json_object_set_new(object, "end_frame", json_integer(hit->end_frame));
    json_object_set_new(object, "start_time", json_real(round(hit->start_time * 1e6) / 1e6));
    json_object_set_new(object, "end_time", json_real(round(hit->end_time * 1e6) / 1e6));
    if (*hit->start_timecode.text) {
        json_object_set_new(object, "start_timecode", json_string(hit->start_timecode.text));
        json_object_set_new(object, "end_timecode", json_string(hit->end_timecode.text));
    }
    for (int i = 0; i < WORDS_FIELDS; i++)
        if (*hit->words[i])
            json_object_set_new(object, ss_words_field_name(i), ss_text_json(hit->words[i]));
    return object;
}

/* One shot at a time, as there may be a million. */
bool ss_write_hit_json(FILE *stream, const WordSearch *search, shotseg_error *error) {
    fprintf(stream, "{\"format\": \"shotseg-search/1\", \"total\": %zu, \"shots\": [\n", search->total);
    for (guint i = 0; i < search->hits->len; i++) {
        fputc(i ? ',' : ' ', stream);
        if (!ss_print_json(stream, hit_json(&g_array_index(search->hits, Hit, i)), 0, error))
            return false;
    }
    fputs("]}\n", stream);
    return true;
}

void ss_write_hit_csv(FILE *stream, const WordSearch *search) {
    fputs("video,shot,start_frame,end_frame,start_time,end_time,start_timecode,end_timecode", stream);
    for (int i = 0; i < WORDS_FIELDS; i++)
        fprintf(stream, ",%s", ss_words_field_name(i));
    fputc('\n', stream);
    for (guint i = 0; i < search->hits->len; i++) {
        const Hit *hit = &g_array_index(search->hits, Hit, i);
        ss_write_csv_cell(stream, hit->video);
        fprintf(stream, ",%zu,%" PRId64 ",%" PRId64 ",%.6f,%.6f,", hit->shot + 1, hit->start_frame, hit->end_frame,
                hit->start_time, hit->end_time);
        ss_write_csv_cell(stream, hit->start_timecode.text);
        fputc(',', stream);
        ss_write_csv_cell(stream, hit->end_timecode.text);
        for (int field = 0; field < WORDS_FIELDS; field++) {
            fputc(',', stream);
            ss_write_csv_cell(stream, hit->words[field]);
        }
        fputc('\n', stream);
    }
}
