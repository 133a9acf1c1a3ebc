#ifndef _ERROR_H
#define _ERROR_H
#include <features.h>
extern unsigned error_message_count;
void error(int, int, const char *, ...) __KLC_PRINTF(3, 4);
extern int error_one_per_line;
extern void (*error_print_progname)(void);
void error_at_line(int, int, const char *, unsigned, const char *, ...) __KLC_PRINTF(5, 6);
#endif
