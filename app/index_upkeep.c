#include "app/index_upkeep.h"

#include "app/progress.h"
#include "app/status.h"
#include "tools/search/search.h"

void app_refresh_index(const char *folder) {
    const Progress watch = app_watch("results indexed");
    shotseg_error error;
    const bool refreshed = ss_refresh_index(folder, &watch, &error);
    app_progress_clear();
    if (!refreshed && error.status != SHOTSEG_ERROR_CANCELLED)
        app_warn("the search index is not current: %s", error.message);
}
