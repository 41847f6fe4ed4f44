#include "base/missing.h"
#include "export/storyboard/board.h"

bool ss_write_contact_sheet(Board *board G_GNUC_UNUSED, size_t sheet G_GNUC_UNUSED, const Bitmap *tiles G_GNUC_UNUSED,
                            size_t count G_GNUC_UNUSED, shotseg_error *error) {
    return ss_missing_library(error, SHOTSEG_ERROR_OUTPUT, "drawing a storyboard's contact sheets", "Pango");
}
