/* Asks the processor what it can do (Intel SDM volume 1, 14.7.1). */
#include "vector.h"

void __klc_cpuid(unsigned leaf, unsigned subleaf, uint32_t registers[4]);
unsigned __klc_xgetbv(void);

bool __klc_has_avx2;

COLD static bool supports_avx2(void) {
    enum { EBX = 1, ECX = 2 };
    enum { OSXSAVE_AND_AVX = 3 << 27, SAVES_XMM_AND_YMM = 6, AVX2_BIT = 1 << 5 };
    uint32_t registers[4];
    __klc_cpuid(1, 0, registers);
    if ((registers[ECX] & OSXSAVE_AND_AVX) != OSXSAVE_AND_AVX) return false;
    if ((__klc_xgetbv() & SAVES_XMM_AND_YMM) != SAVES_XMM_AND_YMM) return false;
    /* XSAVE is described by leaf 13, so leaf 7 exists. */
    __klc_cpuid(7, 0, registers);
    return registers[EBX] & AVX2_BIT;
}

NOINLINE void __klc_detect_avx2(void) {
    static bool has_asked;
    if (!has_asked) __klc_has_avx2 = supports_avx2();
    has_asked = true;
}
