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

/* The oldest value is replaced by its sum with `addend`. All are NULL until the first seeding. */
static struct {
    word *ring, *ring_end, *oldest, *addend;
    unsigned kind;
} now;

static void use_state(word *state, unsigned kind, unsigned position) {
    struct lags lags = kinds[now.kind = kind];
    now.ring = state + 1;
    now.ring_end = now.ring + lags.long_lag;
    now.addend = now.ring + position % lags.long_lag;
    now.oldest = now.ring + (position + lags.short_lag) % lags.long_lag;
}

static inline uint32_t add_lagged(void) {
    word *oldest = now.oldest, *addend = now.addend;
    now.oldest = oldest + 1 == now.ring_end ? now.ring : oldest + 1;
    now.addend = addend + 1 == now.ring_end ? now.ring : addend + 1;
    return (*oldest += *addend) >> 1;
}

static void seed_state(word *state, unsigned kind, unsigned seed) {
    use_state(state, kind, 0);
    /* The first values come from Park and Miller's minimal standard generator. */
    long value = seed ? (int)seed : 1;
    for (word *p = now.ring; p < now.ring_end; p++) {
        *p = (uint32_t)value;
        value = (value * 16807 % INT_MAX + INT_MAX) % INT_MAX;
    }
    for (int i = 0; kind && i < 10 * kinds[kind].long_lag; i++) add_lagged();
}

static word *put_state_aside(void) {
    if (!now.ring) seed_state(default_state, DEFAULT_KIND, 1);
    now.ring[-1] = (now.addend - now.ring) * COUNT_OF(kinds) + now.kind;
    return now.ring - 1;
}

NOINLINE void srandom(unsigned seed) {
    HOLD_GLOBAL(RANDOM_LOCK);
    if (now.ring)
        seed_state(now.ring - 1, now.kind, seed);
    else
        seed_state(default_state, DEFAULT_KIND, seed);
}

char *initstate(unsigned seed, char *state, size_t size) {
    if (size < 8) return fail_null(EINVAL);
    HOLD_GLOBAL(RANDOM_LOCK);
    word *old = put_state_aside();
    seed_state((word *)state, (size >= 32) + (size >= 64) + (size >= 128) + (size >= 256), seed);
    put_state_aside();
    return (char *)old;
}

char *setstate(char *state) {
    HOLD_GLOBAL(RANDOM_LOCK);
    word *old = put_state_aside(), *new = (word *)state;
    use_state(new, *new % COUNT_OF(kinds), *new / COUNT_OF(kinds));
    return (char *)old;
}

NOINLINE static uint32_t step_with_care(void) {
    HOLD_GLOBAL(RANDOM_LOCK);
    if (!now.ring) seed_state(default_state, DEFAULT_KIND, 1);
    return now.kind ? add_lagged() : (*now.ring = (*now.ring * 1103515245 + 12345) & INT_MAX);
}

long random(void) { return UNLIKELY(__klc_threading || !now.kind) ? step_with_care() : add_lagged(); }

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

static uint64_t step48(unsigned short state[3]) {
    uint64_t x = (join48(state) * multiplier48 + addend48) & 0xffffffffffff;
    state[0] = (unsigned short)x, state[1] = (unsigned short)(x >> 16), state[2] = (unsigned short)(x >> 32);
    return x;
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
