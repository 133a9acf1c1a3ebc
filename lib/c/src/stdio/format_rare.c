/* The conversions that a program links only if a format may ask for them. */
#include "format.h"
#include "../locale/utf8.h"

/* Text of chars or of wide characters, and how much of it a precision lets through. */
struct text {
    const char *narrow;
    const wchar_t *wide;
    size_t limit;
    /* For %c, where a zero is a character like any other. */
    bool is_one_character;
};

/* Gives the next character's bytes and their count: 0 at the end, negative if it has no encoding. */
static int next_character(const struct output *out, struct text *text, char *bytes) {
    wchar_t c;
    if (text->wide) {
        c = *text->wide++;
    } else {
        size_t length = mbrtowc(&c, text->narrow, text->is_one_character ? 1 : MB_LEN_MAX, &(mbstate_t){0});
        if (length > MB_LEN_MAX) return fail(EILSEQ);
        text->narrow += length;
    }
    if (!c && !text->is_one_character) return 0;
    return out->is_wide ? __klc_encode_utf8(bytes, c) : (int)wcrtomb(bytes, c, NULL);
}

/* Gives the width of the text, and writes it if asked to. */
static size_t walk_text(struct output *out, struct text text, bool writes) {
    size_t width = 0;
    while (width < text.limit) {
        char bytes[MB_LEN_MAX];
        int length = next_character(out, &text, bytes);
        size_t units = out->is_wide ? 1 : length;
        out->failed |= length < 0;
        if (length <= 0 || units > text.limit - width) break;
        if (writes) __klc_put(out, bytes, length);
        width += units;
        if (text.is_one_character) break;
    }
    return width;
}

NOINLINE static void format_characters(struct output *out, struct conversion *conversion, va_list arguments) {
    bool is_wide = conversion->length == 'l' || conversion->letter < 'a';
    struct text text = {.limit = (size_t)(long)conversion->precision};
    wchar_t wide;
    char narrow;
    if (to_lower(conversion->letter) == 'c') {
        narrow = (char)(wide = va_arg(arguments, int));
        text = (struct text){&narrow, is_wide ? &wide : NULL, SIZE_MAX, true};
    } else {
        const void *string = va_arg(arguments, const void *);
        text.narrow = string ? string : "(null)";
        if (is_wide) text.wide = string;
    }
    size_t width = walk_text(out, text, false);
    if (out->failed) return;
    conversion->flags &= ~ZEROS;
    long after = __klc_open_field(out, conversion, "", width);
    walk_text(out, text, true);
    __klc_put_repeated(out, ' ', after);
}

NOINLINE static void format_error(struct output *out, struct conversion *conversion) {
    const char *message = ERROR_TEXT(errno);
    size_t length = strnlen(message, (size_t)(long)conversion->precision);
    conversion->flags &= ~ZEROS;
    long after = __klc_open_field(out, conversion, "", length);
    __klc_put(out, message, length);
    __klc_put_repeated(out, ' ', after);
}

void __klc_format_rare(struct output *out, struct conversion *conversion, va_list arguments) {
    switch (conversion->letter | 32) {
    case 'c':
    case 's': format_characters(out, conversion, arguments); break;
    case 'm': format_error(out, conversion); break;
    case 'n':
        /* Wide output is counted as it is drained. */
        if (out->is_wide) out->drain(out);
        store_integer(va_arg(arguments, void *), conversion->length, output_length(out));
        break;
    default:
        if (conversion->length == 'L')
            __klc_format_long_double(out, conversion, va_arg(arguments, long double));
        else
            __klc_format_double(out, conversion, va_arg(arguments, double));
    }
}
