/* What `__builtin_cpu_supports` and `__builtin_cpu_is` know of the processor. src/c/x86/cpu.rs names the bits. */
#include "../internal.h"
#include <cpuid.h>

enum { BASIC_ECX, BASIC_EDX, LEAF_7_EBX, LEAF_7_ECX, LEAF_7_EDX, LEAF_7_1_EAX, EXTENDED_ECX, IDENTITY, WORDS };

/* The features that work only if the kernel saves the registers of AVX, or of AVX-512. */
static const unsigned need_avx[WORDS] = {
    [BASIC_ECX] = bit_AVX | bit_FMA | bit_F16C, [LEAF_7_EBX] = bit_AVX2,
    [LEAF_7_ECX] = bit_VAES | bit_VPCLMULQDQ,   [LEAF_7_1_EAX] = bit_AVXVNNI,
    [EXTENDED_ECX] = bit_XOP | bit_FMA4,
};
static const unsigned need_avx512[WORDS] = {
    [LEAF_7_EBX] = bit_AVX512F | bit_AVX512DQ | bit_AVX512IFMA | bit_AVX512PF | bit_AVX512ER | bit_AVX512CD |
                   bit_AVX512BW | bit_AVX512VL,
    [LEAF_7_ECX] = bit_AVX512VBMI | bit_AVX512VBMI2 | bit_AVX512VNNI | bit_AVX512BITALG | bit_AVX512VPOPCNTDQ,
    [LEAF_7_EDX] = bit_AVX5124VNNIW | bit_AVX5124FMAPS | bit_AVX512VP2INTERSECT | bit_AVX512FP16,
    [LEAF_7_1_EAX] = bit_AVX512BF16,
};

static unsigned identity(unsigned maker, unsigned version) {
    unsigned family = version >> 8 & 15, model = version >> 4 & 15;
    if (family == 6 || family == 15) model |= version >> 12 & 0xf0;
    if (family == 15) family += version >> 20 & 0xff;
    unsigned vendor = maker == signature_INTEL_ebx ? 1 : maker == signature_AMD_ebx ? 2 : 0;
    return vendor << 16 | family << 8 | model;
}

COLD static void ask(unsigned words[WORDS]) {
    enum { SAVES_AVX = 0x06, SAVES_AVX512 = 0xe6 };
    unsigned maker, version, subleaves = 0, unused;
    unsigned last_leaf = __get_cpuid_max(0, &maker);
    __cpuid(1, version, unused, words[BASIC_ECX], words[BASIC_EDX]);
    if (last_leaf >= 7) __cpuid_count(7, 0, subleaves, words[LEAF_7_EBX], words[LEAF_7_ECX], words[LEAF_7_EDX]);
    if (subleaves >= 1) __cpuid_count(7, 1, words[LEAF_7_1_EAX], unused, unused, unused);
    __cpuid(0x80000001, unused, unused, words[EXTENDED_ECX], unused);
    words[IDENTITY] = identity(maker, version);
    unsigned saved = words[BASIC_ECX] & bit_OSXSAVE ? __builtin_ia32_xgetbv(0) : 0;
    for (int i = 0; i < WORDS; i++) {
        if ((saved & SAVES_AVX) != SAVES_AVX) words[i] &= ~need_avx[i];
        if ((saved & SAVES_AVX512) != SAVES_AVX512) words[i] &= ~need_avx512[i];
    }
}

unsigned __klc_cpu_word(unsigned number) {
    /* 0 until the processor has been asked. Threads that ask at once store the same answers. */
    static _Atomic unsigned long known[WORDS];
    if (!known[number]) {
        unsigned words[WORDS] = {0};
        ask(words);
        for (int i = 0; i < WORDS; i++) known[i] = 1UL << 32 | words[i];
    }
    return known[number];
}
