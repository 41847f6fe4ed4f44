#include "decode/source/editing_facts.h"

#include "base/list.h"

enum { MOST_STEPS = 1024, MOST_CHANNELS = 999, LARGEST_RATE_TERM = 100000 };

/* Steps this close to each other are one rate with a jittery clock. */
static const double JITTER = 0.08;

static int by_length(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* A phone's rate dips in poor light, and FFmpeg then reports a common multiple of its rates, such as 120 for 30 and
 * 24. The usual rate is the highest that a quarter of the frames reach. Only MP4 and QuickTime index every frame. */
static shotseg_ratio usual_frame_rate(const Input *input) {
    AVStream *stream = input->stream;
    const int steps = avformat_index_get_entries_count(stream) - 1, count = SS_MIN(steps, MOST_STEPS);
    if (count < 1 || !ss_demuxed_by(input, "mov"))
        return (shotseg_ratio){0};
    double ticks[MOST_STEPS];
    for (int i = 0; i < count; i++) {
        const int place = (int)((int64_t)i * steps / count);
        const double earlier = (double)avformat_index_get_entry(stream, place)->timestamp;
        ticks[i] = (double)avformat_index_get_entry(stream, place + 1)->timestamp - earlier;
    }
    qsort(ticks, (size_t)count, sizeof *ticks, by_length);
    const double usual = ticks[count / 4];
    if (usual <= 0)
        return (shotseg_ratio){0};
    double sum = 0;
    int alike = 0;
    for (int i = 0; i < count; i++) {
        if (fabs(ticks[i] / usual - 1) <= JITTER) {
            sum += ticks[i];
            alike++;
        }
    }
    const AVRational rate = av_d2q(alike / (sum * av_q2d(stream->time_base)), LARGEST_RATE_TERM);
    return rate.num > 0 && rate.den > 0 ? (shotseg_ratio){rate.num, rate.den} : (shotseg_ratio){0};
}

static void place_streams(Input *input) {
    shotseg_video *video = &input->video;
    const AVProgram *programme = av_find_program_from_stream(input->format, NULL, input->stream->index);
    video->stream_index = input->stream->index;
    video->audio_index = -1;
    for (unsigned i = 0; i < input->format->nb_streams; i++) {
        const AVCodecParameters *codec = input->format->streams[i]->codecpar;
        video->video_tracks += codec->codec_type == AVMEDIA_TYPE_VIDEO;
        if (codec->codec_type != AVMEDIA_TYPE_AUDIO)
            continue;
        video->audio_channels += SS_CLAMP(codec->ch_layout.nb_channels, 1, MOST_CHANNELS);
        video->audio_channels = SS_MIN(video->audio_channels, MOST_CHANNELS);
        if (video->audio_index < 0 && av_find_program_from_stream(input->format, NULL, (int)i) == programme)
            video->audio_index = (int)i;
    }
}

/* The value of the first of these tags that the file has; NULL if it has none. */
static const char *first_tag(const Input *input, const char *const *keys) {
    for (; *keys; keys++) {
        const AVDictionaryEntry *tag = av_dict_get(input->format->metadata, *keys, NULL, 0);
        if (tag && *tag->value)
            return tag->value;
    }
    return NULL;
}

void ss_add_editing_facts(Input *input) {
    shotseg_video *video = &input->video;
    place_streams(input);
    video->usual_frame_rate = usual_frame_rate(input);
    const AVRational own = av_guess_frame_rate(input->format, input->stream, NULL);
    if (input->retimed && own.num > 0 && own.den > 0)
        video->file_frame_rate = (shotseg_ratio){own.num, own.den};
    video->title = first_tag(input, (const char *[]){"title", NULL});
    video->date = first_tag(input, (const char *[]){"date", "date_recorded", "creation_time", NULL});
    video->rights = first_tag(input, (const char *[]){"copyright", NULL});
}
