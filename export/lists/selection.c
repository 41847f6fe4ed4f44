#include "export/lists/selection.h"

#include "base/error.h"
#include "base/values.h"
#include "export/lists/timecode.h"
#include "result/shots.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>

/* Lists print times to the millisecond, so a time that is copied from one may be this much before its shot. */
static const double TIME_ROUNDING = 0.00051;

typedef enum { MARK_NUMBER, MARK_SECONDS, MARK_TIMECODE, MARK_END } MarkKind;

/* One end of a range, as it was typed. */
typedef struct {
    MarkKind kind;
    int64_t number;
    double seconds;
    char text[32];
} ListMark;

typedef struct {
    ListMark from, to;
    bool is_range;
    bool starred; /* it is the word that stands for the starred shots */
} ListItem;

static bool parse_mark(char *text, ListMark *mark) {
    g_strstrip(text);
    if (g_strlcpy(mark->text, text, sizeof mark->text) >= sizeof mark->text)
        return false;
    if (!text[strspn(text, G_CSET_DIGITS)]) {
        mark->kind = MARK_NUMBER;
        return ss_parse_integer(text, 1, SHOTSEG_MAX_FRAMES, &mark->number);
    }
    if (ss_timecode_order(text) >= 0) {
        mark->kind = MARK_TIMECODE;
        return true;
    }
    mark->kind = MARK_SECONDS;
    const bool has_unit = strchr(text, ':') || g_str_has_suffix(text, "s");
    return has_unit && ss_parse_seconds(text, &mark->seconds);
}

static bool parse_item(const char *text, ListItem *item) {
    g_auto(GStrv) ends = g_strsplit(text, "-", 2);
    item->starred = ends[0] && !ends[1] && g_ascii_strcasecmp(g_strstrip(ends[0]), "starred") == 0;
    if (item->starred)
        return true;
    if (!ends[0] || !parse_mark(ends[0], &item->from))
        return false;
    item->is_range = ends[1];
    item->to = item->from;
    if (!item->is_range)
        return true;
    if (!*g_strstrip(ends[1])) {
        item->to.kind = MARK_END;
        return true;
    }
    if (!parse_mark(ends[1], &item->to) || item->to.kind != item->from.kind)
        return false;
    if (item->to.kind == MARK_SECONDS)
        return item->to.seconds > item->from.seconds;
    return item->to.number >= item->from.number;
}

/* An array of ListItem; NULL on failure. */
static GArray *parse_list(const char *list, shotseg_error *error) {
    g_autoptr(GString) plain = g_string_new(list);
    g_string_replace(plain, "\u2013", "-", 0); /* word processors turn a range's hyphen into a dash */
    g_auto(GStrv) texts = g_strsplit(*list ? plain->str : " ", ",", -1);
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(ListItem));
    for (char **text = texts; *text; text++) {
        ListItem item = {0};
        if (!parse_item(*text, &item)) {
            ss_set_error(error, SHOTSEG_ERROR_ARGUMENT,
                         "--select takes shots from 1, times or timecodes, and rising ranges of them, as 3,40-45 or "
                         "1:30-2:00 or 10:00:05:12, or starred, not '%s'",
                         g_strstrip(*text));
            return NULL;
        }
        g_array_append_val(items, item);
    }
    return g_steal_pointer(&items);
}

bool ss_check_shot_list(const char *list, shotseg_error *error) {
    g_autoptr(GArray) items = parse_list(list, error);
    return items;
}

typedef struct {
    const shotseg_result *result;
    EditClock clock;
} ListReading;

/* Marks and shots are compared as places: shots' numbers, seconds or the clock's counts, by the kind of mark. */
static double place_of(const ListReading *reading, MarkKind kind, size_t shot, bool end) {
    const shotseg_shot *own = &reading->result->shots.items[shot];
    const shotseg_position position = end ? own->end : own->start;
    if (kind == MARK_NUMBER)
        return (double)(shot + 1 + end);
    if (kind == MARK_SECONDS)
        return position.time - TIME_ROUNDING;
    return (double)ss_clock_count(&reading->clock, position);
}

static bool place_mark(const ListReading *reading, const ListMark *mark, double *place, shotseg_error *error) {
    int64_t count = mark->number;
    if (mark->kind == MARK_TIMECODE && !ss_count_at_timecode(&reading->clock, mark->text, &count, error))
        return false;
    *place = mark->kind == MARK_SECONDS ? mark->seconds : (double)count;
    return true;
}

static bool refuse_mark(const ListReading *reading, const ListMark *mark, shotseg_error *error) {
    const shotseg_span span = ss_result_span(reading->result);
    if (mark->kind == MARK_NUMBER)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "--select: there is no shot %" PRId64 "; the last is %zu",
                       mark->number, reading->result->shots.count);
    return ss_fail(error, SHOTSEG_ERROR_ARGUMENT,
                   "--select: there is no shot at %s; they run from %s to %s, or in timecode from %s to %s", mark->text,
                   ss_clock_time(span.start.time).text, ss_clock_time(span.end.time).text,
                   ss_timecode_at(&reading->clock, span.start).text, ss_timecode_at(&reading->clock, span.end).text);
}

/* The first shot that ends after a place; the number of shots if none does. */
static size_t first_ending_after(const ListReading *reading, MarkKind kind, double place) {
    size_t low = 0, high = reading->result->shots.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (place_of(reading, kind, middle, true) > place)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Sets `last` to the last place that an item takes in, which starts at `first`. */
static bool place_end(const ListReading *reading, const ListItem *item, double first, double *last,
                      shotseg_error *error) {
    *last = item->is_range ? INFINITY : first;
    if (!item->is_range || item->to.kind == MARK_END)
        return true;
    if (!place_mark(reading, &item->to, last, error))
        return false;
    if (item->to.kind == MARK_NUMBER && (size_t)item->to.number > reading->result->shots.count)
        return refuse_mark(reading, &item->to, error);
    if (item->to.kind == MARK_SECONDS)
        *last = fmax(*last - 2 * TIME_ROUNDING, first);
    if (item->to.kind == MARK_TIMECODE)
        *last -= 1;
    if (*last < first)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "--select: %s is not after %s", item->to.text, item->from.text);
    return true;
}

static bool choose_starred(const shotseg_result *result, bool *chosen, shotseg_error *error) {
    bool any = false;
    for (size_t i = 0; i < result->shots.count; i++) {
        chosen[i] |= result->shots.items[i].starred;
        any |= result->shots.items[i].starred;
    }
    if (!any)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "--select: no shot is starred; `shotseg view` stars them");
    return true;
}

static bool choose_item(const ListReading *reading, const ListItem *item, bool *chosen, shotseg_error *error) {
    if (item->starred)
        return choose_starred(reading->result, chosen, error);
    const MarkKind kind = item->from.kind;
    const size_t count = reading->result->shots.count;
    double first, last;
    if (!place_mark(reading, &item->from, &first, error))
        return false;
    if (!place_end(reading, item, first, &last, error))
        return false;
    size_t shot = first_ending_after(reading, kind, first);
    if (shot == count || place_of(reading, kind, shot, false) > last)
        return refuse_mark(reading, &item->from, error);
    for (; shot < count && place_of(reading, kind, shot, false) <= last; shot++)
        chosen[shot] = true;
    return true;
}

bool ss_read_shot_list(const shotseg_result *result, const char *list, const char *timecode, bool *chosen,
                       shotseg_error *error) {
    g_autoptr(GArray) items = parse_list(list, error);
    if (!items)
        return false;
    ListReading reading = {result};
    if (!ss_edit_clock(&reading.clock, &result->video, timecode, error))
        return false;
    for (guint i = 0; i < items->len; i++)
        if (!choose_item(&reading, &g_array_index(items, ListItem, i), chosen, error))
            return false;
    return true;
}

bool ss_select(shotseg_result *view, const shotseg_result *result, Selection selection, shotseg_error *error) {
    if (!ss_leave_out(view, result, selection.leave_out, error))
        return false;
    if (!selection.shots)
        return true;
    g_autofree bool *chosen = g_new0(bool, result->shots.count);
    if (!ss_read_shot_list(result, selection.shots, selection.timecode, chosen, error))
        return false;
    for (size_t i = 0; i < view->shots.count; i++)
        view->shots.items[i].omitted |= !chosen[i];
    if (ss_next_shot(view, 0) == view->shots.count)
        return ss_fail(error, SHOTSEG_ERROR_ARGUMENT, "--select names only shots that are left out");
    return true;
}
