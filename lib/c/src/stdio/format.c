/* Format strings, and the conversions of integers and strings. */
#include "format.h"
#include "../number/number.h"
#include "../string/vector.h"

/* Pieces are short, so this file does without memcpy and strlen, whose code for long runs is a tenth of a small
 * program. */
NOINLINE void __klc_put(struct output *out, const char *text, size_t length) {
    while (length) {
        if (UNLIKELY(out->next == out->end)) out->drain(out);
        char *to = out->next;
        size_t piece = MIN(MIN(length, 64), (size_t)(out->end - to));
        out->next += piece;
        move_short(to, text, piece);
        text += piece, length -= piece;
    }
}

/* The distance to the first `stop` or zero, or `limit` if that is less. */
INLINE size_t length_before(const char *text, char stop, size_t limit) {
    const char *p = align_down(text, 16);
    for (unsigned lanes = ~0U << (text - p);; lanes = ~0U) {
        unsigned found = MASK((BYTES(16, p) == SPLAT(16, 0)) | (BYTES(16, p) == SPLAT(16, stop))) & lanes;
        if (found) return MIN((size_t)(p + FIRST(found) - text), limit);
        if ((size_t)((p += 16) - text) >= limit) return limit;
    }
}

void __klc_put_repeated(struct output *out, char c, long count) {
    for (; count > 0; count--) put_char(out, c);
}

long __klc_open_field(struct output *out, const struct conversion *conversion, const char *prefix, size_t body_length) {
    long padding = conversion->width - (long)body_length;
    for (const char *p = prefix; *p; p++) padding--;
    if (!(conversion->flags & (LEFT | ZEROS))) __klc_put_repeated(out, ' ', padding);
    while (*prefix) put_char(out, *prefix++);
    if (conversion->flags & LEFT) return padding;
    if (conversion->flags & ZEROS) __klc_put_repeated(out, '0', padding);
    return 0;
}

static void format_text(struct output *out, struct conversion *conversion, const char *text, size_t length) {
    conversion->flags &= ~ZEROS;
    long after = conversion->width ? __klc_open_field(out, conversion, "", length) : 0;
    __klc_put(out, text, length);
    __klc_put_repeated(out, ' ', after);
}

static void format_string(struct output *out, struct conversion *conversion, const char *string) {
    size_t limit = (size_t)(long)conversion->precision;
    if (!string) string = limit >= 6 ? "(null)" : "";
    format_text(out, conversion, string, limit ? length_before(string, 0, limit) : 0);
}

/* `bits` is the width of a digit, or 0 for decimal. */
static void format_integer(struct output *out, struct conversion *conversion, uint64_t n, int bits,
                           const char *prefix) {
    int count = !n && !conversion->precision ? 0 : bits ? (63 - __builtin_clzl(n | 1)) / bits + 1 : count_digits(n);
    long zeros = MAX((long)conversion->precision - count, 0), after = 0;
    if (bits == 3 && conversion->flags & ALTERNATE && !zeros && (n || !count)) zeros = 1;
    if (conversion->precision >= 0) conversion->flags &= ~ZEROS;
    if (conversion->width || *prefix) after = __klc_open_field(out, conversion, prefix, zeros + count);
    __klc_put_repeated(out, '0', zeros);

    char spare[64];
    bool fits = out->end - out->next >= count;
    char *digits = fits ? out->next : spare;
    if (bits) {
        const char *alphabet = conversion->letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
        for (int i = count - 1; i >= 0; i--, n >>= bits) digits[i] = alphabet[n & ((1 << bits) - 1)];
    } else {
        __klc_write_digits(digits, n, count);
    }
    if (fits)
        out->next += count;
    else
        __klc_put(out, spare, count);
    __klc_put_repeated(out, ' ', after);
}

static inline bool is_float(char letter) { return (letter | 32) == 'a' || (unsigned)(letter | 32) - 'e' < 3; }

/* For a conversion of an integer, one more than the width of a digit as format_integer takes it. Otherwise 0. */
static inline int integer_kind(char letter) {
    static const unsigned char kinds['x' - 'B' + 1] = {['d' - 'B'] = 1, ['i' - 'B'] = 1, ['u' - 'B'] = 1,
                                                       ['b' - 'B'] = 2, ['B' - 'B'] = 2, ['o' - 'B'] = 4,
                                                       ['x' - 'B'] = 5, ['X' - 'B'] = 5, ['p' - 'B'] = 5};
    return (unsigned)letter - 'B' < sizeof kinds ? kinds[letter - 'B'] : 0;
}

/* Gives false if the letter is not a conversion. */
INLINE bool convert_other(struct output *out, struct conversion *conversion, va_list arguments, bool is_plain) {
    char letter = conversion->letter;
    bool is_rare = letter == 'c' || letter == 's'
                       ? conversion->length == 'l' || out->is_wide
                       : is_float(letter) || letter == 'C' || letter == 'S' || letter == 'm' || letter == 'n';
    if (!is_plain && is_rare)
        __klc_format_rare(out, conversion, arguments);
    else if (letter == 's')
        format_string(out, conversion, va_arg(arguments, const char *));
    else if (letter == 'c')
        format_text(out, conversion, &(char){(char)va_arg(arguments, int)}, 1);
    else if (letter == '%')
        put_char(out, '%');
    else
        return false;
    return true;
}

INLINE bool convert(struct output *out, struct conversion *conversion, va_list arguments, bool is_plain) {
    char letter = conversion->letter, length = conversion->length;
    int bits = integer_kind(letter) - 1;
    if (bits < 0) return convert_other(out, conversion, arguments, is_plain);
    char base[4] = {'0', letter};
    const char *prefix = base;
    if (letter == 'p') base[1] = 'x', length = 'l', conversion->flags |= ALTERNATE;

    /* Every integer takes a whole word of the argument list, whose upper bits may be anything. */
    int unused = !length ? 32 : length == 'h' ? 48 : length == 'H' ? 56 : 0;
    uint64_t n = (length == 'l' || length == 'L' ? va_arg(arguments, uint64_t) : va_arg(arguments, unsigned)) << unused;
    if (letter == 'd' || letter == 'i') {
        long value = (long)n >> unused;
        n = value < 0 ? -(uint64_t)value : (uint64_t)value;
        prefix = sign_prefix(value < 0, conversion->flags);
    } else if (!(n >>= unused) || !(conversion->flags & ALTERNATE) || letter == 'u' || letter == 'o') {
        prefix = "";
    }
    if (letter == 'p' && !n)
        format_text(out, conversion, "(nil)", 5);
    else
        format_integer(out, conversion, n, bits, prefix);
    return true;
}

/* Which arguments give a conversion its value, width and precision: a position from 1, the next one, or none. */
enum { NEXT = 0, NONE = -1 };
struct sources {
    int value, width, precision;
};

static inline unsigned flag_of(char c) {
    /* ' asks for thousands separators, which no locale of ours has. */
    enum { GROUPED = 32 };
    static const unsigned char flags['0' - ' ' + 1] = {
        [0] = SPACE,        ['#' - ' '] = ALTERNATE, ['\'' - ' '] = GROUPED,
        ['+' - ' '] = PLUS, ['-' - ' '] = LEFT,      ['0' - ' '] = ZEROS};
    return (unsigned)c - ' ' < sizeof flags ? flags[c - ' '] : 0;
}

/* size: [count] | * [position $] */
INLINE const char *parse_size(const char *p, int *size, int *source, bool is_plain) {
    if (*p != '*') return parse_count(p, size);
    *source = NEXT;
    return is_plain ? p + 1 : parse_position(p + 1, source);
}

/* conversion: % [position $] flags size [. size] [length] letter
 * Takes what follows the % and gives the address of the letter. */
INLINE const char *parse_conversion(const char *p, struct conversion *conversion, struct sources *sources,
                                    bool is_plain) {
    *conversion = (struct conversion){.precision = -1};
    *sources = (struct sources){NEXT, NONE, NONE};
    if (*p <= '9') {
        if (!is_plain) p = parse_position(p, &sources->value);
        for (unsigned flag; (flag = flag_of(*p)); p++) conversion->flags |= flag;
        p = parse_size(p, &conversion->width, &sources->width, is_plain);
        if (*p == '.') p = parse_size(p + 1, &conversion->precision, &sources->precision, is_plain);
    }
    p = parse_length(p, &conversion->length);
    conversion->letter = *p;
    return p;
}

/* Takes one argument off the list, whose type only the format can tell. */
static void skip_argument(const char *format, int position, va_list arguments) {
    struct conversion conversion;
    struct sources sources;
    while (*format) {
        if (*format++ != '%') continue;
        format = parse_conversion(format, &conversion, &sources, false);
        if (*format) format++;
        if (sources.value != position || !is_float(conversion.letter)) continue;
        if (conversion.length == 'L')
            (void)va_arg(arguments, long double);
        else
            (void)va_arg(arguments, double);
        return;
    }
    (void)va_arg(arguments, long);
}

COLD static void seek_argument(const char *format, int position, va_list all, va_list arguments) {
    va_copy(arguments, all);
    for (int i = 1; i < position; i++) skip_argument(format, i, arguments);
}

/* Copies the text up to the next % or the end, and gives its address. */
INLINE const char *copy_text(struct output *out, const char *p) {
    if (!*p || *p == '%') return p;
    /* Much of a format is one byte between conversions. */
    size_t length = !p[1] || p[1] == '%' ? 1 : length_before(p, '%', SIZE_MAX);
    if (length == 1)
        put_char(out, *p);
    else
        __klc_put(out, p, length);
    return p + length;
}

INLINE void format_all(struct output *out, const char *format, va_list all, va_list arguments, bool is_plain) {
    for (const char *p = format; *(p = copy_text(out, p)); p++) {
        const char *percent = p;
        struct conversion conversion;
        struct sources sources;
        p = parse_conversion(p + 1, &conversion, &sources, is_plain);
        if (sources.width != NONE) {
            if (!is_plain && sources.width != NEXT) seek_argument(format, sources.width, all, arguments);
            int width = va_arg(arguments, int);
            if (width < 0) conversion.flags |= LEFT;
            conversion.width = width < 0 ? -MAX(width, -INT_MAX) : width;
        }
        if (sources.precision != NONE) {
            if (!is_plain && sources.precision != NEXT) seek_argument(format, sources.precision, all, arguments);
            conversion.precision = va_arg(arguments, int);
        }
        if (!is_plain && sources.value != NEXT) seek_argument(format, sources.value, all, arguments);
        if (!*p) errno = EINVAL, out->failed = true;
        if (out->failed) break;
        if (!convert(out, &conversion, arguments, is_plain)) __klc_put(out, percent, p + 1 - percent);
    }
}

void __klc_format(struct output *out, const char *format, va_list all) {
    va_list arguments;
    va_copy(arguments, all);
    format_all(out, format, all, arguments, false);
    va_end(arguments);
}

void __klc_format_plain(struct output *out, const char *format, va_list arguments) {
    format_all(out, format, NULL, arguments, true);
}
