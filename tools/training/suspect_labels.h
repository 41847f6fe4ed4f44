/* Labels that the pictures contradict. */
#pragma once

#include "tools/training/footage.h"

/* A fade with a cut on one side is often labelled as that cut alone, which would teach the network to overlook its
 * other side. Such labels become `ignore` spans. `size` is that of the analysed pictures. */
void ss_ignore_suspect_labels(Footage *footage, PictureSize size);

/* Moves each cut that is plainly labelled one frame early or late, as when its labeller numbered frames otherwise. */
void ss_align_cut_labels(Footage *footage, PictureSize size);
