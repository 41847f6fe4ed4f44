/* `--describe ocr` reads slates, captions and slides from a few frames of each shot. text_lines.h finds what may be
 * lines of text, tesseract.h reads them, and only what it reads with confidence is kept. */
#pragma once

#include "vision/describe/describe.h"

extern const Describer OCR_DESCRIBER;
