// The intrinsics that ask or tell the processor something, and what the headers define for themselves.
#include <cpuid.h>
#include <stdint.h>
#include <stdio.h>
#include <x86intrin.h>

static void show(const char *name, __m128 v) { printf("%s %g %g %g %g\n", name, v[0], v[1], v[2], v[3]); }

static void identify(void) {
    unsigned a, b, c, d;
    int words[4];
    __cpuid(0, a, b, c, d);
    __cpuidex(words, 7, 0);
    printf("%x %x %x %x %x %x\n", a, b, c, d, words[1], __get_cpuid_max(0x80000000, 0));
    printf("%d %d\n", __get_cpuid(0x7fff, &a, &b, &c, &d), __get_cpuid_count(7, 0, &a, &b, &c, &d));
    __builtin_cpu_init();
#define HAS(name) printf(name " %d\n", !!__builtin_cpu_supports(name));
    HAS("sse2") HAS("sse4.2") HAS("popcnt") HAS("avx") HAS("avx2") HAS("fma") HAS("bmi2") HAS("aes") HAS("pclmul")
    HAS("sha") HAS("avx512f") HAS("avx512vl") HAS("xop") HAS("sse4a") HAS("vaes") HAS("x86-64-v3") HAS("x86-64-v4")
    printf("%d %d %d\n", !!__builtin_cpu_is("intel"), !!__builtin_cpu_is("amd"), !!__builtin_cpu_is("core2"));
}

__attribute__((target("rdrnd,rdseed,xsave"))) static void ask(void) {
    unsigned core, word = 0;
    unsigned short half;
    unsigned long long first = __rdtsc(), second = __rdtscp(&core), random[2];
    while (!_rdrand64_step(&random[0]) || !_rdseed64_step(&random[1]) || !_rdrand16_step(&half)) _mm_pause();
    while (!word) _rdrand32_step(&word);
    printf("%d %d %llx\n", first != second, random[0] != random[1], _xgetbv(0));
    static _Alignas(16) uint32_t area[128];
    _fxsave(area);
    printf("%x\n", area[6] & ~_MM_EXCEPT_MASK);
}

static void round_each_way(void) {
    __m128 halves = _mm_setr_ps(0.5, 1.5, -2.5, 2.7);
    for (int mode = _MM_ROUND_TOWARD_ZERO; mode >= 0; mode -= _MM_ROUND_DOWN) {
        _MM_SET_ROUNDING_MODE(mode);
        show("rounded", _mm_cvtepi32_ps(_mm_cvtps_epi32(halves)));
    }
}

static void flush(void) {
    static volatile float tiny = 1e-30f, result;
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
    result = tiny * 1e-10f;
    printf("%d %x\n", result == 0, _MM_GET_FLUSH_ZERO_MODE());
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_OFF);
}

// gcc takes a parameter as an immediate only when it optimises.
#ifdef __klc__
static inline __m128 permuted(__m128 v, int order) { return _mm_shuffle_ps(v, v, order); }
#else
#define permuted(v, order) _mm_shuffle_ps(v, v, order)
#endif

#pragma GCC push_options
#pragma GCC target("avx2")
static void widen(__m128 v) {
#ifdef __AVX2__
    __m256 both = _mm256_insertf128_ps(_mm256_castps128_ps256(v), _mm_add_ps(v, v), 1);
    show("high", _mm256_extractf128_ps(_mm256_or_ps(both, _mm256_and_ps(_mm256_undefined_ps(), _mm256_setzero_ps())), 1));
    show("picked", _MM_PICK_OUT_PS(v, 2));
#endif
}
#pragma GCC pop_options
#ifdef __AVX2__
#error the pragma has ended
#endif

static void use_macros(void) {
    __m128 *rows = _mm_malloc(4 * sizeof *rows, 256);
    for (int i = 0; i < 4; i++) rows[i] = _mm_setr_ps(i, i + 4, i + 8, i + 12);
    _MM_TRANSPOSE4_PS(rows[0], rows[1], rows[2], rows[3]);
    for (int i = 0; i < 4; i++) show("row", permuted(rows[i], _MM_SHUFFLE(0, 3, 1, 2)));
    widen(rows[1]);
    printf("%d\n", (int)((uintptr_t)rows % 256));
    _mm_free(rows);
    char text[17] = "................";
    _mm_maskmoveu_si128(_mm_set1_epi8('x'), _mm_set_epi64((__m64)0xff00ffLL, (__m64)0x807fLL), text);
    _mm_mfence();
    puts(text);
}

int main(void) {
    identify(), ask(), round_each_way(), flush(), use_macros();
}
