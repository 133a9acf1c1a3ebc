/* The engine behind scanf and its family (C17 7.21.6.2). */
#pragma once
#include "stream.h"

/* With `is_wide`, for wscanf, the format and the input are UTF-8 whatever the locale, and counts are of characters. */
int __klc_scan_stream(FILE *stream, const char *format, va_list arguments, bool is_wide);
int __klc_scan_string(const char *string, const char *format, va_list arguments, bool is_wide);
