#ifndef _SYS_CDEFS_H
#define _SYS_CDEFS_H
#define __BEGIN_DECLS
#define __END_DECLS
#define __THROW
#define __THROWNL
#define __NTH(declarator) declarator
#define __wur __attribute__((__warn_unused_result__))
#define __nonnull(positions) __attribute__((__nonnull__ positions))
#define __always_inline __inline __attribute__((__always_inline__))
#define __attribute_pure__ __attribute__((__pure__))
#define __attribute_const__ __attribute__((__const__))
#define __attribute_malloc__ __attribute__((__malloc__))
#define __attribute_used__ __attribute__((__used__))
#define __attribute_noinline__ __attribute__((__noinline__))
#define __attribute_deprecated__ __attribute__((__deprecated__))
#define __flexarr []
#define __ptr_t void *
#define __P(parameters) parameters
#define __CONCAT(a, b) a##b
#define __STRING(text) #text
#define __GNUC_PREREQ(major, minor) (__GNUC__ * 1000 + __GNUC_MINOR__ >= (major)*1000 + (minor))
#endif
