/* Thread-specific data, and pthread_once. */
#include "thread.h"
#include <stdlib.h>
#include <string.h>

/* A key's generation is odd while it is in use. A value counts only if it was set in the key's present generation, so
 * deleting a key need not visit the threads. */
static struct {
    unsigned long generation;
    void (*destructor)(void *);
} keys[PTHREAD_KEYS_MAX];

struct key_value {
    unsigned long generation;
    void *value;
};

/* Allocators use keys themselves, so the first few need no allocation. */
static _Thread_local struct key_value first_values[8];

int pthread_key_create(pthread_key_t *key, void (*destructor)(void *)) {
    HOLD_GLOBAL(KEYS_LOCK);
    for (unsigned i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].generation % 2) continue;
        keys[i].destructor = destructor;
        keys[i].generation++;
        *key = i;
        return 0;
    }
    return EAGAIN;
}

static bool is_key(pthread_key_t key) { return key < COUNT_OF(keys) && keys[key].generation % 2; }

int pthread_key_delete(pthread_key_t key) {
    HOLD_GLOBAL(KEYS_LOCK);
    if (!is_key(key)) return EINVAL;
    keys[key].generation++;
    return 0;
}

void *pthread_getspecific(pthread_key_t key) {
    if (key >= self.key_value_count) return NULL;
    struct key_value *own = &self.key_values[key];
    return own->generation == keys[key].generation ? own->value : NULL;
}

static bool make_room(pthread_key_t key) {
    if (key < COUNT_OF(first_values)) {
        self.key_values = first_values;
        self.key_value_count = COUNT_OF(first_values);
        return true;
    }
    struct key_value *all = calloc(COUNT_OF(keys), sizeof *all);
    if (!all) return false;
    self.key_values = memcpy(all, first_values, sizeof first_values);
    self.key_value_count = COUNT_OF(keys);
    return true;
}

int pthread_setspecific(pthread_key_t key, const void *value) {
    if (!is_key(key)) return EINVAL;
    if (key >= self.key_value_count && !make_room(key)) return ENOMEM;
    self.key_values[key] = (struct key_value){keys[key].generation, (void *)value};
    return 0;
}

void __klc_run_key_destructors(void) {
    /* A destructor may set values again. */
    bool has_run_any = true;
    for (int round = 0; has_run_any && round < PTHREAD_DESTRUCTOR_ITERATIONS; round++) {
        has_run_any = false;
        for (unsigned key = 0; key < self.key_value_count; key++) {
            void *value = pthread_getspecific(key);
            void (*destructor)(void *) = keys[key].destructor;
            if (!value || !destructor) continue;
            self.key_values[key].value = NULL;
            destructor(value);
            has_run_any = true;
        }
    }
    struct key_value *values = self.key_values;
    self.key_value_count = 0;
    if (values != first_values) free(values);
}

/* While the function runs, the word also holds the id of the process, so that the child of a fork does not wait for a
 * thread that it lacks. */
enum { NOT_RUN = 0, DONE = 1, RUNNING = 2, STATE_BITS = 2 };

static void end_once(pthread_once_t *once, int state) {
    STORE(once, state);
    if (__klc_threading) wake(once, EVERYONE, PRIVATE);
}

static void abandon_once(void *once) { end_once(once, NOT_RUN); }

static void run_for_all(pthread_once_t *once, void (*function)(void)) {
    pthread_cleanup_push(abandon_once, once);
    function();
    pthread_cleanup_pop(false);
    end_once(once, DONE);
}

NOINLINE static void run_or_wait(pthread_once_t *once, void (*function)(void)) {
    int running = (int)RAW_SYSCALL(getpid) << STATE_BITS | RUNNING;
    for (int state; (state = LOAD(once)) != DONE;) {
        if (state == running)
            __klc_wait(once, running, PRIVATE, NEVER);
        else if (REPLACE(once, state, running))
            run_for_all(once, function);
    }
}

int pthread_once(pthread_once_t *once, void (*function)(void)) {
    if (UNLIKELY(LOAD(once) != DONE)) run_or_wait(once, function);
    return 0;
}
