#include "tools/batch/shard.h"

#include "tools/batch/digest.h"

#include <glib.h>

bool ss_shard_parse(const char *text, Shard *shard) {
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    guint64 index, count;
    if (g_strv_length(parts) != 2)
        return false;
    if (!g_ascii_string_to_unsigned(parts[1], 10, 1, MOST_SHARDS, &count, NULL))
        return false;
    if (!g_ascii_string_to_unsigned(parts[0], 10, 0, count - 1, &index, NULL))
        return false;
    *shard = (Shard){(int)index, (int)count};
    return true;
}

bool ss_shard_holds(Shard shard, const char *name) {
    return shard.count == 1 || ss_digest("%s", name).number % (uint64_t)shard.count == (uint64_t)shard.index;
}
