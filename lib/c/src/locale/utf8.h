/* Multibyte text is ASCII in the "C" locale and UTF-8 in every other. A wide character is a Unicode code point. */
#pragma once
#include "../internal.h"
#include <wchar.h>

/* Whether the current locale is a UTF-8 one. */
extern bool __klc_is_utf8;

static inline bool is_continuation(unsigned char byte) { return (byte & 0xc0) == 0x80; }

/* These two work whatever the locale. The first gives a length or -1; the second answers as mbrtowc does. */
int __klc_encode_utf8(char *to, uint32_t c);
size_t __klc_decode_utf8(wchar_t *result, const char *from, size_t size, mbstate_t *state);
