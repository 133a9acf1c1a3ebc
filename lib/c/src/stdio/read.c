/* Reading characters, lines and blocks. */
#include "stream.h"
#include <stdlib.h>
#include <string.h>

int getc_unlocked(FILE *stream) { return has_input(stream) ? *stream->read++ : EOF; }

NOINLINE static int get_slowly(FILE *stream) {
    int c = __klc_threading ? __klc_threading->get_if_ready(stream) : EOF;
    if (c != EOF) return c;
    HOLD_STREAM(stream);
    return getc_unlocked(stream);
}

int getc(FILE *stream) { return LIKELY(stream->read < stream->quick_read_end) ? *stream->read++ : get_slowly(stream); }
int fgetc(FILE *stream) { return getc(stream); }
int getchar(void) { return getc(stdin); }

int ungetc(int c, FILE *stream) {
    HOLD_STREAM(stream);
    if (c == EOF || !__klc_start_reading(stream) || stream->read == stream->buffer - PUSHBACK_SIZE) return EOF;
    stream->flags = (stream->flags | PUSHED_BACK) & ~AT_END;
    return *--stream->read = (unsigned char)c;
}

static inline size_t buffered(FILE *stream) { return stream->read_end - stream->read; }

static inline void take(FILE *stream, void *to, size_t size) {
    const unsigned char *from = stream->read;
    stream->read += size;
    memcpy(to, from, size);
}

NOINLINE static size_t read_slowly(FILE *stream, char *to, size_t size) {
    HOLD_STREAM(stream);
    size_t done = 0;
    while (done < size && __klc_start_reading(stream)) {
        size_t count = MIN(buffered(stream), size - done);
        if (count) {
            take(stream, to + done, count);
        } else if (stream->flags & AT_END) {
            break;
        } else if (size - done >= stream->read_ahead || stream->flags & UNBUFFERED) {
            set_input(stream, stream->buffer, stream->buffer);
            if (!(count = __klc_read_through(stream, to + done, size - done))) break;
        } else if (!__klc_refill(stream)) {
            break;
        }
        done += count;
    }
    return done;
}

INLINE size_t read_items(void *to, size_t size, size_t count, FILE *stream, const unsigned char *end) {
    size_t total = size * count;
    if (!total) return 0;
    if (!end || total > (size_t)(end - stream->read)) return read_slowly(stream, to, total) / size;
    take(stream, to, total);
    return count;
}

size_t fread(void *to, size_t size, size_t count, FILE *stream) {
    return read_items(to, size, count, stream, stream->quick_read_end);
}
size_t fread_unlocked(void *to, size_t size, size_t count, FILE *stream) {
    return read_items(to, size, count, stream, stream->read_end);
}

int getw(FILE *stream) {
    int word;
    return fread(&word, sizeof word, 1, stream) ? word : EOF;
}

/* How many buffered bytes, at most `limit`, belong to the current line, and whether they end it. */
static inline size_t line_part(FILE *stream, int delimiter, size_t limit, bool *is_last) {
    size_t size = MIN(buffered(stream), limit);
    unsigned char *found = memchr(stream->read, delimiter, size);
    *is_last = found;
    return found ? (size_t)(found + 1 - stream->read) : size;
}

char *fgets(char *line, int size, FILE *stream) {
    if (size <= 0) return NULL;
    HOLD_STREAM(stream);
    size_t length = 0, limit = size - 1;
    for (bool is_whole = false; !is_whole && length < limit;) {
        if (!has_input(stream)) {
            if (!length || (!(stream->flags & AT_END) && errno != EAGAIN)) return NULL;
            break;
        }
        size_t count = line_part(stream, '\n', limit - length, &is_whole);
        take(stream, line + length, count);
        length += count;
    }
    line[length] = 0;
    return line;
}

/* C11 withdrew it, since nothing limits the line. Old textbooks still call it. */
char *gets(char *line) {
    HOLD_STREAM(stdin);
    if (!has_input(stdin)) return NULL;
    char *end = line;
    for (int c; (c = getchar()) != EOF && c != '\n';) *end++ = (char)c;
    *end = 0;
    return line;
}

static bool reserve(char **line, size_t *capacity, size_t needed) {
    if (*line && needed <= *capacity) return true;
    size_t size = MAX(MAX(needed, 120), *line ? 2 * *capacity : 0);
    char *grown = realloc(*line, size);
    if (!grown) return false;
    *line = grown;
    *capacity = size;
    return true;
}

ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *stream) {
    if (!line || !capacity) return fail(EINVAL);
    if (!reserve(line, capacity, 1)) return -1;
    HOLD_STREAM(stream);
    size_t length = 0;
    for (bool is_whole = false; !is_whole && has_input(stream);) {
        size_t count = line_part(stream, delimiter, SIZE_MAX, &is_whole);
        if (!reserve(line, capacity, length + count + 1)) {
            stream->flags |= HAS_ERROR;
            return -1;
        }
        take(stream, *line + length, count);
        length += count;
    }
    if (!length) return -1;
    (*line)[length] = 0;
    return length;
}

ssize_t getline(char **line, size_t *capacity, FILE *stream) { return getdelim(line, capacity, '\n', stream); }

int getchar_unlocked(void) { return getc_unlocked(stdin); }
ALIAS(fgetc_unlocked, getc_unlocked);
ALIAS(fgets_unlocked, fgets);
/* What glibc's inline functions call. */
ALIAS(__uflow, getc_unlocked);
ALIAS(__getdelim, getdelim);
