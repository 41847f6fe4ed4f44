#include "vision/stills/hdr.h"

bool ss_hdr_prepare(Runner *runner, const Stack *stack, const double *times, const Response *response, float *radiance,
                    HdrJob *job, shotseg_error *error) {
    *job = (HdrJob){.values = area_of(stack->size) * 3, .exposures = stack->count};
    for (int i = 0; i < stack->count; i++) {
        job->log_times[i] = (float)log(times[i]);
        if (times[i] < times[job->shortest])
            job->shortest = i;
        if (times[i] > times[job->longest])
            job->longest = i;
    }
    ss_runner_begin(runner);
    job->samples = ss_runner_share(runner, stack->pixels, job->values * stack->count);
    job->response = ss_runner_share(runner, response, sizeof *response);
    job->radiance = ss_runner_output(runner, radiance, job->values * sizeof *radiance);
    return ss_runner_ready(runner, error);
}

bool ss_merge_exposures(Runner *runner, const Stack *stack, const double *times, const Response *response,
                        float *radiance, shotseg_error *error) {
    HdrJob job;
    if (!ss_hdr_prepare(runner, stack, times, response, radiance, &job, error))
        return false;
    runner->kernels->merge_exposures(&runner->launch, &job);
    return ss_runner_fetch(runner, radiance, job.radiance, job.values * sizeof *radiance, error);
}

static float luminance(const float *rgb) {
    return 0.2126f * rgb[0] + 0.7152f * rgb[1] + 0.0722f * rgb[2];
}

static uint8_t srgb(float linear) {
    const float level = linear <= 0.0031308f ? 12.92f * linear : 1.055f * powf(linear, 1 / 2.4f) - 0.055f;
    return (uint8_t)lroundf(255 * lesser(level, 1));
}

void ss_tone_map_radiance(const float *radiance, Extent size, uint8_t *rgb) {
    const float middle_gray = 0.18f;
    const double count = (double)area_of(size);
    double mean = 0, squares = 0;
    for (size_t i = 0; i < area_of(size); i++) {
        const double level = logf(luminance(radiance + 3 * i));
        mean += level / count;
        squares += level * level / count;
    }
    /* The wider the scene's range, the flatter the curve. */
    const float contrast = (float)(1 / sqrt(fmax(squares - mean * mean, 1))), key = (float)exp(mean);
    for (size_t i = 0; i < 3 * area_of(size); i += 3) {
        const float *pixel = radiance + i, light = luminance(pixel);
        const float response = middle_gray * powf(light / key, contrast);
        const float largest_unclipped_scale = 1 / greater(greater(pixel[0], pixel[1]), pixel[2]);
        const float scale = lesser(response / (1 + response) / light, largest_unclipped_scale);
        for (int channel = 0; channel < 3; channel++)
            rgb[i + channel] = srgb(scale * pixel[channel]);
    }
}
