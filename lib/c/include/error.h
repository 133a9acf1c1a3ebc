#ifndef _ERROR_H
#define _ERROR_H
#include <features.h>
extern unsigned error_message_count;
void error(int, int, const char *, ...) __KLC_PRINTF(3, 4);
#endif
