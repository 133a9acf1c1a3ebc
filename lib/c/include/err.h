#ifndef _ERR_H
#define _ERR_H
#include <features.h>
void warn(const char *, ...) __KLC_PRINTF(1, 2), warnx(const char *, ...) __KLC_PRINTF(1, 2);
void vwarn(const char *, __builtin_va_list), vwarnx(const char *, __builtin_va_list);
_Noreturn void err(int, const char *, ...) __KLC_PRINTF(2, 3), errx(int, const char *, ...) __KLC_PRINTF(2, 3);
_Noreturn void verr(int, const char *, __builtin_va_list), verrx(int, const char *, __builtin_va_list);
#endif
