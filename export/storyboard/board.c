#include "export/storyboard/board.h"

#include "base/text.h"

#include <math.h>

char *ss_still_name(const Board *board, const Still *still) {
    return g_strdup_printf("stills/%s-Scene-%0*zu-%02d.%s", board->stem, ss_digits(board->result->shots.count, 3),
                           still->shot + 1, still->number, ss_image_extension(board->settings->format));
}

char *ss_sheet_name(const Board *board, size_t sheet) {
    return g_strdup_printf("sheets/%s-Sheet-%0*zu.%s", board->stem, ss_digits(ss_sheet_count(board), 2), sheet + 1,
                           ss_image_extension(board->settings->format));
}

ClockTime ss_board_time(const Board *board, shotseg_position position) {
    return board->clock.stated ? ss_timecode_at(&board->clock, position) : ss_clock_time(position.time);
}

ClockTime ss_spoken_length(double seconds) {
    const long whole = lround(seconds);
    ClockTime length;
    if (seconds < 59.95)
        snprintf(length.text, sizeof length.text, "%.*f s", seconds < 1 ? 2 : 1, seconds);
    else if (whole < 3600)
        snprintf(length.text, sizeof length.text, "%ld min %02ld s", whole / 60, whole % 60);
    else
        snprintf(length.text, sizeof length.text, "%ld h %02ld min", whole / 3600, whole / 60 % 60);
    return length;
}

bool ss_board_write_image(Board *board, const char *name, const Bitmap *picture, shotseg_error *error) {
    g_autoptr(GBytes) bytes = ss_encode_image(picture, board->settings->format, error);
    if (!bytes)
        return false;
    return ss_folder_write(&board->folder, name, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}
