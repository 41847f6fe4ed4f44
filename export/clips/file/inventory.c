#include "export/clips/file/inventory.h"

#include "decode/picture/display.h"
#include "export/clips/file/side_data.h"
#include "export/clips/file/source_tags.h"
#include "export/clips/picture/picture_traits.h"

enum { UUID_SIZE = 16 };

static guint hash_key(gconstpointer address) {
    const ItemKey *key = address;
    const guint numbers = ((guint)key->kind * 31 + (guint)key->track) * 31 + (guint)key->type;
    return key->tag ? numbers ^ g_str_hash(key->tag) : numbers;
}

static gboolean same_key(gconstpointer first, gconstpointer second) {
    const ItemKey *a = first, *b = second;
    return a->kind == b->kind && a->track == b->track && a->type == b->type && g_strcmp0(a->tag, b->tag) == 0;
}

static void free_item(gpointer address) {
    InventoryItem *item = address;
    g_free((char *)item->key.tag);
    g_free(item);
}

InventoryItem *ss_inventory_find(const Inventory *inventory, ItemKey key) {
    return g_hash_table_lookup(inventory->by_key, &key);
}

void ss_inventory_add(Inventory *inventory, ItemKey key, int amount) {
    InventoryItem *item = ss_inventory_find(inventory, key);
    if (!item) {
        item = g_new0(InventoryItem, 1);
        item->key = key;
        item->key.tag = g_strdup(key.tag);
        g_ptr_array_add(inventory->items, item);
        g_hash_table_insert(inventory->by_key, &item->key, item);
    }
    item->amount = MAX(item->amount, amount);
}

void ss_inventory_keep(Inventory *inventory, ItemKey key) {
    InventoryItem *item = ss_inventory_find(inventory, key);
    if (item)
        item->kept = true;
}

static void add(Inventory *inventory, ItemKind kind, int track, int type) {
    ss_inventory_add(inventory, (ItemKey){kind, track, type}, 0);
}

/* Containers spell one key in different ways. */
static void add_plain_tag(Inventory *inventory, const AVDictionaryEntry *tag, int track) {
    g_autofree char *key = g_strdelimit(g_ascii_strdown(tag->key, -1), " ", '_');
    const bool undetermined = strcmp(key, "language") == 0 && strcmp(tag->value, "und") == 0;
    if (undetermined || !*tag->value)
        return;
    const bool track_title = track != NO_TRACK && strcmp(key, "name") == 0;
    ss_inventory_add(inventory, (ItemKey){ITEM_TAG, track, .tag = track_title ? "title" : key}, 0);
}

static void add_tags(Inventory *inventory, const AVDictionary *tags, int track) {
    for (const AVDictionaryEntry *tag = NULL; (tag = ss_next_tag(tags, tag));) {
        switch (ss_tag_kind(tag)) {
        case TAG_PLAIN:
            add_plain_tag(inventory, tag, track);
            break;
        case TAG_DATE:
            add(inventory, ITEM_DATE, NO_TRACK, 0);
            break;
        case TAG_TIMECODE:
            add(inventory, ITEM_TIMECODE, NO_TRACK, 0);
            break;
        case TAG_REEL:
            add(inventory, ITEM_REEL, NO_TRACK, 0);
            break;
        case TAG_LOCATION:
            add(inventory, ITEM_LOCATION, NO_TRACK, 0);
            break;
        case TAG_TECHNICAL:
            break;
        }
    }
}

static void add_track(Inventory *inventory, const AVStream *stream) {
    /* A timecode track holds nothing but the timecode and the reel, which are items of the file. */
    if (stream->codecpar->codec_tag != MKTAG('t', 'm', 'c', 'd'))
        add(inventory, ITEM_TRACK, stream->index, 0);
    add_tags(inventory, stream->metadata, stream->index);
    const unsigned roles = (unsigned)stream->disposition & ~(unsigned)AV_DISPOSITION_DEFAULT;
    for (int bit = 0; bit < 31; bit++)
        if (roles >> bit & 1)
            add(inventory, ITEM_ROLE, stream->index, 1 << bit);
    int count;
    const AVPacketSideData *side_data = ss_all_side_data(stream, &count);
    for (int i = 0; i < count; i++)
        if (!ss_side_data_is_technical(side_data[i].type, side_data[i].data))
            add(inventory, ITEM_SIDE_DATA, stream->index, side_data[i].type);
}

void ss_inventory_take(Inventory *inventory, const Input *input) {
    *inventory = (Inventory){g_ptr_array_new_with_free_func(free_item), g_hash_table_new(hash_key, same_key),
                             input->stream->index};
    const AVFormatContext *format = input->format;
    for (unsigned i = 0; i < format->nb_streams; i++)
        add_track(inventory, format->streams[i]);
    add_tags(inventory, format->metadata, NO_TRACK);
    add_tags(inventory, ss_programme_tags(input), NO_TRACK);
    if (format->nb_chapters)
        add(inventory, ITEM_CHAPTERS, NO_TRACK, 0);
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 19, 100)
    if (format->nb_stream_groups)
        add(inventory, ITEM_TRACK_GROUPS, NO_TRACK, 0);
#endif
    /* FFmpeg's own VP8 and VP9 decoders pass over WebM's transparency, so only this tag tells of it. */
    const AVDictionaryEntry *alpha = av_dict_get(input->stream->metadata, "alpha_mode", NULL, 0);
    const enum AVCodecID codec = input->stream->codecpar->codec_id;
    if (alpha && strcmp(alpha->value, "0") != 0 && (codec == AV_CODEC_ID_VP8 || codec == AV_CODEC_ID_VP9))
        add(inventory, ITEM_TRANSPARENCY, NO_TRACK, 0);
}

void ss_inventory_add_picture(Inventory *inventory, const AVFrame *frame) {
    ss_inventory_add(inventory, (ItemKey){ITEM_DEPTH, NO_TRACK}, ss_format_depth(frame->format));
    ss_inventory_add(inventory, (ItemKey){ITEM_COLOUR_SAMPLES, NO_TRACK}, ss_format_colour_samples(frame->format));
    if (ss_frame_interlaced(frame))
        add(inventory, ITEM_INTERLACING, NO_TRACK, ss_frame_top_field_first(frame));
    if (frame->color_primaries != AVCOL_PRI_UNSPECIFIED && frame->color_primaries != AVCOL_PRI_RESERVED0)
        add(inventory, ITEM_PRIMARIES, NO_TRACK, frame->color_primaries);
    if (frame->color_trc != AVCOL_TRC_UNSPECIFIED && frame->color_trc != AVCOL_TRC_RESERVED0)
        add(inventory, ITEM_TRANSFER, NO_TRACK, frame->color_trc);
}

/* The name and settings that an encoder leaves in its stream. */
static bool is_encoder_banner(const AVFrameSideData *side) {
    if (side->type != AV_FRAME_DATA_SEI_UNREGISTERED || side->size < UUID_SIZE + 4)
        return false;
    const uint8_t *text = side->data + UUID_SIZE;
    return memcmp(text, "x26", 3) == 0 || memcmp(text, "Lavc", 4) == 0;
}

static void add_frame_data(Inventory *inventory, const AVFrameSideData *side) {
    /* MPEG-2's decoder attaches these two to every video. */
    if (side->type == AV_FRAME_DATA_PANSCAN || side->type == AV_FRAME_DATA_GOP_TIMECODE || is_encoder_banner(side))
        return;
    const int stream_type = ss_stream_side_data_type(side->type);
    if (side->type == AV_FRAME_DATA_S12M_TIMECODE)
        add(inventory, ITEM_TIMECODE, NO_TRACK, 0);
    else if (stream_type < 0)
        add(inventory, ITEM_FRAME_DATA, NO_TRACK, side->type);
    else if (!ss_side_data_is_technical(stream_type, side->data))
        add(inventory, ITEM_SIDE_DATA, inventory->video_track, stream_type);
}

void ss_inventory_add_frame(Inventory *inventory, const AVFrame *frame) {
    ss_inventory_add_picture(inventory, frame);
    for (int i = 0; i < frame->nb_side_data; i++)
        add_frame_data(inventory, frame->side_data[i]);
    for (const AVDictionaryEntry *tag = NULL; (tag = ss_next_tag(frame->metadata, tag));)
        if (strcmp(tag->key, "timecode") != 0) /* MPEG-2's again */
            add(inventory, ITEM_FRAME_TAGS, NO_TRACK, 0);
}

void ss_inventory_add_packet(Inventory *inventory, const AVPacket *packet) {
    for (int i = 0; i < packet->side_data_elems; i++)
        if (!ss_side_data_is_technical(packet->side_data[i].type, packet->side_data[i].data))
            add(inventory, ITEM_PACKET_DATA, packet->stream_index, packet->side_data[i].type);
}

void ss_inventory_free(Inventory *inventory) {
    g_clear_pointer(&inventory->by_key, g_hash_table_unref);
    g_clear_pointer(&inventory->items, g_ptr_array_unref);
}
