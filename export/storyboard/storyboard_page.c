/* The values for a storyboard's index.html. It is complete without its script, which adds the player and the links. */
#include "base/embed.h"
#include "base/template.h"
#include "base/text.h"
#include "export/clips/proxy.h"
#include "export/lists/tags.h"
#include "export/pictures/colours.h"
#include "export/storyboard/board.h"
#include "export/storyboard/storyboard_tags.h"
#include "result/json.h"
#include "result/scenes.h"
#include "result/shots.h"

#include <math.h>

SS_EMBED(storyboard_template, "export/storyboard/page/storyboard.html");
SS_EMBED(storyboard_style, "export/storyboard/page/storyboard.css");
SS_EMBED(storyboard_script, "export/storyboard/page/storyboard.js");
SS_EMBED(words_script, "export/storyboard/page/words.js");

enum { STILLS_LOADED_AT_ONCE = 24 };

static json_t *url_of(char *path) {
    g_autofree char *url = ss_url_of_path(path);
    g_free(path);
    return json_string(url);
}

static json_t *header_values(const Board *board) {
    const shotseg_result *result = board->result;
    const shotseg_video *video = &result->video;
    json_int_t shots = 0;
    double length = 0;
    FOR_EACH_SHOT(i, result) {
        shots++;
        length += result->shots.items[i].end.time - result->shots.items[i].start.time;
    }
    const bool sideways = video->rotation % 180;
    return json_pack("{ss sI ss ss si si sf ss so sb}", "heading", board->title, "shot_count", shots, "running_time",
                     ss_spoken_length(length).text, "average", ss_spoken_length(length / (double)SS_MAX(shots, 1)).text,
                     "width", sideways ? video->height : video->width, "height",
                     sideways ? video->width : video->height, "rate",
                     video->variable_rate ? 0 : round(ss_ratio_value(video->frame_rate) * 1e3) / 1e3, "timecode",
                     board->clock.stated ? ss_timecode(&board->clock, board->clock.origin).text : "", "reel",
                     ss_text_json(video->reel), "complete", result->complete);
}

static json_t *bar(const char *kind, shotseg_position start, shotseg_position end, int top, int thickness) {
    return json_pack("{ss sf sf si si}", "kind", kind, "x", start.time, "length", end.time - start.time, "y", top,
                     "thickness", thickness);
}

/* The timeline's unit is the second. */
static json_t *timeline_values(const Board *board) {
    const shotseg_result *result = board->result;
    json_auto_t *cuts = json_array(), *bars = json_array(), *kinds = json_array();
    int counts[SHOTSEG_OTHER + 1] = {0}, failures = 0;
    for (size_t i = 0; i < result->transitions.count; i++) {
        const shotseg_transition *transition = &result->transitions.items[i];
        if (ss_shot_omitted(result, i) || ss_shot_omitted(result, i + 1))
            continue;
        counts[SS_MIN(transition->type, SHOTSEG_OTHER)]++;
        if (transition->type == SHOTSEG_CUT)
            failures |= json_array_append_new(cuts, json_real(transition->start.time));
        else
            failures |= json_array_append_new(
                bars, bar(shotseg_transition_name(transition->type), transition->start, transition->end, 34, 9));
    }
    for (size_t i = 0; i < result->damage.count; i++)
        failures |= json_array_append_new(
            bars, bar("damage", result->damage.items[i].start, result->damage.items[i].end, 1, 4));
    for (shotseg_transition_type type = SHOTSEG_CUT; type <= SHOTSEG_OTHER; type++)
        failures |=
            json_array_append_new(kinds, json_pack("{ss so si sb}", "kind", shotseg_transition_name(type), "colour",
                                                   json_sprintf("%06x", ss_transition_colour(type)), "count",
                                                   counts[type], "plural", counts[type] != 1 && type != SHOTSEG_OTHER));
    const shotseg_position start = result->shots.items[board->stills.items[0].shot].start;
    const shotseg_position end = result->shots.items[board->stills.items[board->stills.count - 1].shot].end;
    if (failures)
        return NULL;
    return json_pack("{sf sf ss ss sO sO sO sb}", "first_second", start.time, "seconds", end.time - start.time,
                     "first_time", ss_board_time(board, start).text, "last_time", ss_board_time(board, end).text,
                     "cuts", cuts, "bars", bars, "kinds", kinds, "damaged", result->damage.count > 0);
}

/* The heading above a scene's first shot on the page. JSON's false for any other shot. */
static json_t *scene_heading(const Board *board, size_t shot) {
    const shotseg_result *result = board->result;
    if (!result->scenes.count)
        return json_false();
    const size_t scene = ss_scene_of_shot(result, shot);
    const shotseg_span span = ss_scene_span(result, scene);
    if (span.start.frame != result->shots.items[shot].start.frame)
        return json_false();
    g_autofree char *name = ss_scene_name(result, scene);
    return json_pack("{sI ss ss ss}", "number", (json_int_t)scene + 1, "name", name, "when",
                     ss_board_time(board, span.start).text, "length",
                     ss_spoken_length(span.end.time - span.start.time).text);
}

static json_t *shot_values(const Board *board, const Still *first) {
    const shotseg_shot *shot = &board->result->shots.items[first->shot];
    const shotseg_transition *opening = ss_shot_opening(board->result, first->shot);
    json_t *blend = NULL;
    if (opening && opening->type != SHOTSEG_CUT && opening->end.frame >= shot->start.frame)
        blend = json_pack("{ss ss}", "kind", shotseg_transition_name(opening->type), "length",
                          ss_spoken_length(opening->end.time - opening->start.time).text);
    json_t *values = json_pack("{sf sf sI sI ss ss so so* s[]}", "start", shot->start.time, "end", shot->end.time,
                               "first_frame", (json_int_t)shot->start.frame, "last_frame",
                               (json_int_t)shot->end.frame - 1, "when", ss_board_time(board, shot->start).text,
                               "length", ss_spoken_length(shot->end.time - shot->start.time).text, "colour",
                               json_sprintf("%06x", first->colour), "opening", blend, "stills");
    values = ss_merged(values, json_pack("{so}", "scene", scene_heading(board, first->shot)));
    values = ss_merged(values, ss_search_values(board, first->shot));
    return ss_merged(ss_merged(values, ss_shot_text(board->result, first->shot)),
                     ss_tag_values(board->result, first->shot));
}

static json_t *picture_values(const Board *board) {
    json_auto_t *shots = json_array(), *sheets = json_array();
    const Still *first = board->stills.items;
    int failures = 0;
    for (const Still *still = first; still < first + board->stills.count; still++) {
        if (still->number == 1)
            failures |= json_array_append_new(shots, shot_values(board, still));
        failures |= json_array_append_new(json_object_get(json_array_get(shots, json_array_size(shots) - 1), "stills"),
                                          json_pack("{so sI sb so}", "url", url_of(ss_still_name(board, still)),
                                                    "frame", (json_int_t)still->position.frame, "lazy",
                                                    still - first >= STILLS_LOADED_AT_ONCE, "boxes",
                                                    ss_face_boxes(board->result, still)));
    }
    for (size_t i = 0; i < ss_sheet_count(board); i++)
        failures |= json_array_append_new(
            sheets, json_pack("{so sI}", "url", url_of(ss_sheet_name(board, i)), "number", (json_int_t)i + 1));
    const int per_shot = board->settings->stills;
    if (failures)
        return NULL;
    return json_pack("{sO sO si si si sf}", "shots", shots, "sheets", sheets, "still_width", first->width,
                     "still_height", first->height, "across", per_shot == 4 ? 2 : SS_MIN(per_shot, 3), "still_share",
                     first->width < first->height ? 0.62 : 1);
}

/* A browser's clock is the container's, which need not start at 0. */
static json_t *player_values(const Board *board) {
    const shotseg_video *video = &board->result->video;
    const double offset = (double)SS_MAX(video->first_pts, 0) * ss_ratio_value(video->time_base);
    if (board->settings->proxy)
        return json_pack("{so sf sf}", "video", url_of(g_strdup(PROXY_NAME)), "offset",
                         0 - ss_result_span(board->result).start.time, "source_offset", offset);
    return json_pack("{so sf sf}", "video", url_of(ss_relative_path(board->folder.path, video->path)), "offset", offset,
                     "source_offset", offset);
}

bool ss_write_page(Board *board, shotseg_error *error) {
    FILE *page = ss_folder_create(&board->folder, "index.html", error);
    if (!page)
        return false;
    json_t *values = json_pack("{ss ss ss ss so*}", "mark", PAGE_MARK, "style", storyboard_style, "words_script",
                               words_script, "script", storyboard_script, "filters", ss_filter_values(board->result));
    values = ss_merged(ss_merged(values, header_values(board)), timeline_values(board));
    values = ss_merged(ss_merged(values, picture_values(board)), player_values(board));
    const bool filled = ss_fill_template(page, storyboard_template, values, error);
    const bool finished = ss_folder_finish(&board->folder, "index.html", page, error);
    return filled && finished;
}
