/* Reads a scene list. Its frame columns say where the shots are; its seconds give the rate and check the frames. */
#include "base/error.h"
#include "base/text.h"
#include "result/saved/csv_columns.h"
#include "result/saved/readers.h"
#include "result/shots.h"

#include <inttypes.h>
#include <libavutil/rational.h>
#include <math.h>

enum { START, END, START_SECONDS, END_SECONDS, NUMBER, START_TIME, END_TIME, TITLE, NOTE, SOURCE, PATH };
static const SheetColumn COLUMNS[] = {{"Start Frame"},
                                      {"End Frame"},
                                      {"Start Time (seconds)"},
                                      {"End Time (seconds)"},
                                      {"Scene Number"},
                                      {"start_time"},
                                      {"end_time"},
                                      {"Title", .verbatim = true},
                                      {"Note", .verbatim = true},
                                      {"source", .verbatim = true},
                                      {"path", .verbatim = true}};
static const shotseg_ratio ASSUMED_RATE = {25, 1}, MILLISECOND = {1, 1000};

typedef struct {
    int64_t frames[2]; /* START and END, from 0 and half-open */
    double times[2];   /* NAN where the cell holds none */
    const SheetRow *row;
} CsvShot;

typedef struct {
    SS_LIST(CsvShot) scenes;
    bool as_in_json;     /* frames count from 0 and ends are excluded; PySceneDetect's count from 1 and include them */
    bool three_decimals; /* see shows_three_decimals() */
    int decimals;        /* the most that any time shows */
} SceneList;

static bool has_digit(const char *cell) {
    return cell && strpbrk(cell, "0123456789");
}

/* A row of units, a total or a remark. */
static bool is_aside(const SheetRow *row) {
    const char *number = row->cells[NUMBER];
    if (number && g_regex_match_simple("^(grand )?(total|sum|average|mean)", number, G_REGEX_CASELESS, 0))
        return true;
    double value;
    return !has_digit(row->cells[START]) && !has_digit(row->cells[END]) &&
           !(number && ss_sheet_whole(number, false, &value));
}

/* 126.000 is frame 126 if every frame is written so, and otherwise 126,000. */
static bool shows_three_decimals(const GArray *rows) {
    for (size_t i = 0; i < rows->len; i++)
        for (int side = START; side <= END; side++) {
            const char *cell = g_array_index(rows, SheetRow, i).cells[side];
            if (has_digit(cell) && !g_str_has_suffix(cell, ".000") && !g_str_has_suffix(cell, ",000"))
                return false;
        }
    return true;
}

/* Our manifest and report name their columns as the JSON does. A data-frame library may spell PySceneDetect's alike,
 * but then its other columns tell. */
static bool has_json_names(const Sheet *sheet) {
    const bool pyscenedetects = sheet->headings[NUMBER] || sheet->headings[START_SECONDS];
    return !pyscenedetects && !strchr(sheet->headings[START], ' ');
}

static bool read_scene(SceneList *list, const SheetRow *row, shotseg_error *error) {
    CsvShot scene = {.times = {NAN, NAN}, .row = row};
    for (int side = START; side <= END; side++) {
        const char *frame = row->cells[side] ? row->cells[side] : "";
        const int least = list->as_in_json && side == START ? 0 : 1;
        double value;
        if (!ss_sheet_whole(frame, list->three_decimals, &value) || value < least || value > SHOTSEG_MAX_FRAMES)
            return ss_fail(error, SHOTSEG_ERROR_INPUT, "row %zu: %s is '%s', not a whole number from %d to %d",
                           row->number, COLUMNS[side].name, frame, least, SHOTSEG_MAX_FRAMES);
        scene.frames[side] = (int64_t)value - (side == START ? least : 0);

        const char *time = row->cells[(list->as_in_json ? START_TIME : START_SECONDS) + side];
        int decimals;
        if (time && ss_sheet_decimal(time, &value, &decimals) && value <= LONGEST_SECONDS) {
            scene.times[side] = value;
            list->decimals = SS_CLAMP(decimals, list->decimals, 3);
        }
    }
    if (scene.frames[END] <= scene.frames[START])
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "row %zu: End Frame is %s Start Frame", row->number,
                       list->as_in_json ? "not after" : "before");
    if (!SS_APPEND(list->scenes, scene))
        return ss_out_of_memory(error);
    return true;
}

static int by_start(const void *a, const void *b) {
    const CsvShot *first = a, *second = b;
    return (first->frames[START] > second->frames[START]) - (first->frames[START] < second->frames[START]);
}

static bool check_one_video(const SceneList *list, shotseg_error *error) {
    const SheetRow *first = list->scenes.items[0].row;
    for (size_t i = 1; list->as_in_json && i < list->scenes.count; i++) {
        const SheetRow *row = list->scenes.items[i].row;
        const int column = first->cells[SOURCE] ? SOURCE : PATH;
        if (g_strcmp0(row->cells[column], first->cells[column]) != 0)
            return ss_fail(error, SHOTSEG_ERROR_INPUT, "rows %zu and %zu are of different videos; keep the rows of one",
                           first->number, row->number);
    }
    return true;
}

static bool check_neighbours(const SceneList *list, shotseg_error *error) {
    size_t gaps_of_one = 0;
    for (size_t i = 1; i < list->scenes.count; i++) {
        const CsvShot *before = &list->scenes.items[i - 1], *scene = before + 1;
        if (scene->frames[START] < before->frames[END])
            return ss_fail(
                error, SHOTSEG_ERROR_INPUT,
                "rows %zu and %zu overlap: one ends with frame %" PRId64 " and the other starts with %" PRId64,
                before->row->number, scene->row->number, before->frames[END], scene->frames[START] + !list->as_in_json);
        gaps_of_one += scene->frames[START] == before->frames[END] + 1;
    }
    if (list->as_in_json && gaps_of_one && 2 * gaps_of_one >= list->scenes.count)
        return ss_fail(error, SHOTSEG_ERROR_INPUT,
                       "rows start one frame after the last one's end_frame, so the ends seem to be included. "
                       "start_frame and end_frame count from 0 and exclude the end; name the columns 'Start Frame' and "
                       "'End Frame' if they count from 1 and include it");
    return true;
}

static bool read_scenes(SceneList *list, const Sheet *sheet, shotseg_error *error) {
    list->as_in_json = has_json_names(sheet);
    list->three_decimals = shows_three_decimals(sheet->rows);
    for (size_t i = 0; i < sheet->rows->len; i++) {
        const SheetRow *row = &g_array_index(sheet->rows, SheetRow, i);
        if (!is_aside(row) && !read_scene(list, row, error))
            return false;
    }
    if (!list->scenes.count)
        return ss_fail(error, SHOTSEG_ERROR_INPUT, "lists no shots under its headings");
    if (!check_one_video(list, error))
        return false;
    qsort(list->scenes.items, list->scenes.count, sizeof(CsvShot), by_start);
    return check_neighbours(list, error);
}

static double time_tolerance(const SceneList *list) {
    return 0.5 * pow(10, -list->decimals) + 0.001; /* containers too may round to the millisecond */
}

static bool is_usual(shotseg_ratio rate) {
    return rate.den == 1 || rate.den == 1001;
}

/* Counts the times that are not frame ÷ rate, and gives the row of the first. */
static size_t count_misfits(const SceneList *list, shotseg_ratio rate, size_t *row) {
    size_t misfits = 0;
    for (size_t i = 0; i < 2 * list->scenes.count; i++) {
        const CsvShot *scene = &list->scenes.items[i / 2];
        const double expected = (double)scene->frames[i % 2] / ss_ratio_value(rate);
        if (fabs(scene->times[i % 2] - expected) > 2 * time_tolerance(list) && !misfits++)
            *row = scene->row->number;
    }
    return misfits;
}

/* The plainest rate that puts a frame at a time; 0/0 if none does. */
static shotseg_ratio rate_through(int64_t frame, double time, double tolerance) {
    const double rate = (double)frame / time;
    if (!(rate >= 0.1 && rate <= 1000))
        return (shotseg_ratio){0};
    const shotseg_ratio standard = ss_standard_rate(rate, tolerance / time);
    const AVRational other = av_d2q(fabs(round(rate) / rate - 1) <= tolerance / time ? round(rate) : rate, 100000);
    return standard.num ? standard : (shotseg_ratio){other.num, other.den};
}

/* By the latest time given, unless one shortly before fits nearly all others: the last may have been changed by hand.
 * 0/0 if there is no time. */
static shotseg_ratio stated_rate(const SceneList *list) {
    shotseg_ratio latest = {0};
    for (size_t i = 2 * list->scenes.count, tried = 0, row; i-- > 0 && tried < 4;) {
        const CsvShot *scene = &list->scenes.items[i / 2];
        const shotseg_ratio rate = rate_through(scene->frames[i % 2], scene->times[i % 2], time_tolerance(list));
        if (!rate.num)
            continue;
        const size_t misfits = count_misfits(list, rate, &row);
        if (!misfits || (is_usual(rate) && misfits < list->scenes.count))
            return rate;
        latest = tried++ ? latest : rate;
    }
    return latest;
}

static shotseg_position place(const shotseg_video *video, const CsvShot *scene, int side, shotseg_position last) {
    const int64_t frame = scene->frames[side];
    if (!video->variable_rate)
        return ss_position(frame, frame, video->time_base);
    const double stated = scene->times[side];
    const double time =
        isnan(stated) ? last.time + (double)(frame - last.frame) / ss_ratio_value(video->frame_rate) : stated;
    return frame == last.frame ? last : ss_position(frame, SS_MAX(llround(time * 1000), last.pts + 1), MILLISECOND);
}

static bool fill_result(shotseg_result *result, const SceneList *list) {
    const shotseg_ratio stated = stated_rate(list), rate = stated.num ? stated : ASSUMED_RATE;
    size_t row = 0;
    const size_t misfits = stated.num ? count_misfits(list, rate, &row) : 0;
    shotseg_video *video = &result->video;
    video->frame_rate = rate;
    video->variable_rate = misfits && (!is_usual(rate) || misfits > SS_MAX(list->scenes.count, 2));
    video->time_base = video->variable_rate ? MILLISECOND : (shotseg_ratio){rate.den, rate.num};
    video->pixel_aspect = (shotseg_ratio){1, 1};
    result->origin.rate_assumed = !stated.num;
    result->origin.time_tolerance = stated.num ? time_tolerance(list) : 0;
    if (misfits && !video->variable_rate &&
        !ss_result_warn(result, "row %zu: its seconds do not match its frames; the frames are used", row))
        return false;
    shotseg_shot shot = {0};
    for (size_t i = 0; i < list->scenes.count; i++) {
        const CsvShot *scene = &list->scenes.items[i];
        shot.start = place(video, scene, START, shot.end);
        shot.end = place(video, scene, END, shot.start);
        if (!ss_result_set_text(result, &shot.title, ss_csv_cell_text(scene->row->cells[TITLE])))
            return false;
        if (!ss_result_set_text(result, &shot.note, ss_csv_cell_text(scene->row->cells[NOTE])))
            return false;
        if (!ss_result_add_shot(result, shot))
            return false;
    }
    video->frames = shot.end.frame;
    video->duration = shot.end.time;
    return true;
}

bool ss_read_scene_list(shotseg_result *result, const char *text, shotseg_error *error) {
    Sheet sheet;
    if (!ss_sheet_read(&sheet, text, COLUMNS, SS_COUNT(COLUMNS), END + 1))
        return ss_fail(error, SHOTSEG_ERROR_INPUT,
                       "neither shotseg's JSON nor a table with the columns 'Start Frame' and 'End Frame'");
    SceneList list = {0};
    bool read = read_scenes(&list, &sheet, error);
    if (read && !fill_result(result, &list))
        read = ss_out_of_memory(error);
    free(list.scenes.items);
    ss_sheet_free(&sheet);
    return read;
}
