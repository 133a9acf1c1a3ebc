/* Wide input and output (C17 7.29.2, 7.29.3). Formats are turned into UTF-8 for the engines that chars use.
 * A stream takes chars and wide characters in any mixture, so its orientation is only a record. */
#include "../locale/utf8.h"
#include "format.h"
#include "scan.h"
#include <stdlib.h>
#include <time.h>

int fwide(FILE *stream, int mode) {
    HOLD_STREAM(stream);
    if (mode && !(stream->flags & (WIDE_ORIENTED | BYTE_ORIENTED)))
        stream->flags |= mode > 0 ? WIDE_ORIENTED : BYTE_ORIENTED;
    return stream->flags & WIDE_ORIENTED ? 1 : stream->flags & BYTE_ORIENTED ? -1 : 0;
}

wint_t fputwc(wchar_t c, FILE *stream) {
    HOLD_STREAM(stream);
    fwide(stream, 1);
    char bytes[MB_LEN_MAX];
    /* A stream in the "C" locale shows what it cannot encode as a question mark. */
    int length = !is_utf8() && !(stream->flags & ALWAYS_UTF8) && (uint32_t)c >= 0x80 ? __klc_encode_utf8(bytes, '?')
                                                                                     : __klc_encode_utf8(bytes, c);
    if (length < 0) stream->flags |= HAS_ERROR;
    return length > 0 && fwrite(bytes, length, 1, stream) ? (wint_t)c : WEOF;
}

wint_t putwc(wchar_t c, FILE *stream) { return fputwc(c, stream); }
wint_t putwchar(wchar_t c) { return fputwc(c, stdout); }

int fputws(const wchar_t *string, FILE *stream) {
    HOLD_STREAM(stream);
    for (; *string; string++)
        if (fputwc(*string, stream) == WEOF) return EOF;
    return 1;
}

wint_t fgetwc(FILE *stream) {
    HOLD_STREAM(stream);
    fwide(stream, 1);
    mbstate_t state = {0};
    for (int byte; (byte = getc(stream)) != EOF || !mbsinit(&state);) {
        wchar_t c;
        /* The end of the file is as wrong in the middle of a character as any other byte that does not belong. */
        size_t length = mbrtowc(&c, &(char){(char)byte}, 1, &state);
        if (length <= 1) return c;
        if (length == (size_t)-2) continue;
        stream->flags |= HAS_ERROR;
        break;
    }
    return WEOF;
}

wint_t getwc(FILE *stream) { return fgetwc(stream); }
wint_t getwchar(void) { return fgetwc(stdin); }

wint_t ungetwc(wint_t c, FILE *stream) {
    HOLD_STREAM(stream);
    char bytes[MB_LEN_MAX];
    int length = c == WEOF ? -1 : wctomb(bytes, c);
    for (int i = length - 1; i >= 0; i--)
        if (ungetc((unsigned char)bytes[i], stream) == EOF) return WEOF;
    return length < 0 ? WEOF : c;
}

wchar_t *fgetws(wchar_t *line, int size, FILE *stream) {
    if (size <= 0) return NULL;
    HOLD_STREAM(stream);
    int length = 0;
    for (wint_t c = 0; c != '\n' && length < size - 1; line[length++] = c) {
        if ((c = fgetwc(stream)) != WEOF) continue;
        if (!length || !feof(stream)) return NULL;
        break;
    }
    line[length] = 0;
    return line;
}

/* The caller frees it. */
static char *to_utf8(const wchar_t *string) {
    char *text = malloc(4 * wcslen(string) + 1), *end = text;
    for (int length; text; end += length) {
        if ((length = __klc_encode_utf8(end, *string)) < 0) break;
        if (!*string++) return text;
    }
    free(text);
    return NULL;
}

/* Where wide text goes: a stream or, without one, an array. */
struct wide_destination {
    FILE *stream;
    wchar_t *array;
    size_t size;
    mbstate_t state;
};

static void drain_wide(struct output *out) {
    struct wide_destination *to = out->destination;
    for (const char *p = out->start; p < out->next; p++) {
        wchar_t c;
        if (__klc_decode_utf8(&c, p, 1, &to->state) > 1) continue;
        if (to->stream) out->failed |= fputwc(c, to->stream) == WEOF;
        if (out->count < to->size) to->array[out->count] = c;
        out->count++;
    }
    out->next = out->start;
}

static int print_wide(struct wide_destination *to, const wchar_t *wide_format, va_list arguments) {
    char buffer[256], *format = to_utf8(wide_format);
    struct output out = {
        buffer,          buffer,           buffer + sizeof buffer, .drain = drain_wide, .destination = to,
        .is_wide = true, .failed = !format};
    if (format) __klc_format(&out, format, arguments);
    drain_wide(&out);
    free(format);
    if (to->size) to->array[MIN(out.count, to->size - 1)] = 0;
    return out.failed || out.count > INT_MAX || (!to->stream && out.count >= to->size) ? -1 : (int)out.count;
}

int vfwprintf(FILE *stream, const wchar_t *format, va_list arguments) {
    HOLD_STREAM(stream);
    return print_wide(&(struct wide_destination){.stream = stream}, format, arguments);
}
int vswprintf(wchar_t *array, size_t size, const wchar_t *format, va_list arguments) {
    return print_wide(&(struct wide_destination){.array = array, .size = size}, format, arguments);
}
int vwprintf(const wchar_t *format, va_list arguments) { return vfwprintf(stdout, format, arguments); }
int wprintf(const wchar_t *format, ...) { RETURN_WITH_ARGUMENTS(format, vfwprintf(stdout, format, arguments)); }
int fwprintf(FILE *stream, const wchar_t *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vfwprintf(stream, format, arguments));
}
int swprintf(wchar_t *array, size_t size, const wchar_t *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vswprintf(array, size, format, arguments));
}

int vfwscanf(FILE *stream, const wchar_t *wide_format, va_list arguments) {
    fwide(stream, 1);
    char *format = to_utf8(wide_format);
    int result = format ? __klc_scan_stream(stream, format, arguments, true) : EOF;
    free(format);
    return result;
}

int vswscanf(const wchar_t *wide_string, const wchar_t *wide_format, va_list arguments) {
    char *string = to_utf8(wide_string), *format = to_utf8(wide_format);
    int result = string && format ? __klc_scan_string(string, format, arguments, true) : EOF;
    free(string);
    free(format);
    return result;
}

int vwscanf(const wchar_t *format, va_list arguments) { return vfwscanf(stdin, format, arguments); }
int wscanf(const wchar_t *format, ...) { RETURN_WITH_ARGUMENTS(format, vfwscanf(stdin, format, arguments)); }
int fwscanf(FILE *stream, const wchar_t *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vfwscanf(stream, format, arguments));
}
int swscanf(const wchar_t *string, const wchar_t *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vswscanf(string, format, arguments));
}

size_t wcsftime(wchar_t *result, size_t size, const wchar_t *wide_format, const struct tm *time) {
    char *format = to_utf8(wide_format), *text = reallocarray(NULL, size, 4);
    struct wide_destination to = {.array = result, .size = size};
    struct output out = {.start = text, .destination = &to};
    out.next = text + (format && text ? strftime(text, 4 * size, format, time) : 0);
    drain_wide(&out);
    free(format);
    free(text);
    if (out.count >= size) return 0;
    result[out.count] = 0;
    return out.count;
}

ALIAS(__isoc99_wscanf, wscanf);
ALIAS(__isoc99_fwscanf, fwscanf);
ALIAS(__isoc99_swscanf, swscanf);
ALIAS(__isoc99_vwscanf, vwscanf);
ALIAS(__isoc99_vfwscanf, vfwscanf);
ALIAS(__isoc99_vswscanf, vswscanf);

ALIAS(fgetwc_unlocked, fgetwc);
ALIAS(getwc_unlocked, getwc);
ALIAS(getwchar_unlocked, getwchar);
ALIAS(fputwc_unlocked, fputwc);
ALIAS(putwc_unlocked, putwc);
ALIAS(putwchar_unlocked, putwchar);
ALIAS(fgetws_unlocked, fgetws);
ALIAS(fputws_unlocked, fputws);
