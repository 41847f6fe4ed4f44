/* Keeping the search index of a folder of results current, for the commands that write there. */
#pragma once

/* A failure is only warned of, since a search mends the index or does without it. */
void app_refresh_index(const char *folder);
