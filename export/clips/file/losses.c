#include "export/clips/file/losses.h"

#include "export/clips/file/read_back.h"
#include "export/clips/file/side_data.h"
#include "export/clips/picture/encoder_choice.h"
#include "export/clips/tracks/tracks.h"

#include <libavutil/pixdesc.h>

enum { MOST_TAGS_NAMED = 30 };

typedef struct {
    Split *split;
    const SplitSettings *settings;
    const Input *source;
    const PictureRecipe *recipe;
} LossContext;

static const char COPY_KEEPS_IT[] = "; --copy keeps it", MKV_KEEPS_IT[] = "; --container mkv keeps it";

/* Such as "audio track 2". For g_free(). */
static char *track_name(const Input *source, int index) {
    const AVStream *stream = source->format->streams[index];
    if (stream == source->stream)
        return g_strdup("the video");
    const char *type = av_get_media_type_string(stream->codecpar->codec_type);
    return g_strdup_printf("%s track %d", type ? type : "unknown", ss_track_number(source, stream) + 1);
}

static const char *why_track_is_lost(const LossContext *context, const AVStream *stream) {
    const AVCodecParameters *codec = stream->codecpar;
    if (codec->codec_type != AVMEDIA_TYPE_AUDIO && codec->codec_type != AVMEDIA_TYPE_SUBTITLE)
        return "";
    if (context->source->retimed)
        return ", which does not follow --frame-rate";
    if (codec->codec_type == AVMEDIA_TYPE_AUDIO)
        return ", which is empty or cannot be decoded";
    const bool mkv_holds_it = avformat_query_codec(ss_container_format(CONTAINER_MKV), codec->codec_id, 0) == 1;
    return mkv_holds_it && context->settings->container != CONTAINER_MKV ? MKV_KEEPS_IT : "";
}

static void warn_of_track(const LossContext *context, int index) {
    const AVStream *stream = context->source->format->streams[index];
    const enum AVMediaType type = stream->codecpar->codec_type;
    if (type == AVMEDIA_TYPE_AUDIO && context->settings->no_audio)
        return;
    if (type == AVMEDIA_TYPE_ATTACHMENT) {
        ss_split_warn(context->split, "the clips lack the file's attachments, such as fonts");
    } else if (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) {
        ss_split_warn(context->split, "the clips lack the file's cover picture");
    } else if (!ss_in_programme(context->source, stream)) {
        ss_split_warn(context->split, "the clips lack the tracks of the file's other programmes");
    } else {
        g_autofree char *name = track_name(context->source, index);
        ss_split_warn(context->split, "the clips lack %s (%s)%s", name, avcodec_get_name(stream->codecpar->codec_id),
                      why_track_is_lost(context, stream));
    }
}

static bool choice_keeps(EncoderChoice choice, const InventoryItem *item) {
    if (!choice.codec)
        return false;
    switch (item->key.kind) {
    case ITEM_TRANSPARENCY:
        return choice.kept.transparent;
    case ITEM_DEPTH:
        return choice.kept.depth >= item->amount;
    case ITEM_COLOUR_SAMPLES:
        return ss_format_colour_samples(choice.format) >= item->amount;
    case ITEM_INTERLACING:
        return choice.kept.interlaced;
    case ITEM_FRAME_DATA:
        return item->key.type == AV_FRAME_DATA_A53_CC && choice.kept.captioned;
    default:
        return false;
    }
}

/* Options that keep a property of the pictures, found by asking what each would choose. For g_free(). */
static char *picture_advice(const LossContext *context, const InventoryItem *item) {
    const PictureRecipe *recipe = context->recipe;
    if (!recipe->encoder)
        return g_strdup("; another --container may keep it");
    SplitSettings other = *context->settings;
    if (other.pixel_format || context->split->as_shown)
        return g_strdup("");
    if (!other.encoder) {
        other.encoder = recipe->encoder->name;
        const EncoderChoice named = ss_choose_encoder(&other, recipe->model, recipe->traits);
        if (named.format != recipe->format && choice_keeps(named, item))
            return g_strdup_printf("; --encoder %s keeps it", other.encoder);
    }
    other.encoder = NULL;
    for (other.container = CONTAINER_MOV; other.container <= CONTAINER_MKV; other.container++) {
        const EncoderChoice choice = ss_choose_encoder(&other, recipe->model, recipe->traits);
        if (choice.codec != recipe->encoder && choice_keeps(choice, item))
            return g_strdup_printf("; --encoder %s --container %s keeps it", choice.codec->name,
                                   ss_container_name(other.container));
    }
    if (item->key.kind == ITEM_DEPTH || item->key.kind == ITEM_COLOUR_SAMPLES)
        return g_strdup("; --encoder ffv1 --container mkv keeps it");
    return g_strdup(item->key.kind == ITEM_TRANSPARENCY ? "; --copy --container mkv keeps it" : COPY_KEEPS_IT);
}

static const char *frame_data_name(enum AVFrameSideDataType type) {
    switch (type) {
    case AV_FRAME_DATA_A53_CC:
        return "closed captions";
    case AV_FRAME_DATA_AFD:
        return "active format description";
    case AV_FRAME_DATA_DYNAMIC_HDR_PLUS:
        return "HDR10+ metadata";
    case AV_FRAME_DATA_DOVI_RPU_BUFFER:
    case AV_FRAME_DATA_DOVI_METADATA:
        return "Dolby Vision metadata";
    case AV_FRAME_DATA_SEI_UNREGISTERED:
        return "private data of its camera or encoder";
    default:
        return av_frame_side_data_name(type) ? av_frame_side_data_name(type) : "side data";
    }
}

/* For g_free(). */
static char *picture_item_name(const InventoryItem *item) {
    switch (item->key.kind) {
    case ITEM_TRANSPARENCY:
        return g_strdup("transparency (alpha)");
    case ITEM_DEPTH:
        return g_strdup_printf("depth of %d bits", item->amount);
    case ITEM_COLOUR_SAMPLES:
        return g_strdup_printf("colour resolution (%s)", item->amount == 16 ? "4:4:4" : "4:2:2");
    case ITEM_INTERLACING:
        return g_strdup("interlacing");
    case ITEM_PRIMARIES:
        return g_strdup_printf("colour primaries (%s)", av_color_primaries_name(item->key.type));
    case ITEM_TRANSFER:
        return g_strdup_printf("transfer function (%s)", av_color_transfer_name(item->key.type));
    case ITEM_FRAME_TAGS:
        return g_strdup("tags of single pictures, such as EXIF");
    default:
        return g_strdup(frame_data_name(item->key.type));
    }
}

static void warn_of_picture_item(const LossContext *context, const InventoryItem *item) {
    g_autofree char *name = picture_item_name(item);
    g_autofree char *advice = picture_advice(context, item);
    ss_split_warn(context->split, "the clips lack the video's %s%s", name, advice);
}

static void warn_of_side_data(const LossContext *context, ItemKey key) {
    g_autofree char *owner = track_name(context->source, key.track);
    const char *advice = "; another --container may keep it";
    if (context->split->as_shown)
        advice = "";
    else if (key.type == AV_PKT_DATA_DOVI_CONF && context->recipe->encoder)
        advice = COPY_KEEPS_IT;
    ss_split_warn(context->split, "the clips lack %s's %s%s", owner, ss_side_data_name(key.type), advice);
}

static const char *mkv_advice(const LossContext *context) {
    return context->settings->container == CONTAINER_MKV ? "" : "; --container mkv may keep it";
}

static void warn_of_role(const LossContext *context, ItemKey key) {
    g_autofree char *owner = track_name(context->source, key.track);
    const char *role = av_disposition_to_string(key.type);
    ss_split_warn(context->split, "the clips do not mark %s as \"%s\"%s", owner, role ? role : "?",
                  mkv_advice(context));
}

static void warn_of_item(const LossContext *context, const InventoryItem *item) {
    Split *split = context->split;
    switch (item->key.kind) {
    case ITEM_TRACK:
        warn_of_track(context, item->key.track);
        break;
    case ITEM_ROLE:
        warn_of_role(context, item->key);
        break;
    case ITEM_SIDE_DATA:
    case ITEM_PACKET_DATA:
        warn_of_side_data(context, item->key);
        break;
    case ITEM_CHAPTERS:
        ss_split_warn(split, "the clips lack the file's chapters");
        break;
    case ITEM_TRACK_GROUPS:
        ss_split_warn(split, "the clips lack the grouping of the file's tracks");
        break;
    case ITEM_DATE:
        ss_split_warn(split, "the clips lack the date of the recording");
        break;
    case ITEM_TIMECODE:
        ss_split_warn(split, "the clips lack the video's timecode");
        break;
    case ITEM_REEL:
        ss_split_warn(split, "the clips lack the name of the reel%s", mkv_advice(context));
        break;
    case ITEM_LOCATION:
        ss_split_warn(split, "the clips lack the location of the recording%s",
                      context->settings->keep_location ? mkv_advice(context)
                                                       : ", which is private; --keep-location keeps it");
        break;
    default:
        warn_of_picture_item(context, item);
    }
}

static void warn_of_tags(const LossContext *context, const GPtrArray *keys) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < MIN(keys->len, MOST_TAGS_NAMED); i++)
        g_string_append_printf(names, "%s\"%s\"", i ? ", " : "", (const char *)keys->pdata[i]);
    if (keys->len > MOST_TAGS_NAMED)
        g_string_append_printf(names, " and %u more", keys->len - MOST_TAGS_NAMED);
    const bool several = keys->len > 1;
    const char *advice = several ? "; --container mkv keeps them" : MKV_KEEPS_IT;
    ss_split_warn(context->split, "the clips lack the %s %s%s", several ? "tags" : "tag", names->str,
                  context->settings->container == CONTAINER_MKV ? "" : advice);
}

/* What belongs to a lost track is not named apart from it. */
static bool needs_warning(const Inventory *inventory, const InventoryItem *item) {
    if (item->kept)
        return false;
    if (item->key.track == NO_TRACK || item->key.kind == ITEM_TRACK)
        return true;
    const InventoryItem *track = ss_inventory_find(inventory, (ItemKey){ITEM_TRACK, item->key.track});
    return track && track->kept;
}

/* Two clips with the same summary have lost the same things. For g_free(). */
static char *summary_of(const Muxer *muxer, const PictureRecipe *recipe) {
    GString *summary = g_string_new(recipe->encoder ? recipe->encoder->name : "");
    g_string_append_printf(summary, " %d %d ", recipe->format, recipe->traits.interlaced);
    for (guint i = 0; i < muxer->tracks->len; i++)
        g_string_append_c(summary, g_array_index(muxer->tracks, MuxedTrack, i).has_packets ? '+' : '-');
    for (guint i = 0; i < muxer->inventory.items->len; i++) {
        const InventoryItem *item = muxer->inventory.items->pdata[i];
        g_string_append_printf(summary, " %d,%d,%d,%d,%d", item->key.kind, item->key.track, item->key.type,
                               item->amount, item->kept);
    }
    return g_string_free(summary, FALSE);
}

void ss_report_losses(LossReporter *reporter, Muxer *muxer, const Input *source, const PictureRecipe *recipe) {
    if (!reporter->checked)
        reporter->checked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!g_hash_table_add(reporter->checked, summary_of(muxer, recipe)))
        return;
    if (!ss_read_back(muxer)) {
        ss_split_warn(muxer->split, "%s cannot be decoded again; try another --container", muxer->clip->name);
        return;
    }
    const LossContext context = {muxer->split, muxer->split->settings, source, recipe};
    g_autoptr(GPtrArray) lost_tags = g_ptr_array_new();
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < muxer->inventory.items->len; i++) {
        const InventoryItem *item = muxer->inventory.items->pdata[i];
        if (!needs_warning(&muxer->inventory, item))
            continue;
        if (item->key.kind != ITEM_TAG)
            warn_of_item(&context, item);
        else if (g_hash_table_add(named, (char *)item->key.tag))
            g_ptr_array_add(lost_tags, (char *)item->key.tag);
    }
    if (lost_tags->len)
        warn_of_tags(&context, lost_tags);
}

void ss_loss_reporter_free(LossReporter *reporter) {
    g_clear_pointer(&reporter->checked, g_hash_table_unref);
}
