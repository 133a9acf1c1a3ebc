/* Pseudo-random numbers. A seed gives the sequence that it gives on other Linux systems, so that results carry over. */
#include "../internal.h"
#include <stdlib.h>
#include <sys/random.h>

/* The additive generators r[i] = r[i - long lag] + r[i - short lag] of 4.3BSD's random(), by the size of their state.
 * The smallest is linear congruential instead. */
static const struct lags { unsigned char long_lag, short_lag; } kinds[] = {{1, 0}, {7, 3}, {15, 1}, {31, 3}, {63, 1}};

enum { DEFAULT_KIND = 3 };

/* A state is a word that tells its kind and position while it is not in use, and then a ring of the latest values. */
typedef uint32_t word;
static word default_state[32];

/* The oldest value is replaced by its sum with the addend. All pointers are NULL until the first seeding. */
typedef struct random_data generator;
static generator shared;

static void use_state(generator *now, word *state, unsigned kind, unsigned position) {
    struct lags lags = kinds[now->__kind = kind];
    now->__ring = state + 1;
    now->__ring_end = now->__ring + lags.long_lag;
    now->__addend = now->__ring + position % lags.long_lag;
    now->__oldest = now->__ring + (position + lags.short_lag) % lags.long_lag;
}

static inline uint32_t add_lagged(generator *now) {
    word *oldest = now->__oldest, *addend = now->__addend;
    now->__oldest = oldest + 1 == now->__ring_end ? now->__ring : oldest + 1;
    now->__addend = addend + 1 == now->__ring_end ? now->__ring : addend + 1;
    return (*oldest += *addend) >> 1;
}

static uint32_t step(generator *now) {
    return now->__kind ? add_lagged(now) : (*now->__ring = (*now->__ring * 1103515245 + 12345) & INT_MAX);
}

static void seed_state(generator *now, word *state, unsigned kind, unsigned seed) {
    use_state(now, state, kind, 0);
    /* The first values come from Park and Miller's minimal standard generator. */
    long value = seed ? (int)seed : 1;
    for (word *p = now->__ring; p < now->__ring_end; p++) {
        *p = (uint32_t)value;
        value = (value * 16807 % INT_MAX + INT_MAX) % INT_MAX;
    }
    for (int i = 0; kind && i < 10 * kinds[kind].long_lag; i++) add_lagged(now);
}

static void put_state_aside(generator *now) {
    if (now->__ring) now->__ring[-1] = (now->__addend - now->__ring) * COUNT_OF(kinds) + now->__kind;
}

int random_r(generator *now, int32_t *result) { return *result = step(now), 0; }
int srandom_r(unsigned seed, generator *now) { return seed_state(now, now->__ring - 1, now->__kind, seed), 0; }

int initstate_r(unsigned seed, char *state, size_t size, generator *now) {
    if (size < 8) return fail(EINVAL);
    put_state_aside(now);
    seed_state(now, (word *)state, (size >= 32) + (size >= 64) + (size >= 128) + (size >= 256), seed);
    put_state_aside(now);
    return 0;
}

int setstate_r(char *state, generator *now) {
    put_state_aside(now);
    word *new = (word *)state;
    use_state(now, new, *new % COUNT_OF(kinds), *new / COUNT_OF(kinds));
    return 0;
}

static char *shared_state(void) {
    if (!shared.__ring) seed_state(&shared, default_state, DEFAULT_KIND, 1);
    return (char *)(shared.__ring - 1);
}

NOINLINE void srandom(unsigned seed) {
    HOLD_GLOBAL(RANDOM_LOCK);
    if (shared.__ring)
        srandom_r(seed, &shared);
    else
        seed_state(&shared, default_state, DEFAULT_KIND, seed);
}

char *initstate(unsigned seed, char *state, size_t size) {
    HOLD_GLOBAL(RANDOM_LOCK);
    char *old = shared_state();
    return initstate_r(seed, state, size, &shared) < 0 ? NULL : old;
}

char *setstate(char *state) {
    HOLD_GLOBAL(RANDOM_LOCK);
    char *old = shared_state();
    setstate_r(state, &shared);
    return old;
}

NOINLINE static uint32_t step_with_care(void) {
    HOLD_GLOBAL(RANDOM_LOCK);
    shared_state();
    return step(&shared);
}

long random(void) { return UNLIKELY(__klc_threading || !shared.__kind) ? step_with_care() : add_lagged(&shared); }

void srand(unsigned seed) { srandom(seed); }
int rand(void) { return (int)random(); }

/* Three steps of the example generator in C17 7.22.2.2, which give 11, 10 and 10 bits. */
int rand_r(unsigned *seed) {
    unsigned result = 0;
    for (int i = 0; i < 3; i++) {
        *seed = *seed * 1103515245 + 12345;
        result = result << 10 ^ (*seed >> 16 & (i ? 1023 : 2047));
    }
    return (int)result;
}

/* POSIX's 48-bit linear congruential generator. */
#define STANDARD_MULTIPLIER 0x5deece66d
enum { STANDARD_ADDEND = 11 };
static unsigned short state48[3], addend48 = STANDARD_ADDEND;
static uint64_t multiplier48 = STANDARD_MULTIPLIER;

static uint64_t join48(const unsigned short parts[3]) {
    return parts[0] | (uint64_t)parts[1] << 16 | (uint64_t)parts[2] << 32;
}

static uint64_t step48_by(unsigned short state[3], uint64_t multiplier, unsigned addend) {
    uint64_t x = (join48(state) * multiplier + addend) & 0xffffffffffff;
    state[0] = (unsigned short)x, state[1] = (unsigned short)(x >> 16), state[2] = (unsigned short)(x >> 32);
    return x;
}

static uint64_t step48(unsigned short state[3]) { return step48_by(state, multiplier48, addend48); }
static uint64_t step_own(struct drand48_data *own) {
    return step48_by(own->__state, STANDARD_MULTIPLIER, STANDARD_ADDEND);
}

int drand48_r(struct drand48_data *own, double *result) { return *result = (long)step_own(own) * 0x1p-48, 0; }
int lrand48_r(struct drand48_data *own, long *result) { return *result = step_own(own) >> 17, 0; }
int mrand48_r(struct drand48_data *own, long *result) { return *result = (int32_t)(step_own(own) >> 16), 0; }
int srand48_r(long seed, struct drand48_data *own) {
    return *own = (struct drand48_data){{0x330e, (unsigned short)seed, (unsigned short)(seed >> 16)}}, 0;
}

double erand48(unsigned short *state) { return (double)(long)step48(state) * 0x1p-48; }
long nrand48(unsigned short *state) { return (long)(step48(state) >> 17); }
long jrand48(unsigned short *state) { return (int32_t)(step48(state) >> 16); }
double drand48(void) { return erand48(state48); }
long lrand48(void) { return nrand48(state48); }
long mrand48(void) { return jrand48(state48); }

unsigned short *seed48(unsigned short *seed) {
    static unsigned short previous[3];
    for (int i = 0; i < 3; i++) {
        unsigned short next = seed[i];
        previous[i] = state48[i];
        state48[i] = next;
    }
    multiplier48 = STANDARD_MULTIPLIER;
    addend48 = STANDARD_ADDEND;
    return previous;
}

void lcong48(unsigned short *parameters) {
    seed48(parameters);
    multiplier48 = join48(parameters + 3);
    addend48 = parameters[6];
}

void srand48(long seed) { seed48((unsigned short[]){0x330e, (unsigned short)seed, (unsigned short)(seed >> 16)}); }

void arc4random_buf(void *buffer, size_t size) {
    for (size_t filled = 0; filled < size;) {
        ssize_t count = getrandom((char *)buffer + filled, size - filled, 0);
        if (count < 0 && errno != EINTR) __klc_fatal("arc4random(): the kernel gives no random bytes\n");
        filled += MAX(count, 0);
    }
}

unsigned arc4random(void) {
    unsigned value;
    arc4random_buf(&value, sizeof value);
    return value;
}

unsigned arc4random_uniform(unsigned bound) {
    if (bound < 2) return 0;
    /* The lowest 2^32 % bound values would favour small results. */
    unsigned value = arc4random();
    while (value < -bound % bound) value = arc4random();
    return value % bound;
}
