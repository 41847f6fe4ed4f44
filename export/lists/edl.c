/* The edit decision list of CMX 3600, which nearly every editor reads. */
#include "base/error.h"
#include "export/lists/edit_list.h"
#include "result/shots.h"

#include <glib.h>
#include <math.h>

enum { LAST_STANDARD_EVENT = 999, LONGEST_TRANSITION = 999, HIGHEST_RATE = 60 };
static const char BLACK[] = "BL";

typedef struct {
    FILE *stream;
    const EditList *list;
    bool cuts_only;
    int64_t record_offset;  /* that keeps the record's times from passing midnight */
    const EditMedia *media; /* of the edit that is being written, as are the next three */
    char *reel;
    const char *tracks;
    int64_t record_shift; /* from a count in the source to that in the record */
    size_t event;
} Edl;

static void write_line(const Edl *edl, const char *reel, const char *kind, int64_t blend, int64_t in, int64_t out) {
    const EditClock *clock = &edl->list->clock, *own = &edl->media->clock;
    const int64_t source = reel == BLACK ? 0 : in;
    char frames[16] = "";
    if (blend)
        snprintf(frames, sizeof frames, "%03d", (int)blend);
    fprintf(edl->stream, "%03zu  %s %-5s %-4s %3s %s %s %s %s\n", edl->event, reel, edl->tracks, kind, frames,
            ss_timecode(own, source).text, ss_timecode(own, source + out - in).text,
            ss_timecode(clock, in + edl->record_shift).text, ss_timecode(clock, out + edl->record_shift).text);
}

static void write_name(const Edl *edl, const char *role, const char *reel) {
    if (reel != BLACK)
        fprintf(edl->stream, "* %s CLIP NAME: %s\n", role, edl->media->file_name);
}

/* Seconds by the clock on the wall, and then frames. */
static ClockTime openshot_time(const EditClock *clock, int64_t frames) {
    const double rate = ss_ratio_value(clock->rate), seconds = floor((double)frames / rate);
    ClockTime time = ss_clock_time(seconds);
    sprintf(strchr(time.text, '.'), ":%02ld", lround((double)frames - seconds * rate));
    return time;
}

/* OpenShot takes only the reel AX, times from 0, and V and A apart under one number, which other readers take for a
 * transition. But it also finds events in comments. */
static void write_for_openshot(const Edl *edl, const Edit *edit) {
    const EditClock *clock = &edl->media->clock;
    const int64_t zero = edl->list->record_start;
    for (const char *track = edl->media->video->audio_tracks ? "AV" : "V"; *track; track++)
        fprintf(edl->stream, "* OPENSHOT: %03zu AX %c C %s %s %s %s\n", edl->event, *track,
                openshot_time(clock, edit->start - clock->origin).text,
                openshot_time(clock, edit->end - clock->origin).text,
                openshot_time(clock, edit->record_start - zero).text,
                openshot_time(clock, edit->record_end - zero).text);
}

/* So three digits that seven more fields follow must not look like the start of an event, and get an underscore. */
static void write_comment(const Edl *edl, const char *text) {
    if (!*text)
        return;
    g_autoptr(GRegex) like_an_event = g_regex_new("(?<=\\d{3}) (?=(?:[^ ]*+ ){6})", 0, 0, NULL);
    g_autofree char *safe = g_regex_replace_literal(like_an_event, text, -1, 0, edl->cuts_only ? "_" : " ", 0, NULL);
    fprintf(edl->stream, "* COMMENT: %s\n", safe);
}

static void write_comments(const Edl *edl, const Edit *edit) {
    write_comment(edl, ss_text_of(edit->text, "title"));
    write_comment(edl, ss_text_of(edit->text, "comment"));
    if (*edit->marker.name)
        fprintf(edl->stream, "* LOC: %s YELLOW  %s\n",
                ss_timecode(&edl->list->clock, edit->start + edl->record_shift).text, edit->marker.name);
    if (edl->cuts_only)
        write_for_openshot(edl, edit);
}

static void write_cut(Edl *edl, int64_t in, int64_t out) {
    edl->event++;
    fputc('\n', edl->stream);
    write_line(edl, edl->reel, "C", 0, in, out);
    write_name(edl, "FROM", edl->reel);
}

static void write_blend(Edl *edl, const char *from, const char *to, const char *kind, int64_t frames, int64_t in,
                        int64_t out) {
    edl->event++;
    fputc('\n', edl->stream);
    write_line(edl, from, "C", 0, in, in);
    write_line(edl, to, kind, frames, in, out);
    write_name(edl, "FROM", from);
    write_name(edl, "TO", to);
}

/* Whether its opening is written as an effect. */
static bool blends(const Edit *edit) {
    const int64_t longest = ss_passes_through_black(edit) ? SS_MAX(edit->lead, edit->tail) : edit->lead + edit->tail;
    return longest > 0 && longest <= LONGEST_TRANSITION;
}

static void write_edit(Edl *edl, const Edit *edit, int64_t out) {
    const int64_t in = edit->start - edit->lead;
    if (!blends(edit)) {
        if (out <= edit->start)
            return;
        write_cut(edl, edit->start, out);
    } else if (ss_passes_through_black(edit)) {
        write_blend(edl, edl->reel, BLACK, "D", edit->lead, in, edit->start);
        write_blend(edl, BLACK, edl->reel, "D", edit->tail, edit->start, out);
    } else {
        write_blend(edl, edl->reel, edl->reel, edit->opening == SHOTSEG_WIPE ? "W001" : "D", edit->lead + edit->tail,
                    in, out);
    }
    write_comments(edl, edit);
}

/* A reel is one word of up to eight characters, and none that stands for black or for colour bars. */
static char *reel_word(const char *name, const ExportSettings *settings) {
    g_autofree char *word = g_strndup(name && *name ? name : "AX", 8);
    g_strcanon(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_", '_');
    const bool reserved = g_regex_match_simple("^(BL|BLK|BLACK|BARS)$", word, G_REGEX_CASELESS, 0);
    if (reserved)
        ss_remark(settings, "the reel %s is written as %s_, since editors take that name for no tape", word, word);
    return g_strconcat(word, reserved ? "_" : "", NULL);
}

/* Record times must rise, so those that would pass midnight start from one o'clock, or from 0. */
static bool place_record(Edl *edl, const ExportSettings *settings, shotseg_error *error) {
    const EditList *list = edl->list;
    const int64_t start = list->record_start, end = list->record_end;
    const int64_t day = ss_clock_day(&list->clock);
    if (end < day)
        return true;
    const int64_t hour = day / 24;
    edl->record_offset = (hour + end - start < day ? hour : 0) - start;
    ss_remark(settings, "the timecode passes midnight, so the EDL's record times start at %s",
              ss_timecode(&list->clock, start + edl->record_offset).text);
    if (end - start >= day)
        return ss_fail(error, SHOTSEG_ERROR_LIMIT, "%s: an EDL holds under 24 hours", list->main->file_name);
    return true;
}

static bool check_rates(const EditList *list, shotseg_error *error) {
    const double rate = ss_ratio_value(list->clock.rate);
    for (const EditMedia *media = list->media; media < list->media + list->media_count; media++)
        if (ss_ratio_value(media->clock.rate) != rate)
            return ss_fail(
                error, SHOTSEG_ERROR_INPUT,
                "an EDL has one frame rate, but %s has %.5g and %s has %.5g; the other timelines can mix them",
                list->main->file_name, rate, media->file_name, ss_ratio_value(media->clock.rate));
    return true;
}

static void write_counting_mode(FILE *stream, const EditClock *clock) {
    fprintf(stream, "FCM: %s FRAME\n", clock->dropped ? "DROP" : "NON-DROP");
}

static void change_media(Edl *edl, const EditMedia *media, const ExportSettings *settings) {
    static const char *const TRACKS[] = {"V", "B", "AA/V"}; /* with no, one and two channels of sound */
    if (media->clock.dropped != (edl->media ? edl->media->clock : edl->list->clock).dropped)
        write_counting_mode(edl->stream, &media->clock);
    edl->media = media;
    g_free(edl->reel);
    edl->reel = reel_word(settings->reel ? settings->reel : media->video->reel, settings);
    edl->tracks = TRACKS[SS_MIN(ss_audio_channels(media->video), 2)];
}

static bool write_edl(FILE *stream, const EditList *list, const ExportSettings *settings, shotseg_error *error) {
    Edl edl = {stream, list, settings->cuts_only};
    if (!check_rates(list, error))
        return false;
    ss_remark_on_playback(list, settings);
    if (!place_record(&edl, settings, error))
        return false;
    fprintf(stream, "TITLE: %s\n", list->title);
    write_counting_mode(stream, &list->clock);
    for (size_t i = 0; i < list->edits.count; i++) {
        const Edit *edit = &list->edits.items[i];
        if (i == 0 || edit->media != edl.media)
            change_media(&edl, edit->media, settings);
        edl.record_shift = edit->record_start - edit->start + edl.record_offset;
        const Edit *next = i + 1 < list->edits.count ? edit + 1 : NULL;
        write_edit(&edl, edit, next && blends(next) ? edit->end - next->lead : edit->end);
        if (edit->opening != SHOTSEG_CUT && !blends(edit))
            ss_remark(settings, "the transition into shot %zu is too long for an EDL and is written as a cut",
                      edit->number);
    }
    g_free(edl.reel);
    if (edl.event > LAST_STANDARD_EVENT)
        ss_remark(settings, "the EDL has %zu events, and some programs read only %d", edl.event, LAST_STANDARD_EVENT);
    return true;
}

static void fit_clock(EditClock *clock, const ExportSettings *settings) {
    if (clock->labels <= HIGHEST_RATE)
        return;
    const double own = ss_ratio_value(clock->rate);
    const int labels = clock->labels % 50 == 0 && clock->labels % HIGHEST_RATE ? 50 : HIGHEST_RATE;
    ss_clock_change_rate(clock,
                         clock->rate.den == 1001 ? (shotseg_ratio){labels * 1000, 1001} : (shotseg_ratio){labels, 1});
    ss_remark(settings, "an EDL cannot count %.5g frames a second, so this one counts %.5g", own,
              ss_ratio_value(clock->rate));
}

const TimelineFormat EDL_TIMELINE = {write_edl, fit_clock};

bool ss_write_edl(FILE *stream, const shotseg_result *result, const ExportSettings *settings, shotseg_error *error) {
    return ss_write_edits(&EDL_TIMELINE, stream, result, settings, error);
}
