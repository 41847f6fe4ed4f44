#include "classifier/networks/perceptron.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct fann *ss_perceptron(const Layer *layers, int count) {
    /* Making a network reseeds rand(), so it is given a generator of its own meanwhile. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    const unsigned sizes[] = {layers[0].inputs, layers[0].outputs, layers[count - 1].outputs};
    pthread_mutex_lock(&lock);
    int32_t generator[8];
    char *hosts = initstate(1, (char *)generator, sizeof generator);
    struct fann *network = fann_create_standard_array(count + 1, sizes);
    setstate(hosts);
    pthread_mutex_unlock(&lock);
    if (!network)
        return NULL;
    fann_set_activation_function_hidden(network, FANN_SIGMOID_SYMMETRIC);
    fann_set_activation_steepness_hidden(network, 1);
    fann_set_activation_function_output(network, count == 1 ? FANN_LINEAR : FANN_SIGMOID);
    fann_set_activation_steepness_output(network, 1);
    /* FANN's own setter takes quadratic time. */
    float *weights = network->weights;
    for (int i = 0; i < count; i++)
        weights = mempcpy(weights, layers[i].weights, ss_layer_size(&layers[i]) * sizeof *weights);
    return network;
}

void ss_perceptron_free(struct fann *network) {
    if (network)
        fann_destroy(network);
}
