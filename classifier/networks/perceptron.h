/* A model's layers as FANN networks. */
#pragma once

#include "classifier/networks/model.h"

#include <floatfann.h>

/* One linear layer, or a tanh layer and a logistic one. Release with ss_perceptron_free. NULL if memory ran out. */
struct fann *ss_perceptron(const Layer *layers, int count);
void ss_perceptron_free(struct fann *network);
