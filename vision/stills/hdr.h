/* Radiance from bracketed exposures, by Debevec and Malik's method. */
#pragma once

#include "vision/stills/fusion.h"

/* The camera's response, from at least two exposures of different `times`. Fails if they share too few levels. */
bool ss_recover_response(const Stack *stack, const double *times, Response *response, shotseg_error *error);

/* Begins a job whose result ss_runner_fetch brings to `radiance`: three floats a pixel. At most MAX_EXPOSURES. */
bool ss_hdr_prepare(Runner *runner, const Stack *stack, const double *times, const Response *response, float *radiance,
                    HdrJob *job, shotseg_error *error);

bool ss_merge_exposures(Runner *runner, const Stack *stack, const double *times, const Response *response,
                        float *radiance, shotseg_error *error);

/* To sRGB, by a curve like Reinhard's that is the same all over the picture. */
void ss_tone_map_radiance(const float *radiance, Extent size, uint8_t *rgb);
