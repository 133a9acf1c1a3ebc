void early(void) { _mm_pause(); }
#include <immintrin.h>
typedef int odd __attribute__((vector_size(24)));
typedef long double extended __attribute__((vector_size(32)));
__m128i missing_feature(__m128i a) { return _mm_shuffle_epi8(a, a); }
static inline __m256i never_used(__m256i a) { return _mm256_add_epi32(a, a); }
__m128i wrong_arguments(__m128i a) { return _mm_add_epi32(_mm_add_epi32(a, 1), _mm_add_epi32(a)); }
int no_such_lane(__m128i a) { return _mm_extract_epi16(a, 8); }
void too_new(void) { _mm512_setzero_si512(), _mm_rol_epi32(0, 1); }
void too_old(__m64 a) { _mm_add_pi8(a, a); }
int no_such_feature(void) { return __builtin_cpu_supports("avx3"); }
void shuffles(__m128 a) { __builtin_shuffle(a, a), __builtin_shufflevector(a, a, 0, 8), __builtin_convertvector(a, __m128d); }
