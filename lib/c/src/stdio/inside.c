/* What <stdio_ext.h> lets a program know of a stream's insides. gnulib builds its own stdio functions on these. */
#include "stream.h"
#include <stdio_ext.h>

int __freadable(FILE *stream) { return !!(stream->flags & CAN_READ); }
int __fwritable(FILE *stream) { return !!(stream->flags & CAN_WRITE); }
int __freading(FILE *stream) { return stream->read || !__fwritable(stream); }
int __fwriting(FILE *stream) { return stream->write || !__freadable(stream); }
int __flbf(FILE *stream) { return !!(stream->flags & LINE_BUFFERED); }
size_t __fbufsize(FILE *stream) { return stream->flags & UNBUFFERED ? 1 : BUFFER_SIZE; }
size_t __fpending(FILE *stream) { return stream->write ? stream->write - stream->buffer : 0; }
size_t __freadahead(FILE *stream) { return stream->read_end - stream->read; }
void __freadptrinc(FILE *stream, size_t count) { stream->read += count; }
void __fseterr(FILE *stream) { stream->flags |= HAS_ERROR; }
void _flushlbf(void) { fflush(NULL); }

const char *__freadptr(FILE *stream, size_t *size) {
    if (stream->read == stream->read_end) return NULL;
    *size = __freadahead(stream);
    return (const char *)stream->read;
}

void __fpurge(FILE *stream) {
    set_input(stream, NULL, NULL);
    set_output(stream, NULL, NULL);
}
