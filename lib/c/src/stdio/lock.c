/* The locks of streams, which their owner may take again. */
#include "../thread/thread.h"
#include "stream.h"
#include <stdio_ext.h>

static bool is_ours(FILE *stream) { return __atomic_load_n(&stream->owner, __ATOMIC_RELAXED) == &self; }

INLINE void become_owner(FILE *stream) {
    __atomic_store_n(&stream->owner, &self, __ATOMIC_RELAXED);
    stream->lock_count = 1;
    stream->held_earlier = self.held_streams;
    self.held_streams = stream;
}

INLINE void release(FILE *stream) {
    FILE **link = &self.held_streams;
    while (*link != stream) link = &(*link)->held_earlier;
    *link = stream->held_earlier;
    __atomic_store_n(&stream->owner, NULL, __ATOMIC_RELAXED);
    unlock_word(&stream->lock);
}

static void release_if_ours(FILE *stream) {
    if (is_ours(stream)) release(stream);
}

void __klc_lock_stream(FILE *stream) {
    if (is_ours(stream)) {
        stream->lock_count++;
        return;
    }
    lock_word(&stream->lock);
    become_owner(stream);
}

void flockfile(FILE *stream) {
    if (!__klc_unlock_wholly) __klc_unlock_wholly = release_if_ours;
    __klc_lock_stream(stream);
}

/* While a byte only moves into or out of the buffer, the thread meets no cancellation point, so the stream need not
 * join its list. It has an owner for the sake of a signal handler that calls exit. */
INLINE bool borrow(FILE *stream) {
    if (!REPLACE(&stream->lock, UNLOCKED, LOCKED)) return false;
    stream->lock_count = 1;
    STORE(&stream->owner, &self);
    return true;
}

INLINE void give_back(FILE *stream) {
    STORE(&stream->owner, NULL);
    unlock_word(&stream->lock);
}

int __klc_put_if_room(unsigned char byte, FILE *stream) {
    if (stream->write >= stream->write_end || !borrow(stream)) return EOF;
    int result = stream->write < stream->write_end ? *stream->write++ = byte : EOF;
    give_back(stream);
    return result;
}

int __klc_get_if_ready(FILE *stream) {
    if (!borrow(stream)) return EOF;
    int result = stream->read < stream->read_end ? *stream->read++ : EOF;
    give_back(stream);
    return result;
}

int ftrylockfile(FILE *stream) {
    if (UNLIKELY(!__klc_unlock_wholly)) __klc_unlock_wholly = release_if_ours;
    if (is_ours(stream)) return stream->lock_count++, 0;
    if (!REPLACE(&stream->lock, UNLOCKED, LOCKED)) return EBUSY;
    become_owner(stream);
    return 0;
}

void funlockfile(FILE *stream) {
    if (is_ours(stream) && --stream->lock_count == 0) release(stream);
}

void __klc_release_held_streams(void) {
    while (self.held_streams) release(self.held_streams);
}

void __klc_free_streams_of_other_threads(void) {
    for (FILE *stream = __klc_streams; stream; stream = stream->next) {
        if (is_ours(stream)) continue;
        stream->owner = NULL;
        stream->lock = UNLOCKED;
    }
}

int __fsetlocking(FILE *stream, int type) {
    int old = stream->is_locked_by_caller ? FSETLOCKING_BYCALLER : FSETLOCKING_INTERNAL;
    if (type != FSETLOCKING_QUERY) stream->is_locked_by_caller = type == FSETLOCKING_BYCALLER;
    return old;
}
