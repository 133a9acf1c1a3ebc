// Each compiler builds this, as SIDE, and calls the functions that the OTHER one built.
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define VECTOR(name, lane, size) typedef lane name __attribute__((vector_size(size)));
VECTOR(c2, char, 2) VECTOR(s4, short, 4) VECTOR(i4, int, 4) VECTOR(f4, float, 4) VECTOR(c8, char, 8)
VECTOR(l8, long, 8) VECTOR(f8, float, 8) VECTOR(d8, double, 8) VECTOR(i16, int, 16) VECTOR(f32, float, 32)
VECTOR(c32, char, 32) VECTOR(i64, int, 64)
typedef struct { c8 a; f8 b; } two_halves;
typedef struct { s4 a; float b; } mixed;
typedef struct { struct { f32 only[1]; } inner; } wrapped;
typedef union { f32 a; c32 b; i16 c; } either;
typedef union { f32 a; float lanes[8]; } with_lanes;
typedef struct { i16 a, b; } pair;

// gcc crashes on `va_arg` of the union `either`.
#define ALL(X) \
    X(c2) X(s4) X(i4) X(f4) X(c8) X(l8) X(f8) X(d8) X(i16) X(f32) X(c32) X(i64) X(two_halves) X(mixed) X(wrapped) \
    X(with_lanes) X(pair)
#define JOIN(side, name) side##_##name
#define NAME(side, name) JOIN(side, name)
#define TEN(T) T a, T b, T c, T d, T e, T f, T g, T h, T i, T j

#define DEFINE(T) \
    T NAME(OTHER, pick_##T)(int which, TEN(T)), NAME(OTHER, last_##T)(T first, int count, ...); \
    T NAME(SIDE, pick_##T)(int which, TEN(T)) { return (T[]){a, b, c, d, e, f, g, h, i, j}[which]; } \
    T NAME(SIDE, last_##T)(T first, int count, ...) { \
        va_list list; \
        va_start(list, count); \
        while (count--) first = va_arg(list, T); \
        va_end(list); \
        return first; \
    }
ALL(DEFINE)

either NAME(OTHER, second)(either a, either b);
either NAME(SIDE, second)(either a, either b) { return b; }

#define CHECK(T) \
    for (int k = 0; k < 10; k++) { \
        T v[10]; \
        for (unsigned n = 0; n < sizeof v; n++) ((char *)v)[n] = n % 61; \
        T got = NAME(OTHER, pick_##T)(k, v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8], v[9]); \
        if (memcmp(&got, &v[k], sizeof got)) printf("%s: " #T " %d\n", __func__, k); \
        got = NAME(OTHER, last_##T)(v[0], k, v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8], v[9]); \
        if (memcmp(&got, &v[k], sizeof got)) printf("%s: variadic " #T " %d\n", __func__, k); \
    }
void NAME(SIDE, calls)(void) {
    ALL(CHECK)
    if (NAME(OTHER, second)((either){{1}}, (either){{0, 0, 0, 0, 0, 0, 0, 2}}).a[7] != 2) printf("%s: either\n", __func__);
}

#ifdef __klc__
void gcc_calls(void);
int main(void) { klc_calls(), gcc_calls(), puts("done"); }
#endif
