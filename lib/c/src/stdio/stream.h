/* Streams. A stream has one buffer, which at any time holds input, output or nothing.
 *
 * getc and putc test one pair of pointers each. Whatever needs more thought, be it a change of direction, a line to
 * flush, an error or a lock to take, is arranged to fail that test.
 *
 * glibc's headers put the _unlocked functions inline, so the flags AT_END and HAS_ERROR, `read`, `read_end`, `write`
 * and `write_end` are where those look for them. */
#pragma once
#include "../internal.h"
#include <stdio.h>

enum stream_flags {
    CAN_READ = 1 << 0,
    CAN_WRITE = 1 << 1,
    APPENDS = 1 << 2,
    LINE_BUFFERED = 1 << 3,
    AT_END = 1 << 4,
    HAS_ERROR = 1 << 5,
    UNBUFFERED = 1 << 6,
    /* By setvbuf or by asking whether the file is a terminal. */
    BUFFERING_CHOSEN = 1 << 7,
    /* ungetc has made the buffer differ from the file. */
    PUSHED_BACK = 1 << 8,
    /* Not one of the three standard streams. */
    IS_ALLOCATED = 1 << 9,
    WIDE_ORIENTED = 1 << 10,
    BYTE_ORIENTED = 1 << 11,
    /* exit and fflush(NULL) pass it over, since by then the variables that it reports to may be gone. */
    REPORTS_TO_VARIABLES = 1 << 12,
    /* Whatever the locale. */
    ALWAYS_UTF8 = 1 << 13,
};

enum { PUSHBACK_SIZE = 64, BUFFER_SIZE = 32 << 10 };

struct _IO_FILE {
    unsigned flags;
    int descriptor;
    /* The input not yet taken. NULL unless reading. */
    unsigned char *read, *read_end;
    /* Copies of the two ends for the functions that lock, which are NULL once there are threads. */
    unsigned char *quick_read_end, *quick_write_end;
    /* The room for output. NULL unless writing; write_end is `buffer` unless fully buffered. */
    unsigned char *write, *write_end;
    /* BUFFER_SIZE bytes, with PUSHBACK_SIZE more before them. */
    unsigned char *buffer;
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
    /* For flockfile: who has locked it how often, and which stream that thread locked before. */
    int lock;
    unsigned lock_count;
    struct thread *owner;
    FILE *held_earlier;
    bool is_locked_by_caller;
};

static inline void set_input(FILE *stream, unsigned char *start, unsigned char *end) {
    stream->read = start;
    stream->read_end = end;
    stream->quick_read_end = __klc_threading ? NULL : end;
}

static inline void set_output(FILE *stream, unsigned char *start, unsigned char *end) {
    stream->write = start;
    stream->write_end = end;
    stream->quick_write_end = __klc_threading ? NULL : end;
}

static inline FILE *hold_stream(FILE *stream) {
    if (LIKELY(!__klc_threading) || stream->is_locked_by_caller) return NULL;
    __klc_threading->lock_stream(stream);
    return stream;
}

static inline void let_stream_go(FILE **held) {
    if (UNLIKELY(*held)) __klc_threading->unlock_stream(*held);
}

/* Locks a stream until the end of the block. */
#define HOLD_STREAM(stream) __attribute__((cleanup(let_stream_go), unused)) FILE *held_stream = hold_stream(stream)

/* For the table of hooks. The last two give EOF where the ordinary way must be taken. */
void __klc_lock_stream(FILE *stream);
int __klc_put_if_room(unsigned char byte, FILE *stream), __klc_get_if_ready(FILE *stream);
/* For when the second thread starts, for when a thread ends, and for the child of a fork. */
void __klc_share_streams(void), __klc_release_held_streams(void), __klc_free_streams_of_other_threads(void);

extern FILE *__klc_streams;

/* Puts a stream on the list of those to flush at exit. The standard streams join it when they are first used. */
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

/* A stream with no file yet, or NULL. It is followed by `extra` bytes. */
FILE *__klc_new_stream(const char *mode, size_t extra);
void __klc_delete_stream(FILE *stream);
/* Set once a program has locked a stream. It does nothing if the calling thread has not locked this one. */
extern void (*__klc_unlock_wholly)(FILE *stream);

static inline bool has_input(FILE *stream) { return LIKELY(stream->read < stream->read_end) || __klc_refill(stream); }
