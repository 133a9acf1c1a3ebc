/* scanf. It looks at each byte before it takes it, so nothing has to be pushed back but a multibyte character. */
#include "scan.h"
#include "../locale/utf8.h"
#include "format.h"
#include <stdlib.h>

struct input {
    /* A window on a stream's buffer or on a string. */
    const unsigned char *next, *end;
    /* NULL for a string. */
    FILE *stream;
    /* What was taken before `start`. */
    const unsigned char *start;
    long taken;
    /* What the field's width still allows. */
    long allowed;
    bool is_wide;
    /* A read has failed or met the end, and is not tried again. */
    bool has_ended;
};

enum outcome { MATCHED, MISMATCH, INPUT_ENDED };

static void open_window(struct input *in) {
    in->start = in->next = in->stream->read;
    in->end = in->stream->read_end;
}

static void close_window(struct input *in) {
    in->taken += in->next - in->start;
    in->stream->read = (unsigned char *)in->next;
}

NOINLINE static bool extend(struct input *in) {
    if (in->has_ended) return false;
    if (in->stream) {
        close_window(in);
        in->has_ended = !__klc_refill(in->stream);
        open_window(in);
    } else {
        /* Measuring all of a long string on every call would make a loop over it quadratic. */
        in->end += strnlen((const char *)in->end, 128);
    }
    return in->next < in->end;
}

static inline int peek(struct input *in) {
    return in->allowed > 0 && (LIKELY(in->next < in->end) || extend(in)) ? *in->next : EOF;
}
static inline void advance(struct input *in) { in->next++, in->allowed--; }

static inline bool accept(struct input *in, int lower_case) {
    if (to_lower(peek(in)) != lower_case) return false;
    advance(in);
    return true;
}

static inline void skip_space(struct input *in) {
    while (is_space(peek(in))) in->next++;
}

/* The rest of what printf writes for one. */
COLD static enum outcome scan_null_pointer(struct input *in, void **result) {
    for (const char *p = "nil)"; *p; p++)
        if (!accept(in, *p)) return MISMATCH;
    if (result) *result = NULL;
    return MATCHED;
}

static enum outcome scan_integer(struct input *in, const struct conversion *conversion, void *result) {
    char letter = conversion->letter;
    if (UNLIKELY(letter == 'p') && accept(in, '(')) return scan_null_pointer(in, result);
    unsigned base = letter == 'd' || letter == 'u' ? 10
                    : letter == 'o'                ? 8
                    : letter == 'b'                ? 2
                    : letter == 'i'                ? 0
                                                   : 16;
    bool is_negative = peek(in) == '-', has_digits = false, overflowed = false;
    if (is_negative || peek(in) == '+') advance(in);
    if (base % 16 == 0) {
        has_digits = accept(in, '0');
        base = has_digits && accept(in, 'x') ? 16 : base ? base : has_digits ? 8 : 10;
    }
    unsigned long n = 0;
    for (unsigned digit; (digit = digit_value(peek(in))) < base; advance(in), has_digits = true) {
        if (UNLIKELY(n >> 58) && n > (ULONG_MAX - digit) / base) overflowed = true;
        n = n * base + digit;
    }
    if (!has_digits) return MISMATCH;
    bool is_signed = letter == 'd' || letter == 'i';
    unsigned long limit = is_signed ? (unsigned long)LONG_MAX + is_negative : ULONG_MAX;
    if (overflowed || n > limit)
        n = limit, errno = ERANGE;
    else if (is_negative)
        n = -n;
    if (result) store_integer(result, letter == 'p' ? 'l' : conversion->length, n);
    return MATCHED;
}

/* Bytes that start in the caller's memory and move to the heap if they may and must. */
struct token {
    char *bytes;
    size_t length, capacity;
    bool is_on_heap, is_lost;
};

NOINLINE static bool grow_token(struct token *token) {
    char *grown = realloc(token->is_on_heap ? token->bytes : NULL, 2 * token->capacity + 32);
    token->is_lost |= !grown;
    if (!grown) return false;
    if (!token->is_on_heap && token->length) memcpy(grown, token->bytes, token->length);
    token->bytes = grown;
    token->capacity = 2 * token->capacity + 32;
    token->is_on_heap = true;
    return true;
}

static inline void append(struct token *token, int byte) {
    if (LIKELY(token->length < token->capacity) || grow_token(token)) token->bytes[token->length++] = (char)byte;
}

static inline bool collect(struct input *in, struct token *token, int lower_case) {
    if (!accept(in, lower_case)) return false;
    append(token, lower_case);
    return true;
}

static bool collect_word(struct input *in, struct token *token, const char *word) {
    while (*word && collect(in, token, *word)) word++;
    return !*word;
}

static bool collect_digits(struct input *in, struct token *token, unsigned base) {
    size_t before = token->length;
    for (int c; digit_value(c = peek(in)) < base; advance(in)) append(token, c);
    return token->length > before;
}

static void collect_sign(struct input *in, struct token *token) {
    if (!collect(in, token, '-')) collect(in, token, '+');
}

/* Takes the longest input that could begin a number, and says whether strtod can make one of it. */
static bool collect_float(struct input *in, struct token *token) {
    collect_sign(in, token);
    if (collect(in, token, 'n')) return collect_word(in, token, "an");
    if (collect(in, token, 'i'))
        return collect_word(in, token, "nf") && (!collect(in, token, 'i') || collect_word(in, token, "nity"));
    bool has_digits = collect(in, token, '0'), is_hexadecimal = has_digits && collect(in, token, 'x');
    unsigned base = is_hexadecimal ? 16 : 10;
    has_digits = collect_digits(in, token, base) || (has_digits && !is_hexadecimal);
    if (collect(in, token, '.')) has_digits |= collect_digits(in, token, base);
    if (has_digits && collect(in, token, is_hexadecimal ? 'p' : 'e')) {
        collect_sign(in, token);
        collect_digits(in, token, 10);
    }
    return has_digits;
}

NOINLINE static enum outcome scan_float(struct input *in, const struct conversion *conversion, void *result) {
    char on_stack[128];
    struct token token = {.bytes = on_stack, .capacity = sizeof on_stack};
    bool matched = collect_float(in, &token);
    append(&token, 0);
    matched &= !token.is_lost;
    if (matched && result) {
        if (conversion->length == 'L')
            *(long double *)result = strtold(token.bytes, NULL);
        else if (conversion->length == 'l')
            *(double *)result = strtod(token.bytes, NULL);
        else
            *(float *)result = strtof(token.bytes, NULL);
    }
    if (token.is_on_heap) free(token.bytes);
    return matched ? MATCHED : MISMATCH;
}

/* What %c, %s or %[ takes. For %[, the members and ranges are set..set_end in the format. */
struct selection {
    char letter;
    const char *set, *set_end;
    bool is_inverted, is_multibyte;
};

static int next_member(const struct selection *selection, const char **p) {
    wchar_t c = (unsigned char)**p;
    size_t length = selection->is_multibyte ? __klc_decode_utf8(&c, *p, selection->set_end - *p, &(mbstate_t){0}) : 1;
    *p += length <= MB_LEN_MAX ? length : 1;
    return c;
}

static bool is_in_set(const struct selection *selection, int c) {
    for (const char *p = selection->set; p < selection->set_end;) {
        int low = next_member(selection, &p), high = low;
        if (*p == '-' && p + 1 < selection->set_end) {
            const char *after = p + 1;
            int last = next_member(selection, &after);
            if (last >= low) high = last, p = after;
        }
        if (low <= c && c <= high) return true;
    }
    return false;
}

static inline bool selects(const struct selection *selection, int c) {
    if (selection->letter == 's') return !is_space(c);
    return selection->letter == 'c' || is_in_set(selection, c) != selection->is_inverted;
}

/* Takes one multibyte character if it is selected, as wide or as its bytes. */
NOINLINE static bool take_multibyte(struct input *in, const struct selection *selection, struct token *token,
                                    bool stores_wide) {
    mbstate_t state = {0};
    char bytes[MB_LEN_MAX];
    size_t length = 0, decoded = -2;
    wchar_t c;
    for (int byte; decoded == (size_t)-2 && (byte = peek(in)) != EOF; in->next++) {
        bytes[length] = (char)byte;
        decoded = (in->is_wide ? __klc_decode_utf8 : mbrtowc)(&c, &bytes[length++], 1, &state);
    }
    if (decoded > 1) return false;
    if (!selects(selection, c)) {
        if (!in->stream) return in->next -= length, false;
        close_window(in);
        for (; length; in->taken--) ungetc((unsigned char)bytes[--length], in->stream);
        open_window(in);
        return false;
    }
    in->allowed--;
    if (in->is_wide) in->taken -= length - 1;
    if (stores_wide) memcpy(bytes, &c, length = sizeof c);
    for (size_t i = 0; token && i < length; i++) append(token, bytes[i]);
    return true;
}

NOINLINE static enum outcome scan_text(struct input *in, const struct selection *selection, bool stores_wide,
                                       bool allocates, void *result) {
    struct token text = {.bytes = allocates ? NULL : result, .capacity = allocates ? 0 : SIZE_MAX},
                 *token = result ? &text : NULL;
    long allowed = in->allowed;
    if (selection->is_multibyte) {
        while (take_multibyte(in, selection, token, stores_wide)) continue;
    } else {
        for (int c; (c = peek(in)) != EOF && selects(selection, c); advance(in))
            if (token) append(token, c);
    }
    if (in->allowed == allowed) return MISMATCH;
    if (!token) return MATCHED;
    for (size_t i = 0; selection->letter != 'c' && i < (stores_wide ? sizeof(wchar_t) : 1); i++) append(token, 0);
    if (text.is_lost) {
        free(text.bytes);
        return MISMATCH;
    }
    if (allocates) memcpy(result, &text.bytes, sizeof text.bytes);
    return MATCHED;
}

/* Takes the address of the [ and gives that of the ], or of the format's end. */
static const char *parse_set(const char *p, struct selection *selection) {
    selection->is_inverted = *++p == '^';
    selection->set = p += selection->is_inverted;
    return selection->set_end = strchrnul(p + (*p == ']'), ']');
}

static void *argument_at(va_list all, int position) {
    va_list arguments;
    va_copy(arguments, all);
    while (--position) (void)va_arg(arguments, void *);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    return argument;
}

/* conversion: % [position $] [*] [width] [m] [length] letter
 * Takes the address of the %, and leaves that of the conversion's last byte. */
INLINE enum outcome convert(struct input *in, const char **format, va_list arguments, int *assigned) {
    struct conversion conversion;
    int position;
    const char *p = parse_position(*format + 1, &position);
    bool is_suppressed = *p == '*';
    p = parse_count(p + is_suppressed, &conversion.width);
    bool allocates = *p == 'm';
    p = parse_length(p + allocates, &conversion.length);
    if (*p == 'C' || *p == 'S') conversion.length = 'l';
    char letter = conversion.letter = (char)to_lower(*p);
    struct selection selection = {.letter = letter, .is_multibyte = in->is_wide || conversion.length == 'l'};
    if (letter == '[') p = parse_set(p, &selection);
    if (!*(*format = p)) return MISMATCH;

    void *result = is_suppressed ? NULL : position ? argument_at(arguments, position) : va_arg(arguments, void *);
    if (letter == 'n') {
        if (result) store_integer(result, conversion.length, in->taken + (in->next - in->start));
        return MATCHED;
    }
    if (letter != 'c' && letter != '[') skip_space(in);
    if (peek(in) == EOF) return INPUT_ENDED;
    in->allowed = conversion.width ? conversion.width : letter == 'c' ? 1 : LONG_MAX;
    enum outcome outcome;
    switch (letter) {
    case 'b':
    case 'd':
    case 'i':
    case 'o':
    case 'p':
    case 'u':
    case 'x': outcome = scan_integer(in, &conversion, result); break;
    case 'a':
    case 'e':
    case 'f':
    case 'g': outcome = scan_float(in, &conversion, result); break;
    case 'c':
    case 's':
    case '[': outcome = scan_text(in, &selection, conversion.length == 'l', allocates, result); break;
    default: outcome = MISMATCH;
    }
    *assigned += outcome == MATCHED && !is_suppressed;
    return outcome;
}

static enum outcome match_byte(struct input *in, unsigned char expected) {
    int c = peek(in);
    if (c != expected) return c == EOF ? INPUT_ENDED : MISMATCH;
    in->next++;
    if (in->is_wide && is_continuation(expected)) in->taken--;
    return MATCHED;
}

static int scan(struct input *in, const char *format, va_list arguments) {
    int assigned = 0;
    enum outcome outcome = MATCHED;
    for (; outcome == MATCHED && *format; format++) {
        in->allowed = LONG_MAX;
        if (is_space(*format)) {
            skip_space(in);
        } else if (*format != '%') {
            outcome = match_byte(in, *format);
        } else if (format[1] == '%') {
            skip_space(in);
            outcome = match_byte(in, *++format);
        } else {
            outcome = convert(in, &format, arguments, &assigned);
        }
    }
    return outcome == INPUT_ENDED && !assigned ? EOF : assigned;
}

int __klc_scan_stream(FILE *stream, const char *format, va_list arguments, bool is_wide) {
    HOLD_STREAM(stream);
    struct input in = {.stream = stream, .is_wide = is_wide};
    open_window(&in);
    int result = scan(&in, format, arguments);
    close_window(&in);
    return result;
}

int __klc_scan_string(const char *string, const char *format, va_list arguments, bool is_wide) {
    const unsigned char *start = (const unsigned char *)string;
    struct input in = {.next = start, .end = start, .start = start, .is_wide = is_wide};
    return scan(&in, format, arguments);
}

int vfscanf(FILE *stream, const char *format, va_list arguments) {
    return __klc_scan_stream(stream, format, arguments, false);
}
int vsscanf(const char *string, const char *format, va_list arguments) {
    return __klc_scan_string(string, format, arguments, false);
}
int vscanf(const char *format, va_list arguments) { return vfscanf(stdin, format, arguments); }
int scanf(const char *format, ...) { RETURN_WITH_ARGUMENTS(format, vfscanf(stdin, format, arguments)); }
int fscanf(FILE *stream, const char *format, ...) { RETURN_WITH_ARGUMENTS(format, vfscanf(stream, format, arguments)); }
int sscanf(const char *string, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vsscanf(string, format, arguments));
}

/* The names that the headers give them, as glibc's do. */
ALIAS(__isoc99_scanf, scanf);
ALIAS(__isoc99_fscanf, fscanf);
ALIAS(__isoc99_sscanf, sscanf);
ALIAS(__isoc99_vscanf, vscanf);
ALIAS(__isoc99_vfscanf, vfscanf);
ALIAS(__isoc99_vsscanf, vsscanf);
ALIAS(__isoc23_scanf, scanf);
ALIAS(__isoc23_fscanf, fscanf);
ALIAS(__isoc23_sscanf, sscanf);
ALIAS(__isoc23_vscanf, vscanf);
ALIAS(__isoc23_vfscanf, vfscanf);
ALIAS(__isoc23_vsscanf, vsscanf);
