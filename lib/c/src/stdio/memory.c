/* Streams over the program's own functions, and over memory. */
#include "stream.h"
#include <stdlib.h>
#include <string.h>

FILE *fopencookie(void *cookie, const char *mode, cookie_io_functions_t functions) {
    FILE *stream = __klc_new_stream(mode);
    if (!stream) return NULL;
    /* The functions are kept after the buffer, and so are freed with the stream. */
    size_t used = sizeof *stream + PUSHBACK_SIZE + BUFFER_SIZE;
    FILE *grown = realloc(stream, used + sizeof functions);
    if (!grown) {
        free(stream);
        return NULL;
    }
    grown->buffer = (unsigned char *)(grown + 1) + PUSHBACK_SIZE;
    grown->device = memcpy((char *)grown + used, &functions, sizeof functions);
    grown->cookie = cookie;
    return grown;
}

struct memory {
    char *bytes;
    size_t position, length, capacity;
    bool appends;
    /* Where open_memstream reports. Its memory grows; fmemopen's does not. */
    char **reported_bytes;
    size_t *reported_length;
    char owned[];
};

static void report(struct memory *memory) {
    if (!memory->reported_bytes) return;
    *memory->reported_bytes = memory->bytes;
    *memory->reported_length = MIN(memory->position, memory->length);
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

static ssize_t write_memory(void *cookie, const char *from, size_t size) {
    struct memory *memory = cookie;
    if (memory->appends) memory->position = memory->length;
    if (memory->reported_bytes && !grow(memory, memory->position + size + 1)) return -1;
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

static int seek_memory(void *cookie, off_t *offset, int whence) {
    struct memory *memory = cookie;
    off_t target = *offset + (whence == SEEK_CUR ? memory->position : whence == SEEK_END ? memory->length : 0);
    if (target < 0 || (!memory->reported_bytes && (size_t)target > memory->capacity)) return fail(EINVAL);
    memory->position = *offset = target;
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
    FILE *stream = __klc_new_stream(mode);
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

FILE *open_memstream(char **bytes, size_t *length) {
    struct memory *memory = malloc(sizeof *memory);
    if (!memory) return NULL;
    *memory = (struct memory){.reported_bytes = bytes, .reported_length = length};
    if (!grow(memory, 64)) {
        free(memory);
        return NULL;
    }
    char *first_bytes = memory->bytes;
    FILE *stream = open_memory(memory, "w");
    /* It is a list of its own, so exit does not flush it: by then the variables that it reports to may be gone. */
    if (stream)
        stream->link = &stream->next;
    else
        free(first_bytes);
    return stream;
}
