/* What the parts of a storyboard share while it is made. */
#pragma once

#include "base/output/folder.h"
#include "export/lists/timecode.h"
#include "export/storyboard/still_choice.h"
#include "export/storyboard/still_image.h"
#include "export/storyboard/storyboard.h"

enum { TILES_PER_SHEET = 30 };

typedef struct {
    const shotseg_result *result;
    const StoryboardSettings *settings;
    const FrameLog *log;
    OutputFolder folder;
    Stills stills;
    char *title; /* printable */
    char *stem;  /* of file names */
    EditClock clock;
} Board;

static inline size_t ss_sheet_count(const Board *board) {
    return (board->stills.count + TILES_PER_SHEET - 1) / TILES_PER_SHEET;
}

/* Paths within the folder, for g_free(). */
char *ss_still_name(const Board *board, const Still *still);
char *ss_sheet_name(const Board *board, size_t sheet);

/* The video's own timecode if it has one, and otherwise the time from its start. */
ClockTime ss_board_time(const Board *board, shotseg_position position);

/* Such as "2.4 s" or "3 min 05 s". */
ClockTime ss_spoken_length(double seconds);

bool ss_board_write_image(Board *board, const char *name, const Bitmap *picture, shotseg_error *error);

/* Chooses the stills. If the board's log falls short, it fills and takes `own_log`. */
bool ss_plan_board(Board *board, FrameLog *own_log, shotseg_error *error);

/* Decodes and writes every still, and the contact sheets. */
bool ss_write_stills(Board *board, shotseg_error *error);

/* `tiles` are small copies of the sheet's stills. */
bool ss_write_contact_sheet(Board *board, size_t sheet, const Bitmap *tiles, size_t count, shotseg_error *error);

#define PAGE_MARK "<meta name=\"generator\" content=\"shotseg storyboard\">"

bool ss_write_page(Board *board, shotseg_error *error);
