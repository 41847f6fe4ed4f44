#include "base/embed.h"
#include "classifier/networks/model.h"

SS_EMBED(DEFAULT_MODEL, "models/default.model");
SS_EMBED(OPEN_MODEL, "models/open.model");
SS_EMBED(PAPER_MODEL, "models/paper.model");

const uint8_t *ss_builtin_model(shotseg_profile profile, bool open, size_t *size) {
    const char *const models[][2] = {
        {DEFAULT_MODEL, DEFAULT_MODEL_end}, {OPEN_MODEL, OPEN_MODEL_end}, {PAPER_MODEL, PAPER_MODEL_end}};
    const char *const *chosen = models[profile == SHOTSEG_PROFILE_PAPER ? 2 : open];
    *size = (uintptr_t)chosen[1] - (uintptr_t)chosen[0];
    return (const uint8_t *)chosen[0];
}
