/* Writing characters, strings and blocks. */
#include "stream.h"
#include <string.h>

NOINLINE static size_t write_slowly(FILE *stream, const void *from, size_t size) {
    HOLD_STREAM(stream);
    if (!stream->write && !__klc_start_writing(stream)) return 0;
    if (size > (size_t)(stream->buffer + BUFFER_SIZE - stream->write) && !__klc_drain(stream)) return 0;
    if (size > BUFFER_SIZE) return __klc_write_through(stream, from, size);
    unsigned char *first = stream->write;
    stream->write = mempcpy(first, from, size);
    return __klc_finish_writing(stream, first) ? size : 0;
}

/* `end` is one of the stream's two. */
static inline size_t write_bytes(FILE *stream, const void *from, size_t size, const unsigned char *end) {
    unsigned char *to = stream->write;
    if (UNLIKELY(end - to <= (ptrdiff_t)size)) return write_slowly(stream, from, size);
    stream->write = to + size;
    memcpy(to, from, size);
    return size;
}

NOINLINE static int put_slowly(unsigned char byte, FILE *stream) {
    if (__klc_threading && __klc_threading->put_if_room(byte, stream) != EOF) return byte;
    return write_slowly(stream, &(unsigned char){byte}, 1) ? byte : EOF;
}

INLINE int put_byte(int c, FILE *stream, const unsigned char *end) {
    unsigned char *to = stream->write;
    if (UNLIKELY(to >= end)) return put_slowly((unsigned char)c, stream);
    stream->write = to + 1;
    return *to = (unsigned char)c;
}

int putc(int c, FILE *stream) { return put_byte(c, stream, stream->quick_write_end); }
int fputc(int c, FILE *stream) { return putc(c, stream); }
int putchar(int c) { return putc(c, stdout); }
int putc_unlocked(int c, FILE *stream) { return put_byte(c, stream, stream->write_end); }
int putchar_unlocked(int c) { return putc_unlocked(c, stdout); }
ALIAS(fputc_unlocked, putc_unlocked);

/* What glibc's inline putc_unlocked calls. */
int __overflow(FILE *stream, int c) { return c == EOF ? fflush_unlocked(stream) : putc_unlocked(c, stream); }

INLINE size_t write_items(const void *from, size_t size, size_t count, FILE *stream, const unsigned char *end) {
    size_t total = size * count;
    if (!total) return 0;
    size_t done = write_bytes(stream, from, total, end);
    return done == total ? count : done / size;
}

size_t fwrite(const void *from, size_t size, size_t count, FILE *stream) {
    return write_items(from, size, count, stream, stream->quick_write_end);
}
size_t fwrite_unlocked(const void *from, size_t size, size_t count, FILE *stream) {
    return write_items(from, size, count, stream, stream->write_end);
}

int fputs(const char *string, FILE *stream) {
    size_t length = strlen(string);
    return !length || write_bytes(stream, string, length, stream->quick_write_end) == length ? 1 : EOF;
}

int fputs_unlocked(const char *string, FILE *stream) {
    size_t length = strlen(string);
    return !length || write_bytes(stream, string, length, stream->write_end) == length ? 1 : EOF;
}

int puts(const char *string) {
    size_t length = strlen(string);
    FILE *stream = stdout;
    HOLD_STREAM(stream);
    bool succeeded =
        write_bytes(stream, string, length, stream->write_end) == length && putc_unlocked('\n', stream) != EOF;
    return succeeded ? (int)MIN(length + 1, INT_MAX) : EOF;
}

/* What the optimiser calls instead of printf in a program whose formats have no conversions. */
NOINLINE int __klc_printf_text(const char *text) {
    size_t length = strlen(text);
    return write_bytes(stdout, text, length, stdout->quick_write_end) == length ? (int)length : -1;
}

int putw(int word, FILE *stream) { return fwrite(&word, sizeof word, 1, stream) ? 0 : EOF; }
