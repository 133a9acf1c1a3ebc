// The sine and the cosine of one angle have the same bits whether they are computed together or apart.
#include <math.h>
#include <stdio.h>

int main(void) {
    int different = 0, count = 0;
    for (double x = 1e-12; x < 1e30; x *= 1.03, count++) {
        volatile double again = count % 2 ? x : -x;
        volatile float narrow_again = again;
        double angle = again, sine = sin(angle), cosine = cos(angle);
        float narrow = narrow_again, narrow_cosine = cosf(narrow), narrow_sine = sinf(narrow);
        different += sine != sin(again) || cosine != cos(again);
        different += narrow_sine != sinf(narrow_again) || narrow_cosine != cosf(narrow_again);
    }
    printf("%d of %d\n", different, count);
}
