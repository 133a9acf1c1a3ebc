// Runs the generated cases on the same random inputs, and prints a hash of all that each one gives.
#include <stdio.h>
#include <string.h>
#include <x86intrin.h>

enum { ARGUMENTS = 32, ROUNDS = 200 };
#define ALIGNED static __attribute__((aligned(32)))
ALIGNED long long integers[ARGUMENTS][4], indices64[4];
ALIGNED int indices32[8];
ALIGNED float floats[ARGUMENTS][8], ordered_floats[3][8];
ALIGNED double doubles[ARGUMENTS][4], ordered_doubles[3][4];
ALIGNED unsigned char memory[2048], output[128];
static unsigned long hash, state = 1;

static void mix(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
}

// The size and the sign of the result's type count too.
#define KEEP(call) \
    do { \
        __typeof__(call) result = call; \
        hash += _Generic(result, unsigned char: 1, unsigned short: 1, unsigned: 1, unsigned long long: 1, default: 0); \
        mix(&result, sizeof result); \
    } while (0)

#include "cases.h"

static struct {
    const char *name;
    void (*run)(void);
    unsigned long hash;
} cases[] = {
#include "list.h"
};

static unsigned long random_bits(void) {
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return state;
}

static double random_number(void) {
    static const double special[] = {0, -0.0, 1, 2.5, -1.5, 3e9, -1e19, 1e-40, 65504, __builtin_inf(), -__builtin_inf()};
    unsigned long bits = random_bits();
    return bits % 4 ? (int)(bits >> 32) / 1e6 : special[(bits >> 8) % 11];
}

// Which of two NaNs survives is open, so there is only the one that the processor makes.
static double random_or_nan(void) { return random_bits() % 16 ? random_number() : -__builtin_nan(""); }

// Some rounds have small counts, and others few distinct bytes, so that lanes are equal, zero or extreme.
static long long random_integer(int round) {
    unsigned long bits = random_bits();
    if (round % 4 == 0) return bits % (round % 8 ? 70 : 12);
    if (round % 4 == 1)
        for (int i = 0; i < 8; i++) bits = bits << 8 | (unsigned char)"\0\0\0\xff\xff\x80\x7f\1"[random_bits() % 8];
    return round % 16 == 5 ? -(bits >> 63) : bits;
}

static void choose_inputs(int round) {
    for (int i = 0; i < 8 * ARGUMENTS; i++) {
        integers[i / 8][i % 4] = random_integer(round);
        floats[i / 8][i % 8] = random_or_nan();
        doubles[i / 8][i % 4] = random_or_nan();
        ordered_floats[i % 3][i % 8] = ordered_doubles[i % 3][i % 4] = random_number();
        indices32[i % 8] = indices64[i % 4] = (int)(random_bits() % 200) - 100;
    }
    for (size_t i = 0; i < sizeof memory; i++) memory[i] = random_bits();
}

int main(void) {
    size_t count = sizeof cases / sizeof *cases;
    for (int round = 0; round < ROUNDS; round++) {
        choose_inputs(round);
        for (size_t i = 0; i < count; i++) {
            hash = cases[i].hash;
            memset(output, 0x5a, sizeof output);
            cases[i].run();
            mix(output, sizeof output);
            cases[i].hash = hash;
        }
    }
    for (size_t i = 0; i < count; i++) printf("%s %016lx\n", cases[i].name, cases[i].hash);
}
