/* printf and its family: the places that formatted text goes to. */
#include "format.h"
#include "stream.h"
#include <stdlib.h>
#include <string.h>

static int result_of(const struct output *out) {
    size_t length = output_length(out);
    return out->failed ? -1 : length > INT_MAX ? fail(EOVERFLOW) : (int)length;
}

static void drain_to_stream(struct output *out) {
    FILE *stream = out->destination;
    out->count = output_length(out);
    stream->write = (unsigned char *)out->next;
    out->failed |= !__klc_drain(stream);
    out->start = out->next = (char *)stream->buffer;
}

INLINE int print_to_stream(FILE *stream, const char *format, va_list arguments, formatter *engine) {
    HOLD_STREAM(stream);
    if (UNLIKELY(!stream->write) && !__klc_start_writing(stream)) return -1;
    char *start = (char *)stream->write, *end = (char *)stream->buffer + BUFFER_SIZE;
    struct output out = {.start = start, .next = start, .end = end, .drain = drain_to_stream, .destination = stream};
    engine(&out, format, arguments);
    stream->write = (unsigned char *)out.next;
    if (stream->flags & (LINE_BUFFERED | UNBUFFERED))
        out.failed |= !__klc_finish_writing(stream, (unsigned char *)out.start);
    return result_of(&out);
}

int vfprintf(FILE *stream, const char *format, va_list arguments) {
    return print_to_stream(stream, format, arguments, __klc_format);
}
int vprintf(const char *format, va_list arguments) { return vfprintf(stdout, format, arguments); }
int fprintf(FILE *stream, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vfprintf(stream, format, arguments));
}
int printf(const char *format, ...) { RETURN_WITH_ARGUMENTS(format, vfprintf(stdout, format, arguments)); }

/* What the optimiser calls instead of printf in a program whose formats are all plain. */
int __klc_printf_plain(const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, print_to_stream(stdout, format, arguments, __klc_format_plain));
}

enum { OVERFLOW_SIZE = 256 };

/* Once the string is full, the rest is only counted. */
static void drain_to_nowhere(struct output *out) {
    out->count = output_length(out);
    out->start = out->next = out->destination;
    out->end = out->start + OVERFLOW_SIZE;
}

int vsnprintf(char *string, size_t size, const char *format, va_list arguments) {
    char overflow[OVERFLOW_SIZE];
    char *end = size ? string + MIN(size - 1, INT_MAX) : string;
    struct output out = {
        .start = string, .next = string, .end = end, .drain = drain_to_nowhere, .destination = overflow};
    __klc_format(&out, format, arguments);
    if (size) *(out.start == string ? out.next : end) = 0;
    return result_of(&out);
}

int vsprintf(char *string, const char *format, va_list arguments) {
    return vsnprintf(string, SIZE_MAX, format, arguments);
}
int snprintf(char *string, size_t size, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vsnprintf(string, size, format, arguments));
}
int sprintf(char *string, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vsprintf(string, format, arguments));
}

int vasprintf(char **string, const char *format, va_list arguments) {
    /* __klc_format works on a copy of the list, so a second try starts from the first argument again. */
    char first_try[256];
    int length = vsnprintf(first_try, sizeof first_try, format, arguments);
    if (length < 0 || !(*string = malloc(length + 1UL))) return -1;
    if (length >= (int)sizeof first_try) return vsnprintf(*string, length + 1UL, format, arguments);
    memcpy(*string, first_try, length + 1);
    return length;
}

int asprintf(char **string, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vasprintf(string, format, arguments));
}

static void drain_to_descriptor(struct output *out) {
    size_t size = out->next - out->start;
    out->failed |= __klc_write_through(out->destination, out->start, size) != size;
    out->count += size;
    out->next = out->start;
}

int vdprintf(int descriptor, const char *format, va_list arguments) {
    char buffer[1024];
    FILE file = {.descriptor = descriptor};
    struct output out = {.start = buffer,
                         .next = buffer,
                         .end = buffer + sizeof buffer,
                         .drain = drain_to_descriptor,
                         .destination = &file};
    __klc_format(&out, format, arguments);
    drain_to_descriptor(&out);
    return result_of(&out);
}

int dprintf(int descriptor, const char *format, ...) {
    RETURN_WITH_ARGUMENTS(format, vdprintf(descriptor, format, arguments));
}

char *gcvt(double x, int digits, char *string) {
    sprintf(string, "%.*g", MIN(digits, 17), x);
    return string;
}

int strfromd(char *to, size_t size, const char *format, double value) { return snprintf(to, size, format, value); }
int strfromf(char *to, size_t size, const char *format, float value) { return strfromd(to, size, format, value); }

/* The format is `%`, perhaps a precision, and a letter (C23 7.24.1.3). */
int strfroml(char *to, size_t size, const char *format, long double value) {
    const char *letter = format + strspn(format, "%.0123456789");
    int precision = format[1] == '.' ? atoi(format + 2) : -1;
    return snprintf(to, size, (char[]){'%', '.', '*', 'L', *letter, 0}, precision, value);
}
