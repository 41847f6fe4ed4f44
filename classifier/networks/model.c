/* The file is the line below, then little-endian 32-bit words: the profile, the three calibrations, the number of
 * layers, each layer's inputs, outputs, spacing and weights, and a CRC-32 of all before it. Format 1 has one
 * calibration for all gradual transitions, and its networks expect correlations through a box window. */
#include "classifier/networks/model.h"

#include "base/error.h"
#include "classifier/networks/network.h"
#include "classifier/networks/paper.h"
#include "compute/profile.h"

#include <errno.h>
#include <libavutil/crc.h>
#include <libavutil/intfloat.h>
#include <libavutil/intreadwrite.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char MAGIC[] = "shotseg-model/2\n";
enum { MAGIC_SIZE = sizeof MAGIC - 1, VERSION_AT = MAGIC_SIZE - 2, WORD = 4, LARGEST_FILE = 16 << 20 };

typedef struct {
    const uint8_t *at, *end;
    bool broken;
} Words;

static uint32_t read_word(Words *words, uint32_t largest) {
    words->broken |= words->end - words->at < WORD || AV_RL32(words->at) > largest;
    if (words->broken)
        return 0;
    words->at += WORD;
    return AV_RL32(words->at - WORD);
}

static float read_float(Words *words) {
    const float value = av_int2float(read_word(words, UINT32_MAX));
    words->broken |= !(fabsf(value) < 1e6f);
    return value;
}

static uint32_t checksum(const uint8_t *bytes, size_t size) {
    return ~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), UINT32_MAX, bytes, size);
}

Layer *ss_model_add_layer(Model *model, int inputs, int outputs, int spacing) {
    Layer *layer = &model->layers[model->layer_count];
    *layer = (Layer){inputs, outputs, spacing};
    layer->weights = calloc(ss_layer_size(layer), sizeof(float));
    if (!layer->weights)
        return NULL;
    model->layer_count++;
    return layer;
}

static int stored_calibrations(const Model *model) {
    return model->first_format ? ABRUPT_FAMILY : FAMILIES;
}

static bool read_model(Model *model, Words words, shotseg_error *error) {
    model->profile = read_word(&words, SHOTSEG_PROFILE_PAPER);
    for (int i = 0; i < stored_calibrations(model); i++) {
        model->calibrations[i].slope = read_float(&words);
        model->calibrations[i].offset = read_float(&words);
    }
    if (model->first_format)
        model->calibrations[ABRUPT_FAMILY] = model->calibrations[SLOW_FAMILY];
    for (uint32_t left = read_word(&words, MAX_LAYERS); left > 0 && !words.broken; left--) {
        const int inputs = (int)read_word(&words, 3 * MAX_LAYER_WIDTH),
                  outputs = (int)read_word(&words, MAX_LAYER_WIDTH);
        const int spacing = (int)read_word(&words, MAX_SPACING);
        words.broken |= !inputs || !outputs;
        if (words.broken)
            break;
        Layer *layer = ss_model_add_layer(model, inputs, outputs, spacing);
        if (!layer)
            return ss_out_of_memory(error);
        for (size_t i = 0; i < ss_layer_size(layer) && !words.broken; i++)
            layer->weights[i] = read_float(&words);
    }
    if (words.broken || words.at != words.end)
        return ss_fail(error, SHOTSEG_ERROR_MODEL, "the model is broken: a size or a weight is out of range");
    if (!(model->profile == SHOTSEG_PROFILE_PAPER ? ss_paper_fits(model) : ss_network_fits(model)))
        return ss_fail(error, SHOTSEG_ERROR_MODEL, "the model's layers do not fit its profile");
    return true;
}

bool ss_model_parse(Model *model, const uint8_t *bytes, size_t size, shotseg_error *error) {
    *model = (Model){0};
    if (size < MAGIC_SIZE + WORD || memcmp(bytes, MAGIC, VERSION_AT) != 0)
        return ss_fail(error, SHOTSEG_ERROR_MODEL, "not a shotseg model");
    model->first_format = memcmp(bytes + VERSION_AT, "1\n", 2) == 0;
    if (!model->first_format && memcmp(bytes, MAGIC, MAGIC_SIZE) != 0)
        return ss_fail(error, SHOTSEG_ERROR_MODEL, "the model's format is not one that this shotseg knows");
    model->checksum = AV_RL32(bytes + size - WORD);
    if (model->checksum != checksum(bytes, size - WORD))
        return ss_fail(error, SHOTSEG_ERROR_MODEL, "the model is damaged or truncated: its checksum is wrong");
    if (read_model(model, (Words){bytes + MAGIC_SIZE, bytes + size - WORD}, error))
        return true;
    ss_model_free(model);
    return false;
}

static bool parse_stream(Model *model, FILE *file, uint8_t *buffer, shotseg_error *error) {
    const size_t size = fread(buffer, 1, LARGEST_FILE, file);
    if (ferror(file))
        return ss_fail(error, SHOTSEG_ERROR_MODEL, "%s", strerror(errno));
    if (size == LARGEST_FILE)
        return ss_fail(error, SHOTSEG_ERROR_MODEL, "a model must be under %d MiB", LARGEST_FILE >> 20);
    return ss_model_parse(model, buffer, size, error);
}

static bool parse_file(Model *model, const char *path, shotseg_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return ss_fail(error, SHOTSEG_ERROR_MODEL, "%s", strerror(errno));
    uint8_t *buffer = malloc(LARGEST_FILE);
    if (!buffer) {
        fclose(file);
        return ss_out_of_memory(error);
    }
    const bool parsed = parse_stream(model, file, buffer, error);
    free(buffer);
    fclose(file);
    return parsed;
}

bool ss_is_builtin_model(const char *path) {
    return !path || strcmp(path, "default") == 0 || strcmp(path, "open") == 0;
}

static bool parse_named(Model *model, const char *path, shotseg_profile profile, shotseg_error *error) {
    if (!ss_is_builtin_model(path))
        return parse_file(model, path, error);
    size_t size;
    const uint8_t *bytes = ss_builtin_model(profile, path && strcmp(path, "open") == 0, &size);
    return ss_model_parse(model, bytes, size, error);
}

bool ss_model_load(Model *model, const char *path, shotseg_profile profile, shotseg_error *error) {
    *model = (Model){0};
    if (!parse_named(model, path, profile, error))
        goto failed;
    if (model->profile == profile)
        return true;
    ss_set_error(error, SHOTSEG_ERROR_MODEL, "the model is for the %s profile, not the %s one",
                 ss_profile(model->profile)->name, ss_profile(profile)->name);
    ss_model_free(model);
failed:
    ss_name_file(error, ss_is_builtin_model(path) ? "built-in model" : path);
    return false;
}

static void write_word(uint8_t **at, uint32_t word) {
    AV_WL32(*at, word);
    *at += WORD;
}

uint8_t *ss_model_bytes(const Model *model, size_t *size) {
    *size = MAGIC_SIZE + (3 + 2 * (size_t)stored_calibrations(model)) * WORD;
    for (int i = 0; i < model->layer_count; i++)
        *size += (3 + ss_layer_size(&model->layers[i])) * WORD;
    uint8_t *bytes = malloc(*size);
    if (!bytes)
        return NULL;
    uint8_t *at = mempcpy(bytes, MAGIC, MAGIC_SIZE);
    if (model->first_format)
        bytes[VERSION_AT] = '1';
    write_word(&at, model->profile);
    for (int i = 0; i < stored_calibrations(model); i++) {
        write_word(&at, av_float2int(model->calibrations[i].slope));
        write_word(&at, av_float2int(model->calibrations[i].offset));
    }
    write_word(&at, model->layer_count);
    for (const Layer *layer = model->layers; layer < model->layers + model->layer_count; layer++) {
        write_word(&at, layer->inputs);
        write_word(&at, layer->outputs);
        write_word(&at, layer->spacing);
        for (size_t i = 0; i < ss_layer_size(layer); i++)
            write_word(&at, av_float2int(layer->weights[i]));
    }
    write_word(&at, checksum(bytes, *size - WORD));
    return bytes;
}

void ss_model_free(Model *model) {
    for (int i = 0; i < model->layer_count; i++)
        free(model->layers[i].weights);
    model->layer_count = 0;
}
