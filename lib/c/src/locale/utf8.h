/* Multibyte text is ASCII in the "C" locale and UTF-8 in every other. A wide character is a Unicode code point. */
#pragma once
#include "../internal.h"
#include <wchar.h>

enum { LAST_CHARACTER = 0x10ffff };

enum multibyte { AS_GLOBAL_LOCALE, ASCII_TEXT, UTF8_TEXT };

/* As setlocale and uselocale have them. */
extern bool __klc_global_locale_is_utf8;
extern _Thread_local enum multibyte __klc_thread_multibyte;

/* Whether the current locale is a UTF-8 one. */
static inline bool is_utf8(void) {
    return LIKELY(__klc_thread_multibyte == AS_GLOBAL_LOCALE) ? __klc_global_locale_is_utf8
                                                              : __klc_thread_multibyte == UTF8_TEXT;
}

static inline bool is_continuation(unsigned char byte) { return (byte & 0xc0) == 0x80; }

/* UTF-16 writes a code point past 0xffff as two surrogates, the high one first. */
static inline bool is_surrogate(uint32_t c) { return c - 0xd800 < 0x800; }
static inline bool is_high_surrogate(uint32_t c) { return c - 0xd800 < 0x400; }
static inline uint32_t high_surrogate(uint32_t c) { return 0xd800 + ((c - 0x10000) >> 10); }
static inline uint32_t low_surrogate(uint32_t c) { return 0xdc00 + (c & 0x3ff); }

/* Gives 0 if `low` is not a low surrogate. */
static inline uint32_t join_surrogates(uint32_t high, uint32_t low) {
    return low - 0xdc00 < 0x400 ? 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff)) : 0;
}

/* These two work whatever the locale. The first gives a length or -1; the second answers as mbrtowc does. */
int __klc_encode_utf8(char *to, uint32_t c);
size_t __klc_decode_utf8(wchar_t *result, const char *from, size_t size, mbstate_t *state);
