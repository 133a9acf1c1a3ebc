/* Streams over the program's own functions, and over memory. */
#include "../locale/utf8.h"
#include "stream.h"
#include <stdlib.h>
#include <string.h>

FILE *fopencookie(void *cookie, const char *mode, cookie_io_functions_t functions) {
    FILE *stream = __klc_new_stream(mode, sizeof functions);
    if (!stream) return NULL;
    /* The functions are kept after the buffer, and so are freed with the stream. */
    stream->device = memcpy(stream->buffer + BUFFER_SIZE, &functions, sizeof functions);
    stream->cookie = cookie;
    return stream;
}

struct memory {
    char *bytes;
    size_t position, length, capacity;
    bool appends;
    /* Where open_memstream reports. Its memory grows; fmemopen's does not. */
    char **reported_bytes;
    size_t *reported_length;
    /* For open_wmemstream, whose stream carries UTF-8 and whose memory and positions are of wide characters. */
    bool is_wide;
    mbstate_t state;
    char owned[];
};

static size_t unit_of(const struct memory *memory) { return memory->is_wide ? sizeof(wchar_t) : 1; }

static void report(struct memory *memory) {
    if (!memory->reported_bytes) return;
    memcpy(memory->reported_bytes, &memory->bytes, sizeof memory->bytes);
    *memory->reported_length = MIN(memory->position, memory->length) / unit_of(memory);
}

static ssize_t read_memory(void *cookie, char *to, size_t size) {
    struct memory *memory = cookie;
    size = memory->position < memory->length ? MIN(size, memory->length - memory->position) : 0;
    memcpy(to, memory->bytes + memory->position, size);
    memory->position += size;
    return size;
}

static bool grow(struct memory *memory, size_t needed) {
    if (needed <= memory->capacity) return true;
    size_t capacity = MAX(needed, 2 * memory->capacity);
    char *bytes = realloc(memory->bytes, capacity);
    if (!bytes) return false;
    memset(bytes + memory->capacity, 0, capacity - memory->capacity);
    memory->bytes = bytes;
    memory->capacity = capacity;
    return true;
}

static ssize_t write_bytes(struct memory *memory, const void *from, size_t size) {
    if (memory->appends) memory->position = memory->length;
    if (memory->reported_bytes && !grow(memory, memory->position + size + unit_of(memory))) return -1;
    size = MIN(size, memory->capacity - memory->position);
    if (!size) return fail(ENOSPC);
    memcpy(memory->bytes + memory->position, from, size);
    memory->position += size;
    if (memory->position > memory->length) {
        memory->length = memory->position;
        if (memory->length < memory->capacity) memory->bytes[memory->length] = 0;
    }
    report(memory);
    return size;
}

static ssize_t write_memory(void *cookie, const char *from, size_t size) {
    struct memory *memory = cookie;
    if (!memory->is_wide) return write_bytes(memory, from, size);
    for (size_t i = 0; i < size; i++) {
        wchar_t c;
        if (__klc_decode_utf8(&c, from + i, 1, &memory->state) <= 1 && write_bytes(memory, &c, sizeof c) < 0) return -1;
    }
    return size;
}

static int seek_memory(void *cookie, off_t *offset, int whence) {
    struct memory *memory = cookie;
    off_t target = *offset * unit_of(memory) + (whence == SEEK_CUR   ? memory->position
                                                : whence == SEEK_END ? memory->length
                                                                     : 0);
    if (target < 0 || (!memory->reported_bytes && (size_t)target > memory->capacity)) return fail(EINVAL);
    memory->position = target;
    *offset = target / unit_of(memory);
    report(memory);
    return 0;
}

static int close_memory(void *cookie) {
    report(cookie);
    free(cookie);
    return 0;
}

static FILE *open_memory(struct memory *memory, const char *mode) {
    static const cookie_io_functions_t device = {read_memory, write_memory, seek_memory, close_memory};
    FILE *stream = __klc_new_stream(mode, 0);
    if (!stream) {
        free(memory);
        return NULL;
    }
    stream->device = &device;
    stream->cookie = memory;
    report(memory);
    return stream;
}

FILE *fmemopen(void *bytes, size_t size, const char *mode) {
    struct memory *memory = size > PTRDIFF_MAX ? fail_null(ENOMEM) : malloc(sizeof *memory + (bytes ? 0 : size));
    if (!memory) return NULL;
    *memory = (struct memory){.capacity = size, .appends = *mode == 'a'};
    memory->bytes = bytes ? bytes : memset(memory->owned, 0, size);
    if (*mode == 'r') memory->length = size;
    if (*mode == 'a') memory->length = memory->position = strnlen(memory->bytes, size);
    if (*mode == 'w' && size) memory->bytes[0] = 0;
    return open_memory(memory, mode);
}

static FILE *open_growing(struct memory settings) {
    struct memory *memory = malloc(sizeof *memory);
    if (!memory) return NULL;
    *memory = settings;
    if (!grow(memory, 64)) {
        free(memory);
        return NULL;
    }
    char *first_bytes = memory->bytes;
    FILE *stream = open_memory(memory, "w");
    if (stream)
        stream->flags |= REPORTS_TO_VARIABLES;
    else
        free(first_bytes);
    return stream;
}

FILE *open_memstream(char **bytes, size_t *length) {
    return open_growing((struct memory){.reported_bytes = bytes, .reported_length = length});
}

FILE *open_wmemstream(wchar_t **text, size_t *length) {
    FILE *stream =
        open_growing((struct memory){.reported_bytes = (char **)text, .reported_length = length, .is_wide = true});
    /* Bytes that waited in the buffer would spoil ftell's count. */
    if (stream) stream->flags |= WIDE_ORIENTED | ALWAYS_UTF8 | UNBUFFERED | BUFFERING_CHOSEN;
    return stream;
}
