/* A fast Fourier transform, long multiplication, powers modulo a prime, and Gaussian elimination. */
#include "input.h"
#include <math.h>

typedef struct {
    double re, im;
} Complex;

static void transform(Complex *a, int n, const Complex *roots) {
    for (int i = 1, j = 0; i < n; i++) {
        int bit = n >> 1;
        for (; j & bit; bit >>= 1) j ^= bit;
        j ^= bit;
        if (i < j) {
            Complex kept = a[i];
            a[i] = a[j], a[j] = kept;
        }
    }
    for (int length = 2; length <= n; length *= 2) {
        for (int start = 0; start < n; start += length) {
            for (int k = 0; k < length / 2; k++) {
                Complex w = roots[k * (n / length)], u = a[start + k], v = a[start + k + length / 2];
                Complex t = {v.re * w.re - v.im * w.im, v.re * w.im + v.im * w.re};
                a[start + k] = (Complex){u.re + t.re, u.im + t.im};
                a[start + k + length / 2] = (Complex){u.re - t.re, u.im - t.im};
            }
        }
    }
}

static double spectrum(int n, int rounds) {
    Complex *a = malloc(n * sizeof *a), *roots = malloc(n * sizeof *roots);
    for (int i = 0; i < n; i++) roots[i] = (Complex){cos(2 * M_PI * i / n), -sin(2 * M_PI * i / n)};
    double power = 0;
    while (rounds--) {
        for (int i = 0; i < n; i++) a[i] = (Complex){random_below(100) / 100.0, 0};
        transform(a, n, roots);
        power += a[7].re * a[7].re + a[7].im * a[7].im;
    }
    return power;
}

static uint32_t factorial_digits(int n) {
    uint32_t *limbs = malloc(n * sizeof *limbs), sum = 0;
    int used = 1;
    limbs[0] = 1;
    for (int factor = 2; factor <= n; factor++) {
        uint64_t carry = 0;
        for (int i = 0; i < used; i++) {
            carry += (uint64_t)limbs[i] * factor;
            limbs[i] = carry % 1000000000;
            carry /= 1000000000;
        }
        if (carry) limbs[used++] = carry;
    }
    for (int i = 0; i < used; i++)
        for (uint32_t limb = limbs[i]; limb; limb /= 10) sum += limb % 10;
    return sum;
}

static uint64_t power(uint64_t base, uint64_t exponent, uint64_t modulus) {
    uint64_t result = 1;
    for (; exponent; exponent >>= 1, base = base * base % modulus)
        if (exponent & 1) result = result * base % modulus;
    return result;
}

static double log_determinant(int n) {
    double *m = malloc(n * n * sizeof *m), sum = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) m[i * n + j] = random_below(1000) / 500.0 - 1 + (i == j) * n;
    for (int k = 0; k < n; k++) {
        for (int i = k + 1; i < n; i++) {
            double factor = m[i * n + k] / m[k * n + k];
            for (int j = k; j < n; j++) m[i * n + j] -= factor * m[k * n + j];
        }
        sum += log(fabs(m[k * n + k]));
    }
    return sum;
}

int main(void) {
    printf("%.1f\n", spectrum(4096, 1500));
    printf("%u\n", factorial_digits(14000));
    int primes = 0;
    for (uint64_t n = 1000000001; n < 1000800000; n += 2) primes += power(2, n - 1, n) == 1;
    printf("%d\n", primes);
    printf("%.4f\n", log_determinant(850));
}
