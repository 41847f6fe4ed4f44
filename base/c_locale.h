/* Files and options write numbers with a decimal point, whatever locale the host program has set. */
#pragma once

#include <locale.h>

/* Puts the calling thread into the "C" locale until the end of the enclosing block. */
#define USE_C_LOCALE __attribute__((cleanup(ss_restore_locale), unused)) locale_t callers_locale = ss_use_c_locale()

locale_t ss_use_c_locale(void);
void ss_restore_locale(const locale_t *locale);
