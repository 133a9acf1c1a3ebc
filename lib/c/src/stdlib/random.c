/* Pseudo-random numbers. A seed gives the sequence that it gives on other Linux systems, so that results carry over. */
#include "../internal.h"
#include <stdlib.h>
#include <sys/random.h>

/* The additive generator r[i] = r[i - 31] + r[i - 3] of 4.3BSD's random(). */
enum { LONG_LAG = 31, SHORT_LAG = 3, HISTORY = 32 };
static uint32_t history[HISTORY];
static unsigned long position;

static inline uint32_t step(void) {
    unsigned long i = position++;
    return history[i % HISTORY] = history[(i - LONG_LAG) % HISTORY] + history[(i - SHORT_LAG) % HISTORY];
}

NOINLINE void srandom(unsigned seed) {
    /* The first values come from Park and Miller's minimal standard generator. */
    long value = seed ? (int)seed : 1;
    for (int i = 0; i < LONG_LAG; i++) {
        history[i] = (uint32_t)value;
        value = (value * 16807 % INT_MAX + INT_MAX) % INT_MAX;
    }
    for (position = LONG_LAG; position < LONG_LAG + SHORT_LAG; position++)
        history[position % HISTORY] = history[position - LONG_LAG];
    for (int i = 0; i < 10 * LONG_LAG; i++) step();
}

long random(void) {
    if (UNLIKELY(!position)) srandom(1);
    return step() >> 1;
}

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
static unsigned short state48[3];

static uint64_t step48(unsigned short state[3]) {
    uint64_t x = state[0] | (uint64_t)state[1] << 16 | (uint64_t)state[2] << 32;
    x = (x * 0x5deece66d + 11) & 0xffffffffffff;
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
    return previous;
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
