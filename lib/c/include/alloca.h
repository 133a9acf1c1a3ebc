#ifndef _ALLOCA_H
#define _ALLOCA_H
#include <features.h>
#undef alloca
#define alloca(size) __builtin_alloca(size)
#endif
