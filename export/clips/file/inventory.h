/* A list of everything that a video has: its tracks, tags and side data, and the properties of its pictures.
 *
 * Each clip takes an inventory of the source, in which every item starts as lost. An item becomes kept when the code
 * that writes it says so, or when it is found again in the finished clip. losses.h warns of the rest. So a kind of
 * track, tag or side data that nobody has thought of is reported, and not dropped in silence. */
#pragma once

#include "decode/source/input.h"

#include <glib.h>

typedef enum {
    ITEM_TRACK,
    ITEM_TAG,
    ITEM_ROLE,        /* one bit of a track's disposition, such as "forced" */
    ITEM_SIDE_DATA,   /* of a track; `type` is an AVPacketSideDataType */
    ITEM_FRAME_DATA,  /* that only frames carry; `type` is an AVFrameSideDataType */
    ITEM_PACKET_DATA, /* beside a copied packet; `type` is an AVPacketSideDataType */
    ITEM_FRAME_TAGS,  /* such as a photograph's EXIF */
    ITEM_CHAPTERS,
    ITEM_TRACK_GROUPS,
    ITEM_DATE,
    ITEM_TIMECODE,
    ITEM_REEL,
    ITEM_LOCATION,
    ITEM_TRANSPARENCY,
    ITEM_DEPTH,          /* `amount` is the bits for each sample */
    ITEM_COLOUR_SAMPLES, /* `amount` is as ss_format_colour_samples() gives it */
    ITEM_INTERLACING,    /* `type` is 1 if the top field comes first */
    ITEM_PRIMARIES,      /* `type` is an AVColorPrimaries */
    ITEM_TRANSFER,       /* `type` is an AVColorTransferCharacteristic */
} ItemKind;

/* The `track` of what belongs to the file, or to the pictures of the video. */
enum { NO_TRACK = -1 };

typedef struct {
    ItemKind kind;
    int track; /* the index of the source's stream */
    int type;
    const char *tag; /* the key of an ITEM_TAG, in lower case; otherwise NULL */
} ItemKey;

typedef struct {
    ItemKey key;
    int amount; /* a clip keeps the item only if it has at least as much */
    bool kept;
} InventoryItem;

typedef struct {
    GPtrArray *items;   /* in the order in which they were found */
    GHashTable *by_key; /* the same items */
    int video_track;
} Inventory;

/* Starts an inventory with what the container says. */
void ss_inventory_take(Inventory *inventory, const Input *input);

/* Adds what a decoded frame has, but for transparency, which takes a search of its pixels. */
void ss_inventory_add_frame(Inventory *inventory, const AVFrame *frame);

/* Adds only the properties of the picture, and not the data that travels with it. */
void ss_inventory_add_picture(Inventory *inventory, const AVFrame *frame);

void ss_inventory_add_packet(Inventory *inventory, const AVPacket *packet);
void ss_inventory_add(Inventory *inventory, ItemKey key, int amount);

/* NULL if the inventory has no such item. */
InventoryItem *ss_inventory_find(const Inventory *inventory, ItemKey key);

/* Does nothing if the inventory has no such item. */
void ss_inventory_keep(Inventory *inventory, ItemKey key);

/* Safe on a zeroed one. */
void ss_inventory_free(Inventory *inventory);
