// run: $CC --verify $SRC -o a && ./a
// `long double` values that stay in x87 registers: across iterations, beside calls, and more of them than fit.
#include <complex.h>
#include <fenv.h>
#include <stdio.h>

#define NOINLINE __attribute__((noinline))

// The tag word says which registers are in use. All must be empty when a function starts.
NOINLINE static long double checked(long double x) {
    unsigned short environment[14];
    __asm__ volatile("fnstenv %0; fldenv %0" : "=m"(environment));
    if (environment[4] != 0xffff) printf("tags %x\n", environment[4]);
    return x;
}

NOINLINE long double rotating(int n) {
    long double a = 1, b = 2, c = 3;
    for (int i = 0; i < n; i++) {
        long double first = a;
        a = b, b = c, c = first / 3 - (1 - 2 / (c + i));
    }
    return a + 10 * b + 100 * c;
}

NOINLINE long double old_value_after_loop(long double x) {
    long double old;
    do old = x, x = x * 1.5L + 1;
    while (old < 1000);
    return old - 1 / x;
}

NOINLINE long double crowded(int n) {
    long double a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, k = 9;
    while (n--) {
        a += b / k, b -= c / k, c += d / k, d -= e / k, e += f / k, f -= g / k, g += h / k, h -= a / k;
        k += ((a * b + c * d) / (e * e + f * f) + (g * h - a * c) / (b * b + d * d)) / 16;
    }
    return a + b + c + d + e + f + g + h + k;
}

NOINLINE long double complex with_calls(int n) {
    long double sum = 0, term = 1;
    for (int i = 1; i < n; i++) {
        for (int j = 1; j < i; j++) term = term * j / i + 1;
        sum += i % 3 ? term : checked(term * term);
    }
    return CMPLXL(sum * term, sum / term);
}

// The constants take registers too, and all are saved around the rare call.
NOINLINE long double with_rare_call(int n) {
    long double sum = 0, x = 0.5L;
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) x = x * 0.9L + 0.1L * j, sum += 3 / x - x / 7;
        if (__builtin_expect(i % 8 == 7, 0)) sum -= checked(x) * cimagl(with_calls(i));
    }
    return sum * x;
}

NOINLINE long double chosen(unsigned long n, long double a, long double b) {
    return (long double)n + (n & 1 ? a : 0.1L) + (n & 2 ? a * b : b) + (n & 4 ? 0.0L : -2.0L);
}

// A copy is made in pieces, and must keep the bytes beside the number.
union padded {
    long double value;
    unsigned char bytes[16];
};

NOINLINE static int sum_of_bytes(union padded u) {
    int sum = 0;
    for (int i = 0; i < 16; i++) sum = sum * 3 + u.bytes[i];
    return sum;
}

NOINLINE int copied(long double x, int n) {
    union padded u = {.value = x * x};
    for (int i = 10; i < 16; i++) u.bytes[i] = n + i;
    return sum_of_bytes(u);
}

NOINLINE void multiply_all(long double complex *z, int n) {
    for (int i = 0; i < n; i++) z[i] = z[i] * z[i + 1];
}

int main(void) {
    volatile int n = 20;
    printf("%La\n", checked(rotating(n)));
    printf("%La\n", checked(old_value_after_loop(n)));
    printf("%La\n", checked(crowded(n)));
    long double complex z = with_calls(n);
    printf("%La\n", checked(creall(z) * cimagl(z) - creall(z) / cimagl(z)));
    printf("%La\n", checked(with_rare_call(n)));
    for (int i = 0; i < 8; i += 3) printf("%La\n", checked(chosen(-n * 0x1000000000UL * i + i, n, 1e10L / n)));
    printf("%d\n", copied(n, n));
    long double complex row[] = {z, CMPLXL(-0.1L, 3), CMPLXL(n, -1e300L)};
    multiply_all(row, n / 10);
    printf("%La %La\n", creall(row[0]), cimagl(row[1]));
    // An overflow of the x87 stack counts as an invalid operation.
    printf("%d\n", fetestexcept(FE_INVALID));
}
