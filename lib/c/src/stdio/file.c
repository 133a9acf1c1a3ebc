/* Opening, closing and positioning streams. */
#include "stream.h"
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The flags for open, or -1. */
static int open_flags(const char *mode) {
    int flags;
    switch (*mode) {
    case 'r': flags = O_RDONLY; break;
    case 'w': flags = O_WRONLY | O_CREAT | O_TRUNC; break;
    case 'a': flags = O_WRONLY | O_CREAT | O_APPEND; break;
    default: return fail(EINVAL);
    }
    for (mode++; *mode && *mode != ','; mode++) {
        if (*mode == '+') flags = (flags & ~O_ACCMODE) | O_RDWR;
        if (*mode == 'x') flags |= O_EXCL;
        if (*mode == 'e') flags |= O_CLOEXEC;
    }
    return flags;
}

static unsigned stream_flags(int flags) {
    int access = flags & O_ACCMODE;
    return (access != O_WRONLY ? CAN_READ : 0) | (access != O_RDONLY ? CAN_WRITE : 0) |
           (flags & O_APPEND ? APPENDS : 0);
}

void (*__klc_unlock_wholly)(FILE *stream);

FILE *__klc_new_stream(const char *mode, size_t extra) {
    int flags = open_flags(mode);
    FILE *stream = flags < 0 ? NULL : malloc(sizeof *stream + PUSHBACK_SIZE + BUFFER_SIZE + extra);
    if (!stream) return NULL;
    *stream = (FILE){
        .buffer = (unsigned char *)(stream + 1) + PUSHBACK_SIZE,
        .descriptor = -1,
        .flags = stream_flags(flags) | IS_ALLOCATED,
    };
    HOLD_GLOBAL(STREAMS_LOCK);
    __klc_enlist(stream);
    return stream;
}

void __klc_delete_stream(FILE *stream) {
    /* A program may close a stream that it has locked. */
    if (UNLIKELY(__klc_unlock_wholly)) __klc_unlock_wholly(stream);
    HOLD_GLOBAL(STREAMS_LOCK);
    *stream->link = stream->next;
    if (stream->next) stream->next->link = stream->link;
    free(stream);
}

static int open_file(const char *path, int flags) {
    int descriptor = open(path, flags, 0666);
    if (descriptor >= 0 && (flags & (O_APPEND | O_ACCMODE)) == (O_APPEND | O_WRONLY)) {
        int saved = errno;
        lseek(descriptor, 0, SEEK_END);
        errno = saved;
    }
    return descriptor;
}

FILE *fopen(const char *path, const char *mode) {
    int flags = open_flags(mode), descriptor = flags < 0 ? -1 : open_file(path, flags);
    if (descriptor < 0) return NULL;
    FILE *stream = __klc_new_stream(mode, 0);
    if (stream)
        stream->descriptor = descriptor;
    else
        RAW_SYSCALL(close, descriptor);
    return stream;
}

FILE *fdopen(int descriptor, const char *mode) {
    int wanted = open_flags(mode), actual = fcntl(descriptor, F_GETFL);
    if (wanted < 0 || actual < 0) return NULL;
    if (stream_flags(wanted) & ~stream_flags(actual) & (CAN_READ | CAN_WRITE)) return fail_null(EINVAL);
    if (wanted & O_APPEND && fcntl(descriptor, F_SETFL, actual | O_APPEND) < 0) return NULL;
    if (wanted & O_CLOEXEC) fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    FILE *stream = __klc_new_stream(mode, 0);
    if (stream) stream->descriptor = descriptor;
    return stream;
}

/* Leaves a stream on which everything fails. */
static int close_file(FILE *stream) {
    HOLD_STREAM(stream);
    int result = stream->write ? fflush_unlocked(stream) : 0;
    if (stream->device ? stream->device->close && stream->device->close(stream->cookie) : close(stream->descriptor))
        result = EOF;
    set_input(stream, NULL, NULL);
    stream->device = NULL;
    stream->descriptor = -1;
    stream->flags &= IS_ALLOCATED;
    return result;
}

int fclose(FILE *stream) {
    int result = close_file(stream);
    if (stream->flags & IS_ALLOCATED) __klc_delete_stream(stream);
    return result;
}

/* The stream keeps its descriptor's number, so that child processes see the new file too. */
FILE *freopen(const char *path, const char *mode, FILE *stream) {
    HOLD_STREAM(stream);
    char same_file[32];
    if (!path) {
        snprintf(same_file, sizeof same_file, "/proc/self/fd/%d", stream->descriptor);
        path = same_file;
    }
    fflush(stream);
    int flags = open_flags(mode), old = stream->descriptor, opened = flags < 0 ? -1 : open_file(path, flags),
        error = errno;
    if (opened != old || opened < 0) close_file(stream);
    if (opened < 0) return fail_null(error);
    if (old >= 0 && opened != old && dup3(opened, old, flags & O_CLOEXEC) >= 0) {
        close(opened);
        opened = old;
    }
    set_input(stream, NULL, NULL);
    stream->descriptor = opened;
    stream->flags = (stream->flags & IS_ALLOCATED) | stream_flags(flags);
    if (stream == stderr) setbuf(stream, NULL);
    return stream;
}

static bool seek_within_buffer(FILE *stream, off_t offset, int whence) {
    if (stream->read_end <= stream->buffer || !stream->known_offset || stream->flags & PUSHED_BACK ||
        whence == SEEK_END)
        return false;
    off_t before_end = whence == SEEK_CUR ? stream->read_end - stream->read - offset : stream->known_offset - offset;
    if (before_end <= 0 || before_end > stream->read_end - stream->buffer) return false;
    stream->read = stream->read_end - before_end;
    return true;
}

int fseek(FILE *stream, long offset, int whence) {
    if (whence != SEEK_SET && whence != SEEK_CUR && whence != SEEK_END) return fail(EINVAL);
    HOLD_STREAM(stream);
    if (stream->write && fflush_unlocked(stream)) return -1;
    /* A program that rewinds often wants to see what the file holds now. */
    if ((whence == SEEK_SET && !offset) || !seek_within_buffer(stream, offset, whence)) {
        if (whence == SEEK_CUR) offset -= stream->read_end - stream->read;
        if ((offset = __klc_seek_through(stream, offset, whence)) < 0) return -1;
        set_input(stream, NULL, NULL);
        stream->known_offset = offset;
    }
    stream->flags &= ~AT_END;
    return 0;
}

long ftell(FILE *stream) {
    HOLD_STREAM(stream);
    off_t unread = stream->read_end - stream->read, unwritten = stream->write ? stream->write - stream->buffer : 0;
    if (unread && stream->known_offset) return stream->known_offset - unread;
    off_t offset = __klc_seek_through(stream, 0, unwritten && stream->flags & APPENDS ? SEEK_END : SEEK_CUR);
    if (offset < 0) return -1;
    if (unread) stream->known_offset = offset;
    return offset - unread + unwritten;
}

int fseeko(FILE *stream, off_t offset, int whence) { return fseek(stream, offset, whence); }
off_t ftello(FILE *stream) { return ftell(stream); }
int fgetpos(FILE *stream, fpos_t *position) { return (position->__offset = ftell(stream)) < 0 ? -1 : 0; }
int fsetpos(FILE *stream, const fpos_t *position) { return fseek(stream, position->__offset, SEEK_SET); }

void rewind(FILE *stream) {
    fseek(stream, 0, SEEK_SET);
    clearerr(stream);
}

int feof(FILE *stream) { return (stream->flags & AT_END) != 0; }
int ferror(FILE *stream) { return (stream->flags & HAS_ERROR) != 0; }
void clearerr_unlocked(FILE *stream) { stream->flags &= ~(AT_END | HAS_ERROR); }

void clearerr(FILE *stream) {
    HOLD_STREAM(stream);
    clearerr_unlocked(stream);
}

int fileno(FILE *stream) { return stream->descriptor < 0 ? fail(EBADF) : stream->descriptor; }

/* The stream keeps its own buffer, as C17 7.21.5.6 allows, so the program's may go out of scope. */
int setvbuf(FILE *stream, char *buffer, int mode, size_t size) {
    (void)buffer, (void)size;
    if (mode != _IOFBF && mode != _IOLBF && mode != _IONBF) return fail(EINVAL);
    HOLD_STREAM(stream);
    if (stream->write) fflush(stream);
    stream->flags &= ~(LINE_BUFFERED | UNBUFFERED);
    stream->flags |= BUFFERING_CHOSEN | (mode == _IOLBF ? LINE_BUFFERED : mode == _IONBF ? UNBUFFERED : 0);
    return 0;
}

/* As in glibc, the streams are only flushed. */
int fcloseall(void) { return fflush(NULL); }

void setbuffer(FILE *stream, char *buffer, size_t size) { setvbuf(stream, buffer, buffer ? _IOFBF : _IONBF, size); }
void setbuf(FILE *stream, char *buffer) { setbuffer(stream, buffer, BUFSIZ); }
void setlinebuf(FILE *stream) { setvbuf(stream, NULL, _IOLBF, 0); }

int remove(const char *path) {
    int result = unlink(path);
    return result < 0 && errno == EISDIR ? rmdir(path) : result;
}

/* Each of these reads one word, which needs no lock. */
ALIAS(feof_unlocked, feof);
ALIAS(ferror_unlocked, ferror);
ALIAS(fileno_unlocked, fileno);

ALIAS(fopen64, fopen);
ALIAS(freopen64, freopen);
ALIAS(fseeko64, fseeko);
ALIAS(ftello64, ftello);
ALIAS(fgetpos64, fgetpos);
ALIAS(fsetpos64, fsetpos);
