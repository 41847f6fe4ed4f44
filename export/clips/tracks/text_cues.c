#include "export/clips/tracks/text_cues.h"

enum {
    LONGEST_CUE = 1 << 16, /* bytes */
    MOST_AT_ONCE = 16,
    FIELDS_BEFORE_TEXT = 8, /* in an ASS event: order, layer, style, name, three margins and an effect */
};

typedef struct {
    int64_t start, end;
    char *ass;
} TextEvent;

static void clear_event(gpointer event) {
    g_free(((TextEvent *)event)->ass);
}

int ss_text_cues_open(TextCues *cues, const AVCodecParameters *source, enum AVCodecID codec, AVCodecParameters *form) {
    *cues =
        (TextCues){avcodec_alloc_context3(avcodec_find_decoder(source->codec_id)),
                   avcodec_alloc_context3(avcodec_find_encoder(codec)), g_array_new(FALSE, FALSE, sizeof(TextEvent))};
    g_array_set_clear_func(cues->events, clear_event);
    AVCodecContext *decoder = cues->decoder, *encoder = cues->encoder;
    if (!decoder || !encoder)
        return AVERROR(ENOMEM);
    decoder->pkt_timebase = encoder->time_base = AV_TIME_BASE_Q;
    int status = avcodec_parameters_to_context(decoder, source);
    if (status < 0)
        return status;
    status = avcodec_open2(decoder, NULL, NULL);
    if (status < 0)
        return status;
    encoder->subtitle_header = (uint8_t *)av_strdup((const char *)decoder->subtitle_header);
    encoder->subtitle_header_size = encoder->subtitle_header ? decoder->subtitle_header_size : 0;
    status = avcodec_open2(encoder, NULL, NULL);
    if (status < 0)
        return status;
    return avcodec_parameters_from_context(form, encoder);
}

static const char *text_of(const char *ass) {
    for (int field = 0; field < FIELDS_BEFORE_TEXT && strchr(ass, ','); field++)
        ass = strchr(ass, ',') + 1;
    return ass;
}

void ss_text_cues_add(TextCues *cues, AVPacket *packet) {
    AVSubtitle cue;
    int found = 0;
    if (avcodec_decode_subtitle2(cues->decoder, &cue, &found, packet) < 0)
        cues->lost_some = true;
    if (!found)
        return;
    for (unsigned i = 0; i < cue.num_rects && cue.pts != AV_NOPTS_VALUE; i++) {
        if (!cue.rects[i]->ass || !*text_of(cue.rects[i]->ass))
            continue;
        const TextEvent event = {av_sat_add64(cue.pts, cue.start_display_time * 1000LL),
                                 av_sat_add64(cue.pts, cue.end_display_time * 1000LL), g_strdup(cue.rects[i]->ass)};
        g_array_append_val(cues->events, event);
    }
    avsubtitle_free(&cue);
}

static int encode_event(TextCues *cues, TextEvent event, GPtrArray *packets) {
    AVSubtitleRect text = {.type = SUBTITLE_ASS, .ass = event.ass};
    AVSubtitleRect *texts = &text;
    const AVSubtitle cue = {.format = 1, .num_rects = 1, .rects = &texts, .pts = event.start};
    g_autofree uint8_t *bytes = g_malloc(LONGEST_CUE);
    const int size = avcodec_encode_subtitle(cues->encoder, bytes, LONGEST_CUE, &cue);
    if (size < 0)
        cues->lost_some = true;
    if (size <= 0)
        return 0;
    AVPacket *packet = av_packet_alloc();
    if (!packet)
        return AVERROR(ENOMEM);
    g_ptr_array_add(packets, packet);
    const int status = av_new_packet(packet, size);
    if (status < 0)
        return status;
    memcpy(packet->data, bytes, (size_t)size);
    packet->pts = event.start;
    packet->duration = av_sat_sub64(event.end, event.start);
    return 0;
}

/* The events that are on screen at a moment, in the order in which they came. */
typedef struct {
    const TextEvent *events[MOST_AT_ONCE];
    int count;
} ShownEvents;

static void remove_ended(ShownEvents *shown, int64_t now) {
    int kept = 0;
    for (int i = 0; i < shown->count; i++)
        if (shown->events[i]->end > now)
            shown->events[kept++] = shown->events[i];
    shown->count = kept;
}

/* In ASS, {\r} resets the style and \N breaks the line. */
static int encode_together(TextCues *cues, const ShownEvents *shown, int64_t start, int64_t end, GPtrArray *packets) {
    g_autoptr(GString) ass = g_string_new(shown->events[0]->ass);
    for (int i = 1; i < shown->count; i++)
        g_string_append_printf(ass, "{\\r}\\N%s", text_of(shown->events[i]->ass));
    return encode_event(cues, (TextEvent){start, end, ass->str}, packets);
}

static int encode_without_overlaps(TextCues *cues, GPtrArray *packets) {
    const TextEvent *events = (const TextEvent *)cues->events->data;
    const guint count = cues->events->len;
    ShownEvents shown = {0};
    guint next = 0;
    int status = 0;
    for (int64_t now = INT64_MIN; status >= 0 && (next < count || shown.count);) {
        int64_t change = next < count ? events[next].start : INT64_MAX;
        for (int i = 0; i < shown.count; i++)
            change = MIN(change, shown.events[i]->end);
        if (shown.count && change > now)
            status = encode_together(cues, &shown, now, change, packets);
        now = change;
        remove_ended(&shown, now);
        if (next == count || events[next].start > now)
            continue;
        if (shown.count < MOST_AT_ONCE)
            shown.events[shown.count++] = &events[next];
        else
            cues->lost_some = true;
        next++;
    }
    return status;
}

static gint by_start(gconstpointer first, gconstpointer second) {
    const TextEvent *a = first, *b = second;
    return (a->start > b->start) - (a->start < b->start);
}

/* An event that states no length stays until the next. */
static void give_lengths(GArray *events) {
    TextEvent *event = (TextEvent *)events->data;
    for (guint i = 0; i < events->len; i++)
        if (event[i].end <= event[i].start)
            event[i].end = i + 1 < events->len ? event[i + 1].start : av_sat_add64(event[i].start, AV_TIME_BASE);
}

int ss_text_cues_encode(TextCues *cues, GPtrArray *packets) {
    g_array_sort(cues->events, by_start);
    give_lengths(cues->events);
    if (cues->encoder->codec_id == AV_CODEC_ID_MOV_TEXT)
        return encode_without_overlaps(cues, packets);
    int status = 0;
    for (guint i = 0; i < cues->events->len && status >= 0; i++)
        status = encode_event(cues, g_array_index(cues->events, TextEvent, i), packets);
    return status;
}

void ss_text_cues_close(TextCues *cues) {
    avcodec_free_context(&cues->decoder);
    avcodec_free_context(&cues->encoder);
    g_clear_pointer(&cues->events, g_array_unref);
}
