/* Transforms noise forth and back, at sizes with different factors. */
#include "kiss_fft.h"
#include "samples.h"

int main(void) {
    static const int sizes[] = {256, 1000, 1536, 4096, 7 * 11 * 13};
    static kiss_fft_cpx signal[4096], spectrum[4096], back[4096];
    for (int i = 0; i < 4096; i++) signal[i] = (kiss_fft_cpx){next() % 100, next() % 100};
    for (int i = 0; i < 5; i++) {
        kiss_fft_cfg forward = kiss_fft_alloc(sizes[i], 0, NULL, NULL), inverse = kiss_fft_alloc(sizes[i], 1, NULL, NULL);
        for (int round = 0; round < 2000000 / sizes[i]; round++) {
            kiss_fft(forward, signal, spectrum);
            kiss_fft(inverse, spectrum, back);
        }
        printf("%.0f %.0f\n", spectrum[3].r, back[7].i / sizes[i]);
    }
}
