#include "export/clips/file/read_back.h"

#include "decode/frame_reader.h"
#include "export/clips/picture/picture_traits.h"

/* The index in the clip of one of the source's tracks, or NO_TRACK. MP4 and QuickTime leave out empty tracks. */
static int track_in_clip(const Muxer *muxer, int source_index) {
    const bool stores_empty_tracks = muxer->split->settings->container == CONTAINER_MKV;
    int index = 0;
    for (guint i = 0; i < muxer->tracks->len; i++) {
        const MuxedTrack track = g_array_index(muxer->tracks, MuxedTrack, i);
        if (!track.has_packets && !stores_empty_tracks)
            continue;
        if (track.source_index == source_index)
            return index;
        index++;
    }
    return NO_TRACK;
}

static bool is_in_clip(const InventoryItem *item, const Muxer *muxer, const Inventory *written) {
    ItemKey key = item->key;
    if (key.track != NO_TRACK) {
        key.track = track_in_clip(muxer, key.track);
        if (key.track == NO_TRACK) /* a track that has nothing in this clip has nothing to lose */
            return key.kind != ITEM_TRACK;
    }
    const InventoryItem *found = ss_inventory_find(written, key);
    return found && found->amount >= item->amount;
}

/* ss_tag_track() stores a track's title as its handler's name too, which every container keeps. */
static void add_track_titles(Inventory *written, const AVFormatContext *format) {
    for (unsigned i = 0; i < format->nb_streams; i++)
        if (av_dict_get(format->streams[i]->metadata, "handler_name", NULL, 0))
            ss_inventory_add(written, (ItemKey){ITEM_TAG, (int)i, .tag = "title"}, 0);
}

bool ss_read_back(Muxer *muxer) {
    shotseg_options options = SHOTSEG_OPTIONS_INIT;
    options.threads = 1;
    Reader reader;
    if (!ss_reader_open(&reader, muxer->clip->staged, &options, NULL))
        return false;
    Inventory written;
    ss_inventory_take(&written, &reader.input);
    add_track_titles(&written, reader.input.format);
    const bool decoded = ss_reader_next(&reader);
    if (decoded) {
        ss_inventory_add_frame(&written, reader.frame);
        if (ss_format_has_alpha(reader.frame->format))
            ss_inventory_add(&written, (ItemKey){ITEM_TRANSPARENCY, NO_TRACK}, 0);
    }
    for (guint i = 0; i < muxer->inventory.items->len; i++) {
        InventoryItem *item = muxer->inventory.items->pdata[i];
        if (is_in_clip(item, muxer, &written))
            item->kept = true;
    }
    ss_inventory_free(&written);
    ss_reader_close(&reader);
    return decoded;
}
