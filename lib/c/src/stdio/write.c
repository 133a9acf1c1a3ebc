/* Writing characters, strings and blocks. */
#include "stream.h"
#include <string.h>

NOINLINE static size_t write_slowly(FILE *stream, const void *from, size_t size) {
    if (!stream->write && !__klc_start_writing(stream)) return 0;
    if (size > (size_t)(stream->buffer + BUFFER_SIZE - stream->write) && !__klc_drain(stream)) return 0;
    if (size > BUFFER_SIZE) return __klc_write_through(stream, from, size);
    unsigned char *first = stream->write;
    stream->write = mempcpy(first, from, size);
    return __klc_finish_writing(stream, first) ? size : 0;
}

static inline size_t write_bytes(FILE *stream, const void *from, size_t size) {
    unsigned char *to = stream->write;
    if (UNLIKELY(stream->write_end - to < (ptrdiff_t)size)) return write_slowly(stream, from, size);
    stream->write = to + size;
    memcpy(to, from, size);
    return size;
}

NOINLINE static int put_slowly(unsigned char byte, FILE *stream) { return write_slowly(stream, &byte, 1) ? byte : EOF; }

int putc(int c, FILE *stream) {
    unsigned char *to = stream->write;
    if (UNLIKELY(to >= stream->write_end)) return put_slowly((unsigned char)c, stream);
    stream->write = to + 1;
    return *to = (unsigned char)c;
}

int fputc(int c, FILE *stream) { return putc(c, stream); }
int putchar(int c) { return putc(c, stdout); }

size_t fwrite(const void *from, size_t size, size_t count, FILE *stream) {
    size_t total = size * count;
    if (!total) return 0;
    size_t done = write_bytes(stream, from, total);
    return done == total ? count : done / size;
}

int fputs(const char *string, FILE *stream) {
    size_t length = strlen(string);
    return write_bytes(stream, string, length) == length ? 1 : EOF;
}

int puts(const char *string) {
    size_t length = strlen(string);
    return write_bytes(stdout, string, length) == length && putchar('\n') != EOF ? (int)MIN(length + 1, INT_MAX) : EOF;
}

/* What the optimiser calls instead of printf in a program whose formats have no conversions. */
NOINLINE int __klc_printf_text(const char *text) {
    size_t length = strlen(text);
    return write_bytes(stdout, text, length) == length ? (int)length : -1;
}

int putw(int word, FILE *stream) { return fwrite(&word, sizeof word, 1, stream) ? 0 : EOF; }

/* With one thread, no stream is ever locked. */
int putc_unlocked(int c, FILE *stream) { return putc(c, stream); }
int fputc_unlocked(int c, FILE *stream) { return putc(c, stream); }
int putchar_unlocked(int c) { return putc(c, stdout); }
int fputs_unlocked(const char *string, FILE *stream) { return fputs(string, stream); }
size_t fwrite_unlocked(const void *from, size_t size, size_t count, FILE *stream) {
    return fwrite(from, size, count, stream);
}
int fflush_unlocked(FILE *stream) { return fflush(stream); }
void flockfile(FILE *stream) { (void)stream; }
void funlockfile(FILE *stream) { (void)stream; }
int ftrylockfile(FILE *stream) { return (void)stream, 0; }
