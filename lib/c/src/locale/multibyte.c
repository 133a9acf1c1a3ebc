/* Conversion between multibyte and wide characters (C17 7.22.7, 7.28, 7.29.6; RFC 3629). */
#include "utf8.h"
#include <stdio.h>
#include <stdlib.h>
#include <uchar.h>

#define INVALID ((size_t)-1)
#define INCOMPLETE ((size_t)-2)
#define FROM_STATE ((size_t)-3)

bool __klc_global_locale_is_utf8;
_Thread_local enum multibyte __klc_thread_multibyte;

static int encoded_length(uint32_t c) { return c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4; }

int __klc_encode_utf8(char *to, uint32_t c) {
    if (c > 0x10ffff || is_surrogate(c)) return fail(EILSEQ);
    int length = encoded_length(c);
    for (int i = length - 1; i > 0; i--, c >>= 6) to[i] = (char)(0x80 | (c & 0x3f));
    to[0] = (char)(length == 1 ? c : 0xff00 >> length | c);
    return length;
}

static size_t invalid(mbstate_t *state) {
    *state = (mbstate_t){0};
    return fail(EILSEQ);
}

size_t __klc_decode_utf8(wchar_t *result, const char *from, size_t size, mbstate_t *state) {
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = from[i];
        if (state->__missing) {
            if (!is_continuation(byte)) return invalid(state);
            state->__value = state->__value << 6 | (byte & 0x3f);
            state->__missing--;
        } else {
            if (byte >= 0x80 && (byte < 0xc2 || byte > 0xf4)) return invalid(state);
            int length = byte < 0x80 ? 1 : byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4;
            *state = (mbstate_t){length - 1, length, length == 1 ? byte : byte & 0x7f >> length};
        }
        if (state->__missing) continue;
        uint32_t c = state->__value;
        if (encoded_length(c) != state->__length || c > 0x10ffff || is_surrogate(c)) return invalid(state);
        *state = (mbstate_t){0};
        if (result) *result = (wchar_t)c;
        return c ? i + 1 : 0;
    }
    return INCOMPLETE;
}

size_t mbrtowc(wchar_t *result, const char *from, size_t size, mbstate_t *state) {
    static mbstate_t own_state;
    if (!state) state = &own_state;
    if (!from) result = NULL, from = "", size = 1;
    if (!is_utf8() && size && (unsigned char)*from >= 0x80) return invalid(state);
    return __klc_decode_utf8(result, from, size, state);
}

size_t wcrtomb(char *to, wchar_t c, mbstate_t *state) {
    (void)state;
    if (!to) return 1;
    return !is_utf8() && (uint32_t)c >= 0x80 ? fail(EILSEQ) : __klc_encode_utf8(to, c);
}

size_t mbrlen(const char *from, size_t size, mbstate_t *state) {
    static mbstate_t own_state;
    return mbrtowc(NULL, from, size, state ? state : &own_state);
}

int mbtowc(wchar_t *result, const char *from, size_t size) {
    if (!from) return 0;
    size_t length = mbrtowc(result, from, size, &(mbstate_t){0});
    return length >= INCOMPLETE ? fail(EILSEQ) : (int)length;
}

int mblen(const char *from, size_t size) { return mbtowc(NULL, from, size); }
int wctomb(char *to, wchar_t c) { return to ? (int)wcrtomb(to, c, NULL) : 0; }
int mbsinit(const mbstate_t *state) { return !state || (!state->__missing && !state->__value); }
wint_t btowc(int c) { return (unsigned)c < 0x80 ? (wint_t)c : WEOF; }
int wctob(wint_t c) { return c < 0x80 ? (int)c : EOF; }
size_t __ctype_get_mb_cur_max(void) { return is_utf8() ? 4 : 1; }

size_t mbsnrtowcs(wchar_t *to, const char **source, size_t size, size_t limit, mbstate_t *state) {
    static mbstate_t own_state;
    if (!state) state = &own_state;
    /* Measuring leaves the state as it was. */
    mbstate_t copy = *state;
    const char *from = *source;
    size_t count = 0;
    for (; size && (!to || count < limit); count++) {
        size_t length = mbrtowc(to ? to + count : NULL, from, size, to ? state : &copy);
        if (length == INVALID) count = INVALID;
        if (length == INCOMPLETE) from += size;
        if (length == 0) from = NULL;
        if (length == 0 || length >= INCOMPLETE) break;
        from += length, size -= length;
    }
    if (to) *source = from;
    return count;
}

size_t wcsnrtombs(char *to, const wchar_t **source, size_t count, size_t limit, mbstate_t *state) {
    const wchar_t *from = *source;
    size_t size = 0;
    for (; count && (!to || size < limit); count--, from++) {
        char bytes[MB_LEN_MAX];
        size_t length = wcrtomb(bytes, *from, state);
        if (length == INVALID) size = INVALID;
        if (length == INVALID || (to && length > limit - size)) break;
        for (size_t i = 0; to && i < length; i++) to[size + i] = bytes[i];
        if (!*from) {
            from = NULL;
            break;
        }
        size += length;
    }
    if (to) *source = from;
    return size;
}

size_t mbsrtowcs(wchar_t *to, const char **source, size_t limit, mbstate_t *state) {
    return mbsnrtowcs(to, source, SIZE_MAX, limit, state);
}
size_t wcsrtombs(char *to, const wchar_t **source, size_t limit, mbstate_t *state) {
    return wcsnrtombs(to, source, SIZE_MAX, limit, state);
}
size_t mbstowcs(wchar_t *to, const char *from, size_t limit) { return mbsrtowcs(to, &from, limit, &(mbstate_t){0}); }
size_t wcstombs(char *to, const wchar_t *from, size_t limit) { return wcsrtombs(to, &from, limit, NULL); }

size_t mbrtoc32(char32_t *result, const char *from, size_t size, mbstate_t *state) {
    static mbstate_t own_state;
    return mbrtowc((wchar_t *)result, from, size, state ? state : &own_state);
}

size_t c32rtomb(char *to, char32_t c, mbstate_t *state) { return wcrtomb(to, (wchar_t)c, state); }

/* Between the halves of a surrogate pair, the state holds the one that is waiting. */
size_t mbrtoc16(char16_t *result, const char *from, size_t size, mbstate_t *state) {
    static mbstate_t own_state;
    if (!state) state = &own_state;
    wchar_t c = (wchar_t)state->__value;
    size_t length = FROM_STATE;
    if (c && !state->__missing)
        state->__value = 0;
    else if ((length = mbrtowc(&c, from, size, state)) >= INCOMPLETE || !from)
        return length;
    if (c > 0xffff) {
        state->__value = low_surrogate(c);
        c = high_surrogate(c);
    }
    if (result) *result = (char16_t)c;
    return length;
}

size_t c16rtomb(char *to, char16_t unit, mbstate_t *state) {
    static mbstate_t own_state;
    if (!state) state = &own_state;
    uint32_t high = state->__value;
    state->__value = 0;
    if (!to) return 1;
    if (high) return join_surrogates(high, unit) ? wcrtomb(to, join_surrogates(high, unit), state) : invalid(state);
    if (!is_high_surrogate(unit)) return wcrtomb(to, unit, state);
    state->__value = unit;
    return 0;
}
