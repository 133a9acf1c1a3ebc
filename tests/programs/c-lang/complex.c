#include <stdarg.h>
#include <stdio.h>
#include <tgmath.h>

#define SHOW(z) printf("%s = %Lg%+Lgi\n", #z, (long double)creal(z), (long double)cimag(z))
#define TYPE(z) _Generic(z, float complex: "fc", double complex: "dc", long double complex: "lc", float: "f", default: "?")

static const double complex unit = (1.0 + 2.0 * I) * (3 - I) / (1 + I);
static struct { char tag; float complex z[2]; long double complex w; } table = {'t', 1, 2.5f * I, -CMPLX(1, 2)};
static double complex twice = 2 * unit, braced = {4};
static double real_part = CMPLX(7, 8);

static long double complex mix(int n, float complex a, double complex b, long double complex c) { return n + a * b - c; }
static float complex sum(int count, ...) {
    va_list list;
    va_start(list, count);
    float complex total = va_arg(list, float complex);
    total += va_arg(list, double complex);
    total += va_arg(list, long double complex);
    va_end(list);
    return total;
}

int main(void) {
    SHOW(unit), SHOW(twice), SHOW(braced), SHOW(real_part), SHOW(table.z[0]), SHOW(table.z[1]), SHOW(table.w);
    double complex z = 3 + 4 * I, list[2] = {z, -z}, *next = list;
    SHOW(z * z), SHOW(1 / z), SHOW(z / 2), SHOW(2 - z), SHOW(~z), SHOW(conj(z)), SHOW(fabs(z)), SHOW(sqrt(z));
    *next++ *= z;
    *next /= I;
    SHOW(list[0]), SHOW(list[1]);
    z = z * z;
    __imag__ z += 1;
    z++;
    double complex before = z--;
    SHOW(z), SHOW(before), SHOW(z ? z : 1), SHOW(!z ? z : 1);
    int whole = 5;
    whole *= z;
    printf("%d %d %d %d %d\n", whole, z == -7 + 25 * I, z != -7, (_Bool)I, I && !(0 * I));
    printf("%s %s %s %s %s\n", TYPE(I), TYPE(I * 1.0), TYPE(z + 1.0L), TYPE(exp(I)), TYPE(fabs(I)));
    printf("%zu %zu %zu\n", sizeof(float complex), _Alignof(double complex), sizeof table);
    SHOW(mix(1, I, z, 2 * I)), SHOW(sum(3, I, z, 1.0L + I));
    volatile double infinite = INFINITY;
    SHOW(2 * CMPLX(infinite, 1)), SHOW(z / CMPLX(infinite, infinite));
    printf("%d\n", isinf(cabs(CMPLX(infinite, NAN) * z)) != 0);
    SHOW(CMPLX(1e300, 1e300) / (z * 1e300));
    _Complex int gaussian = 7 + 2i;
    gaussian = gaussian * gaussian / 1i;
    printf("%d %d\n", __real__ gaussian, __imag__ gaussian);
}
