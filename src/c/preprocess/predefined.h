/* The macros that klc predefines, whatever the options. Each is one line that starts exactly as these do. */

/* The language */
#define __STDC__ 1
#define __STDC_UTF_16__ 1
#define __STDC_UTF_32__ 1
#define __STDC_IEC_559__ 1
#define __STDC_IEC_559_COMPLEX__ 1
#define __STDC_EMBED_NOT_FOUND__ 0
#define __STDC_EMBED_FOUND__ 1
#define __STDC_EMBED_EMPTY__ 2
#define __STDC_ISO_10646__ 201706L

/* The compiler. It passes for gcc 9, whose extensions it has. */
#define __klc__ 1
#define __GNUC__ 9
#define __GNUC_MINOR__ 5
#define __GNUC_PATCHLEVEL__ 0
#define __VERSION__ "9.5.0 (klc)"
#define __GCC_IEC_559 2
#define __GCC_IEC_559_COMPLEX 2
#define __HAVE_SPECULATION_SAFE_VALUE 1
#define __GNUC_EXECUTION_CHARSET_NAME "UTF-8"
#define __PRAGMA_REDEFINE_EXTNAME 1
#define __USER_LABEL_PREFIX__
#define __REGISTER_PREFIX__
#define __FINITE_MATH_ONLY__ 0
/* Makes a function save the registers that calls preserve, so that a collector finds their values on the stack. */
#define __builtin_unwind_init() ({ __asm__ __volatile__("" : : : "rbx", "rbp", "r12", "r13", "r14", "r15"); })

/* The target */
#define __x86_64__ 1
#define __x86_64 1
#define __amd64__ 1
#define __amd64 1
#define __SSE__ 1
#define __SSE2__ 1
#define __SSE_MATH__ 1
#define __SSE2_MATH__ 1
#define __linux__ 1
#define __linux 1
#define __gnu_linux__ 1
#define __unix__ 1
#define __unix 1
#define __ELF__ 1
#define __LP64__ 1
#define _LP64 1
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __ORDER_PDP_ENDIAN__ 3412
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __FLOAT_WORD_ORDER__ __ORDER_LITTLE_ENDIAN__
#define __CHAR_BIT__ 8
#define __BITINT_MAXWIDTH__ 128
#define __BIGGEST_ALIGNMENT__ 16
#define __SIZEOF_SHORT__ 2
#define __SIZEOF_INT__ 4
#define __SIZEOF_LONG__ 8
#define __SIZEOF_LONG_LONG__ 8
#define __SIZEOF_INT128__ 16
#define __SIZEOF_POINTER__ 8
#define __SIZEOF_SIZE_T__ 8
#define __SIZEOF_PTRDIFF_T__ 8
#define __SIZEOF_WCHAR_T__ 4
#define __SIZEOF_WINT_T__ 4
#define __SIZEOF_FLOAT__ 4
#define __SIZEOF_DOUBLE__ 8
#define __SIZEOF_LONG_DOUBLE__ 16
#define __SIZEOF_FLOAT80__ 16
#define __code_model_small__ 1

/* Atomic operations */
#define __ATOMIC_RELAXED 0
#define __ATOMIC_CONSUME 1
#define __ATOMIC_ACQUIRE 2
#define __ATOMIC_RELEASE 3
#define __ATOMIC_ACQ_REL 4
#define __ATOMIC_SEQ_CST 5
#define __GCC_ASM_FLAG_OUTPUTS__ 1
#define __GCC_ATOMIC_CHAR8_T_LOCK_FREE 2
#define __GCC_ATOMIC_BOOL_LOCK_FREE 2
#define __GCC_ATOMIC_CHAR_LOCK_FREE 2
#define __GCC_ATOMIC_CHAR16_T_LOCK_FREE 2
#define __GCC_ATOMIC_CHAR32_T_LOCK_FREE 2
#define __GCC_ATOMIC_WCHAR_T_LOCK_FREE 2
#define __GCC_ATOMIC_SHORT_LOCK_FREE 2
#define __GCC_ATOMIC_INT_LOCK_FREE 2
#define __GCC_ATOMIC_LONG_LOCK_FREE 2
#define __GCC_ATOMIC_LLONG_LOCK_FREE 2
#define __GCC_ATOMIC_POINTER_LOCK_FREE 2
#define __GCC_ATOMIC_TEST_AND_SET_TRUEVAL 1
#define __GCC_HAVE_SYNC_COMPARE_AND_SWAP_1 1
#define __GCC_HAVE_SYNC_COMPARE_AND_SWAP_2 1
#define __GCC_HAVE_SYNC_COMPARE_AND_SWAP_4 1
#define __GCC_HAVE_SYNC_COMPARE_AND_SWAP_8 1

/* Integer types */
#define __SCHAR_MAX__ 0x7f
#define __SCHAR_WIDTH__ 8
#define __SHRT_MAX__ 0x7fff
#define __SHRT_WIDTH__ 16
#define __INT_MAX__ 0x7fffffff
#define __INT_WIDTH__ 32
#define __LONG_MAX__ 0x7fffffffffffffffL
#define __LONG_WIDTH__ 64
#define __LONG_LONG_MAX__ 0x7fffffffffffffffLL
#define __LONG_LONG_WIDTH__ 64
#define __SIZE_TYPE__ unsigned long
#define __SIZE_MAX__ 0xffffffffffffffffUL
#define __SIZE_WIDTH__ 64
#define __PTRDIFF_TYPE__ long
#define __PTRDIFF_MAX__ 0x7fffffffffffffffL
#define __PTRDIFF_WIDTH__ 64
#define __WCHAR_TYPE__ int
#define __WCHAR_MAX__ 0x7fffffff
#define __WCHAR_WIDTH__ 32
#define __WINT_TYPE__ unsigned int
#define __WINT_MAX__ 0xffffffffU
#define __WINT_WIDTH__ 32
#define __SIG_ATOMIC_TYPE__ int
#define __SIG_ATOMIC_MAX__ 0x7fffffff
#define __SIG_ATOMIC_WIDTH__ 32
#define __INTPTR_TYPE__ long
#define __INTPTR_MAX__ 0x7fffffffffffffffL
#define __INTPTR_WIDTH__ 64
#define __INTMAX_TYPE__ long
#define __INTMAX_MAX__ 0x7fffffffffffffffL
#define __INTMAX_WIDTH__ 64
#define __UINTPTR_TYPE__ unsigned long
#define __UINTPTR_MAX__ 0xffffffffffffffffUL
#define __UINTMAX_TYPE__ unsigned long
#define __UINTMAX_MAX__ 0xffffffffffffffffUL
#define __WCHAR_MIN__ (-__WCHAR_MAX__ - 1)
#define __WINT_MIN__ 0U
#define __SIG_ATOMIC_MIN__ (-__SIG_ATOMIC_MAX__ - 1)
#define __CHAR16_TYPE__ unsigned short
#define __CHAR32_TYPE__ unsigned int
#define __INTMAX_C(c) c ## L
#define __UINTMAX_C(c) c ## UL
#define __INT8_TYPE__ signed char
#define __INT8_MAX__ 0x7f
#define __INT_LEAST8_TYPE__ signed char
#define __INT_LEAST8_MAX__ 0x7f
#define __INT_FAST8_TYPE__ signed char
#define __INT_FAST8_MAX__ 0x7f
#define __INT_LEAST8_WIDTH__ 8
#define __INT_FAST8_WIDTH__ 8
#define __INT8_C(c) c
#define __UINT8_TYPE__ unsigned char
#define __UINT8_MAX__ 0xff
#define __UINT_LEAST8_TYPE__ unsigned char
#define __UINT_LEAST8_MAX__ 0xff
#define __UINT_FAST8_TYPE__ unsigned char
#define __UINT_FAST8_MAX__ 0xff
#define __UINT8_C(c) c
#define __INT16_TYPE__ short
#define __INT16_MAX__ 0x7fff
#define __INT_LEAST16_TYPE__ short
#define __INT_LEAST16_MAX__ 0x7fff
#define __INT_FAST16_TYPE__ long
#define __INT_FAST16_MAX__ 0x7fffffffffffffffL
#define __INT_LEAST16_WIDTH__ 16
#define __INT_FAST16_WIDTH__ 64
#define __INT16_C(c) c
#define __UINT16_TYPE__ unsigned short
#define __UINT16_MAX__ 0xffff
#define __UINT_LEAST16_TYPE__ unsigned short
#define __UINT_LEAST16_MAX__ 0xffff
#define __UINT_FAST16_TYPE__ unsigned long
#define __UINT_FAST16_MAX__ 0xffffffffffffffffUL
#define __UINT16_C(c) c
#define __INT32_TYPE__ int
#define __INT32_MAX__ 0x7fffffff
#define __INT_LEAST32_TYPE__ int
#define __INT_LEAST32_MAX__ 0x7fffffff
#define __INT_FAST32_TYPE__ long
#define __INT_FAST32_MAX__ 0x7fffffffffffffffL
#define __INT_LEAST32_WIDTH__ 32
#define __INT_FAST32_WIDTH__ 64
#define __INT32_C(c) c
#define __UINT32_TYPE__ unsigned int
#define __UINT32_MAX__ 0xffffffffU
#define __UINT_LEAST32_TYPE__ unsigned int
#define __UINT_LEAST32_MAX__ 0xffffffffU
#define __UINT_FAST32_TYPE__ unsigned long
#define __UINT_FAST32_MAX__ 0xffffffffffffffffUL
#define __UINT32_C(c) c ## U
#define __INT64_TYPE__ long
#define __INT64_MAX__ 0x7fffffffffffffffL
#define __INT_LEAST64_TYPE__ long
#define __INT_LEAST64_MAX__ 0x7fffffffffffffffL
#define __INT_FAST64_TYPE__ long
#define __INT_FAST64_MAX__ 0x7fffffffffffffffL
#define __INT_LEAST64_WIDTH__ 64
#define __INT_FAST64_WIDTH__ 64
#define __INT64_C(c) c ## L
#define __UINT64_TYPE__ unsigned long
#define __UINT64_MAX__ 0xffffffffffffffffUL
#define __UINT_LEAST64_TYPE__ unsigned long
#define __UINT_LEAST64_MAX__ 0xffffffffffffffffUL
#define __UINT_FAST64_TYPE__ unsigned long
#define __UINT_FAST64_MAX__ 0xffffffffffffffffUL
#define __UINT64_C(c) c ## UL

/* Floating types */
#define __FLT_RADIX__ 2
#define __FLT_EVAL_METHOD__ 0
#define __DECIMAL_DIG__ 21
#define __FLT_MANT_DIG__ 24
#define __FLT_DIG__ 6
#define __FLT_DECIMAL_DIG__ 9
#define __FLT_MIN_EXP__ (-125)
#define __FLT_MAX_EXP__ 128
#define __FLT_MIN_10_EXP__ (-37)
#define __FLT_MAX_10_EXP__ 38
#define __FLT_MAX__ 0x1.fffffep127F
#define __FLT_MIN__ 0x1p-126F
#define __FLT_EPSILON__ 0x1p-23F
#define __FLT_DENORM_MIN__ 0x1p-149F
#define __FLT_HAS_DENORM__ 1
#define __FLT_HAS_INFINITY__ 1
#define __FLT_HAS_QUIET_NAN__ 1
#define __DBL_MANT_DIG__ 53
#define __DBL_DIG__ 15
#define __DBL_DECIMAL_DIG__ 17
#define __DBL_MIN_EXP__ (-1021)
#define __DBL_MAX_EXP__ 1024
#define __DBL_MIN_10_EXP__ (-307)
#define __DBL_MAX_10_EXP__ 308
#define __DBL_MAX__ 0x1.fffffffffffffp1023
#define __DBL_MIN__ 0x1p-1022
#define __DBL_EPSILON__ 0x1p-52
#define __DBL_DENORM_MIN__ 0x1p-1074
#define __DBL_HAS_DENORM__ 1
#define __DBL_HAS_INFINITY__ 1
#define __DBL_HAS_QUIET_NAN__ 1
#define __LDBL_MANT_DIG__ 64
#define __LDBL_DIG__ 18
#define __LDBL_DECIMAL_DIG__ 21
#define __LDBL_MIN_EXP__ (-16381)
#define __LDBL_MAX_EXP__ 16384
#define __LDBL_MIN_10_EXP__ (-4931)
#define __LDBL_MAX_10_EXP__ 4932
#define __LDBL_MAX__ 0x1.fffffffffffffffep16383L
#define __LDBL_MIN__ 0x1p-16382L
#define __LDBL_EPSILON__ 0x1p-63L
#define __LDBL_DENORM_MIN__ 0x1p-16445L
#define __LDBL_HAS_DENORM__ 1
#define __LDBL_HAS_INFINITY__ 1
#define __LDBL_HAS_QUIET_NAN__ 1
