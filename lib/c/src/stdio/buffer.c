/* The buffer of a stream, and the file behind it. */
#include "stream.h"
#include <pthread.h>
#include <sys/ioctl.h>

static unsigned char input_buffer[PUSHBACK_SIZE + BUFFER_SIZE], output_buffer[PUSHBACK_SIZE + BUFFER_SIZE];
static unsigned char error_buffer[PUSHBACK_SIZE + BUFFER_SIZE];

static FILE standard_input = {.buffer = input_buffer + PUSHBACK_SIZE, .descriptor = 0, .flags = CAN_READ};
static FILE standard_output = {.buffer = output_buffer + PUSHBACK_SIZE, .descriptor = 1, .flags = CAN_WRITE};
static FILE standard_error = {
    .buffer = error_buffer + PUSHBACK_SIZE, .descriptor = 2, .flags = CAN_WRITE | UNBUFFERED | BUFFERING_CHOSEN};

FILE *stdin = &standard_input, *stdout = &standard_output, *stderr = &standard_error;
FILE *__klc_streams;

size_t __klc_read_through(FILE *stream, void *to, size_t size) {
    /* A prompt should be seen before the program waits for its answer. */
    if (standard_output.flags & LINE_BUFFERED && standard_output.write > standard_output.buffer) {
        HOLD_STREAM(&standard_output);
        if (standard_output.write) __klc_drain(&standard_output);
    }
    ssize_t count = !stream->device        ? BLOCKING_SYSCALL(read, stream->descriptor, to, size)
                    : stream->device->read ? stream->device->read(stream->cookie, to, size)
                                           : 0;
    if (count <= 0) {
        stream->flags |= count ? HAS_ERROR : AT_END;
        return 0;
    }
    if (stream->known_offset) stream->known_offset += count;
    return count;
}

size_t __klc_write_through(FILE *stream, const void *from, size_t size) {
    size_t done = 0;
    while (done < size) {
        const char *rest = (const char *)from + done;
        ssize_t count = !stream->device         ? BLOCKING_SYSCALL(write, stream->descriptor, rest, size - done)
                        : stream->device->write ? stream->device->write(stream->cookie, rest, size - done)
                                                : (ssize_t)(size - done);
        if (count <= 0) {
            stream->flags |= HAS_ERROR;
            break;
        }
        done += count;
    }
    return done;
}

off_t __klc_seek_through(FILE *stream, off_t offset, int whence) {
    if (!stream->device) return SYSCALL(lseek, stream->descriptor, offset, whence);
    if (!stream->device->seek) return fail(ESPIPE);
    return stream->device->seek(stream->cookie, &offset, whence) < 0 ? -1 : offset;
}

bool __klc_drain(FILE *stream) {
    size_t size = stream->write - stream->buffer;
    stream->write = stream->buffer;
    return __klc_write_through(stream, stream->buffer, size) == size;
}

/* Gives unread input back to the file. A pipe cannot take it back, so there it stays in the buffer. */
static void stop_reading(FILE *stream) {
    int saved = errno;
    if (stream->read == stream->read_end || __klc_seek_through(stream, stream->read - stream->read_end, SEEK_CUR) >= 0)
        set_input(stream, NULL, NULL);
    stream->known_offset = 0;
    errno = saved;
}

static bool stop_writing(FILE *stream) {
    bool succeeded = __klc_drain(stream);
    set_output(stream, NULL, NULL);
    return succeeded;
}

/* The test takes no lock, which a thread that waits for input may hold for ever. */
static bool needs_flushing(FILE *stream) {
    return stream->write > stream->buffer && !(stream->flags & REPORTS_TO_VARIABLES);
}

static bool flush_all(void) {
    /* A cancelled thread would keep the list's lock. */
    DEFER_CANCELLING;
    bool succeeded = true;
    HOLD_GLOBAL(STREAMS_LOCK);
    for (FILE *stream = __klc_streams; stream; stream = stream->next) {
        if (!needs_flushing(stream)) continue;
        HOLD_STREAM(stream);
        if (stream->write) succeeded &= stop_writing(stream);
    }
    return succeeded;
}

static bool needs_closing(FILE *stream) {
    return needs_flushing(stream) || (stream->read != stream->read_end && !stream->device);
}

/* Whoever shares a file, such as the next program in a script, goes on reading from where this one stopped. */
INLINE void close_stream(FILE *stream) {
    if (stream->write) __klc_drain(stream);
    if (stream->read) stop_reading(stream);
}

static void close_streams(void) {
    for (FILE *stream = __klc_streams; stream; stream = stream->next)
        if (needs_closing(stream)) close_stream(stream);
}

/* The locks are never released, so that no other thread writes any more. */
static void close_shared_streams(void) {
    __klc_threading->set_cancel_state(PTHREAD_CANCEL_DISABLE, NULL);
    hold(&__klc_locks[STREAMS_LOCK]);
    for (FILE *stream = __klc_streams; stream; stream = stream->next) {
        if (!needs_closing(stream)) continue;
        hold_stream(stream);
        close_stream(stream);
    }
}

int fflush_unlocked(FILE *stream) {
    if (!stream) return flush_all() ? 0 : EOF;
    if (stream->read) stop_reading(stream);
    return !stream->write || stop_writing(stream) ? 0 : EOF;
}

int fflush(FILE *stream) {
    if (!stream) return fflush_unlocked(NULL);
    HOLD_STREAM(stream);
    return fflush_unlocked(stream);
}

void __klc_share_streams(void) {
    /* Later, a thread that holds one of them could not take the list's lock. */
    __klc_enlist(&standard_input);
    __klc_enlist(&standard_output);
    __klc_enlist(&standard_error);
    __klc_close_streams = close_shared_streams;
    for (FILE *stream = __klc_streams; stream; stream = stream->next)
        stream->quick_read_end = stream->quick_write_end = NULL;
}

void __klc_enlist(FILE *stream) {
    if (stream->link) return;
    stream->next = __klc_streams;
    stream->link = &__klc_streams;
    if (stream->next) stream->next->link = &stream->next;
    __klc_streams = stream;
    if (!__klc_close_streams) __klc_close_streams = close_streams;
}

static bool allows(FILE *stream, unsigned direction) {
    if (stream->flags & direction) return true;
    stream->flags |= HAS_ERROR;
    errno = EBADF;
    return false;
}

bool __klc_start_reading(FILE *stream) {
    if (stream->read) return true;
    if (!allows(stream, CAN_READ) || (stream->write && !stop_writing(stream))) return false;
    __klc_enlist(stream);
    stream->flags |= BYTE_ORIENTED;
    set_input(stream, stream->buffer, stream->buffer);
    stream->read_ahead = PAGE_SIZE;
    return true;
}

NOINLINE bool __klc_refill(FILE *stream) {
    if (!__klc_start_reading(stream) || stream->flags & AT_END) return false;
    size_t wanted = stream->flags & UNBUFFERED ? 1 : stream->read_ahead;
    stream->read_ahead = MIN(2 * stream->read_ahead, BUFFER_SIZE);
    stream->flags &= ~PUSHED_BACK;
    /* The thread may be cancelled while it waits. */
    stream->read = stream->read_end = stream->buffer;
    set_input(stream, stream->buffer, stream->buffer + __klc_read_through(stream, stream->buffer, wanted));
    return stream->read < stream->read_end;
}

static bool is_terminal(FILE *stream) {
    char settings[64];
    return !stream->device && RAW_SYSCALL(ioctl, stream->descriptor, TCGETS, settings) == 0;
}

NOINLINE bool __klc_start_writing(FILE *stream) {
    if (!allows(stream, CAN_WRITE)) return false;
    if (stream->read) stop_reading(stream);
    if (!(stream->flags & BUFFERING_CHOSEN) && is_terminal(stream)) stream->flags |= LINE_BUFFERED;
    stream->flags |= BUFFERING_CHOSEN | BYTE_ORIENTED;
    __klc_enlist(stream);
    set_input(stream, NULL, NULL);
    stream->known_offset = 0;
    set_output(stream, stream->buffer,
               stream->buffer + (stream->flags & (LINE_BUFFERED | UNBUFFERED) ? 0 : BUFFER_SIZE));
    return true;
}

bool __klc_finish_writing(FILE *stream, const unsigned char *first) {
    bool is_due = stream->flags & UNBUFFERED;
    if (stream->flags & LINE_BUFFERED)
        for (const unsigned char *p = stream->write; p > first && !is_due;) is_due = *--p == '\n';
    return !is_due || __klc_drain(stream);
}
