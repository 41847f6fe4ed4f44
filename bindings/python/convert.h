/* Results as plain Python objects, whose keys are the fields of the classes in shotseg/_types.py. */
#pragma once

#include <Python.h>

#include "shotseg.h"

/* A new dict; NULL with an exception set on failure. */
PyObject *result_to_python(const shotseg_result *result);

/* Messages and paths hold a file's name, which need not be UTF-8. None for NULL. */
PyObject *text_to_python(const char *text);
