#include "export/clips/file/source_tags.h"

#include "export/clips/file/muxer.h"
#include "export/lists/tags.h"

/* QuickTime stores a timecode's frames a second in one byte. */
enum { MOST_TIMECODE_RATE = 255 };

typedef enum {
    TECHNICAL_KEYS,
    DATE_KEYS,
    UNSET_DATE_VALUE,
    LOCATION_KEYS,
    ISO_6709_VALUE,
    MADE_UP_PROGRAMME,
    TAG_PATTERNS
} TagPattern;

static const char *const PATTERNS[TAG_PATTERNS] = {
    [TECHNICAL_KEYS] =
        "^(encoder|encoder_options|software|duration|rotate|variant_bitrate"
        "|major_brand|minor_version|compatible_brands|vendor_id|handler_name|itunsmpb"            /* MP4 */
        "|bps|number_of_frames|number_of_bytes|_statistics_\\w+|source_id|stereo_mode|alpha_mode" /* Matroska */
        "|operational_pattern_ul|uid|generation_uid|\\w+_umid|company_name|toolkit_version_num"   /* MXF */
        "|product_(name|uid|version|version_num)|application_platform|modification_date"
        "|has(audio|video|metadata|keyframes|cuepoints)|(data|video|audio|file)size|canseektoend" /* FLV */
        "|lasttimestamp|lastkeyframe\\w+|metadatacreator"
        "|wmfsdk\\w+|isvbr|deviceconformancetemplate|aspectratio[xy]" /* ASF */
        ")(-\\w{2,3})?$",
    [DATE_KEYS] = "^(creation_time|date_recorded|com\\.apple\\.quicktime\\.creationdate)$",
    [UNSET_DATE_VALUE] = "^(1601|1904|1970)-01-01[T ]00:00:00", /* where containers' clocks start */
    [LOCATION_KEYS] = "location|gps|geo(?!metry)|latitude|longitude|altitude|coordinates|xyz|iso6709",
    [ISO_6709_VALUE] = "^[-+]\\d{2,6}(\\.\\d+)?[-+]\\d{3,7}(\\.\\d+)?([-+][\\d.]+)?(CRS\\w+)?/$",
    [MADE_UP_PROGRAMME] = "^Service\\d\\d$",
};

/* A pattern is compiled only once, since every tag is judged again for every clip. */
static bool matches(TagPattern pattern, const char *text) {
    static GRegex *compiled[TAG_PATTERNS];
    static GMutex lock;
    g_mutex_lock(&lock);
    if (!compiled[pattern])
        compiled[pattern] = g_regex_new(PATTERNS[pattern], G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    const GRegex *regex = compiled[pattern];
    g_mutex_unlock(&lock);
    return g_regex_match(regex, text, 0, NULL);
}

TagKind ss_tag_kind(const AVDictionaryEntry *tag) {
    if (matches(TECHNICAL_KEYS, tag->key))
        return TAG_TECHNICAL;
    if (matches(LOCATION_KEYS, tag->key) || matches(ISO_6709_VALUE, tag->value))
        return TAG_LOCATION;
    if (matches(DATE_KEYS, tag->key))
        return matches(UNSET_DATE_VALUE, tag->value) ? TAG_TECHNICAL : TAG_DATE;
    if (g_ascii_strcasecmp(tag->key, "timecode") == 0)
        return TAG_TIMECODE;
    if (g_ascii_strcasecmp(tag->key, "reel_name") == 0)
        return TAG_REEL;
    return TAG_PLAIN;
}

const AVDictionary *ss_programme_tags(const Input *source) {
    const AVProgram *programme = av_find_program_from_stream(source->format, NULL, source->stream->index);
    if (!programme)
        return NULL;
    /* FFmpeg makes up a name for a programme that has none. */
    const AVDictionaryEntry *name = av_dict_get(programme->metadata, "service_name", NULL, 0);
    return name && matches(MADE_UP_PROGRAMME, name->value) ? NULL : programme->metadata;
}

/* Containers know one date, "creation_time" in UTC. Other dates keep their own key and time zone as well. */
static void move_date(AVDictionary **tags, const AVDictionaryEntry *tag, int64_t microseconds) {
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) stated = g_date_time_new_from_iso8601(tag->value, utc);
    if (!stated) { /* a day or a year, which holds for the clip too */
        av_dict_set(tags, tag->key, tag->value, AV_DICT_DONT_OVERWRITE);
        return;
    }
    g_autoptr(GDateTime) moved = g_date_time_add(stated, microseconds);
    g_autoptr(GDateTime) universal = moved ? g_date_time_to_utc(moved) : NULL;
    if (!universal)
        return;
    g_autofree char *standard = g_date_time_format(universal, "%Y-%m-%dT%H:%M:%S.%fZ");
    g_autofree char *local = g_date_time_format(moved, "%Y-%m-%dT%H:%M:%S%z");
    av_dict_set(tags, "creation_time", standard, AV_DICT_DONT_OVERWRITE);
    av_dict_set(tags, tag->key, local, AV_DICT_DONT_OVERWRITE);
}

/* MP4 and QuickTime store coordinates only under the key "location". */
static void copy_location(AVDictionary **tags, const AVDictionaryEntry *tag) {
    av_dict_set(tags, tag->key, tag->value, 0);
    if (matches(ISO_6709_VALUE, tag->value))
        av_dict_set(tags, "location", tag->value, AV_DICT_DONT_OVERWRITE);
}

static void copy_plain_tags(AVDictionary **to, const AVDictionary *from) {
    for (const AVDictionaryEntry *tag = NULL; (tag = ss_next_tag(from, tag));)
        if (ss_tag_kind(tag) == TAG_PLAIN)
            av_dict_set(to, tag->key, tag->value, 0);
}

static void copy_date_and_location(AVDictionary **to, const AVDictionary *from, const Split *split, int64_t origin) {
    for (const AVDictionaryEntry *tag = NULL; (tag = ss_next_tag(from, tag));) {
        const TagKind kind = ss_tag_kind(tag);
        if (kind == TAG_DATE)
            move_date(to, tag, ss_microseconds(&split->result->video, origin));
        else if (kind == TAG_LOCATION && split->settings->keep_location)
            copy_location(to, tag);
    }
}

static void tag_shot(AVDictionary **tags, const Split *split, const Clip *clip) {
    json_auto_t *text = ss_shot_text(split->result, clip->shot);
    if (*ss_text_of(text, "title"))
        av_dict_set(tags, "title", ss_text_of(text, "title"), 0);
    if (*ss_text_of(text, "comment"))
        av_dict_set(tags, "comment", ss_text_of(text, "comment"), 0);
}

void ss_tag_clip(AVDictionary **tags, Split *split, const Clip *clip, const Input *source, int64_t origin) {
    copy_plain_tags(tags, ss_programme_tags(source));
    copy_plain_tags(tags, source->format->metadata);
    copy_date_and_location(tags, source->format->metadata, split, origin);
    for (unsigned i = 0; i < source->format->nb_streams; i++)
        copy_date_and_location(tags, source->format->streams[i]->metadata, split, origin);
    tag_shot(tags, split, clip);
    const EditClock *clock = &split->clock;
    if (clock->stated && clock->labels <= MOST_TIMECODE_RATE && !split->settings->shape.fps.num)
        av_dict_set(tags, "timecode", ss_timecode_at(clock, (shotseg_position){.pts = origin}).text, 0);
}

static void copy_tag(AVStream *stream, const char *key, const AVStream *source, const char *source_key) {
    const AVDictionaryEntry *tag = av_dict_get(source->metadata, source_key, NULL, 0);
    if (tag)
        av_dict_set(&stream->metadata, key, tag->value, 0);
}

void ss_tag_track(AVStream *stream, const Split *split, const AVStream *source) {
    copy_plain_tags(&stream->metadata, source->metadata);
    /* FFmpeg reads an MP4 track's title as "name", and MP4's players show the handler's name in its place. */
    av_dict_set(&stream->metadata, "name", NULL, 0);
    copy_tag(stream, "title", source, "name");
    copy_tag(stream, "title", source, "title");
    copy_tag(stream, "handler_name", source, "handler_name");
    copy_tag(stream, "handler_name", stream, "title");
    if (stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO)
        return;
    if (split->result->video.reel)
        av_dict_set(&stream->metadata, "reel_name", split->result->video.reel, 0);
    if (split->settings->copy) /* WebM stores transparency beside each packet, and announces it with this tag */
        copy_tag(stream, "alpha_mode", source, "alpha_mode");
}
