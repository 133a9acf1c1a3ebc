/* Streams. A stream has one buffer, which at any time holds input, output or nothing.
 *
 * getc and putc test one pair of pointers each. Whatever needs more thought, be it a change of direction, a line to
 * flush or an error, is arranged to fail that test. */
#pragma once
#include "../internal.h"
#include <stdio.h>

enum stream_flags {
    CAN_READ = 1 << 0,
    CAN_WRITE = 1 << 1,
    APPENDS = 1 << 2,
    AT_END = 1 << 3,
    HAS_ERROR = 1 << 4,
    LINE_BUFFERED = 1 << 5,
    UNBUFFERED = 1 << 6,
    /* By setvbuf or by asking whether the file is a terminal. */
    BUFFERING_CHOSEN = 1 << 7,
    /* ungetc has made the buffer differ from the file. */
    PUSHED_BACK = 1 << 8,
    /* Not one of the three standard streams. */
    IS_ALLOCATED = 1 << 9,
    WIDE_ORIENTED = 1 << 10,
    BYTE_ORIENTED = 1 << 11,
};

enum { PUSHBACK_SIZE = 64, BUFFER_SIZE = 32 << 10 };

struct _IO_FILE {
    /* The input not yet taken. NULL unless reading. */
    unsigned char *read, *read_end;
    /* The room for output. NULL unless writing; write_end is `buffer` unless fully buffered. */
    unsigned char *write, *write_end;
    /* BUFFER_SIZE bytes, with PUSHBACK_SIZE more before them. */
    unsigned char *buffer;
    unsigned flags;
    int descriptor;
    /* How much the next refill asks for. It doubles while reading goes on in order. */
    unsigned read_ahead;
    /* The process at the other end, for popen. */
    int child;
    /* The file's position at read_end, or 0 if unknown. */
    off_t known_offset;
    /* What stands in for the descriptor in a stream over memory or the program's own functions. */
    const cookie_io_functions_t *device;
    void *cookie;
    /* The list of streams in use. */
    FILE *next, **link;
};

extern FILE *__klc_streams;

/* Puts a stream on the list of those to flush at exit. */
void __klc_enlist(FILE *stream);
/* Each of these gives false at the end of the file or on an error, and sets the stream's flags. */
bool __klc_start_reading(FILE *stream);
bool __klc_refill(FILE *stream);
bool __klc_start_writing(FILE *stream);
/* Empties the buffer of a stream that is writing. */
bool __klc_drain(FILE *stream);
/* Drains a stream that is not fully buffered, if the bytes from `first` on call for that. */
bool __klc_finish_writing(FILE *stream, const unsigned char *first);

/* Reads from and writes to the file itself. */
size_t __klc_read_through(FILE *stream, void *to, size_t size);
size_t __klc_write_through(FILE *stream, const void *from, size_t size);
off_t __klc_seek_through(FILE *stream, off_t offset, int whence);

/* A stream with no file yet, or NULL. */
FILE *__klc_new_stream(const char *mode);

static inline bool has_input(FILE *stream) { return LIKELY(stream->read < stream->read_end) || __klc_refill(stream); }
