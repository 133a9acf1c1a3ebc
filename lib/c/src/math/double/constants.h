/* Each pair is a value rounded to a double, or to a short one, and what that left out. tools/tables.py computes them.
 */
#pragma once
#include "../pair.h"

#define PI ((pair){0x1.921fb54442d18p1, 0x1.1a62633145c07p-53})
#define LOG_PI ((pair){0x1.250d048e7a1bdp0, 0x1.7abf2ad8d5088p-57})
/* (log(2 pi) - 1) / 2 */
#define STIRLING_CONSTANT ((pair){0x1.acfe390c97d69p-2, 0x1.3494bc9001442p-56})
#define SHORT_PI ((pair){0x1.921fb58p1, -0x1.dde973dcb3b3ap-26})

/* ln 2, with a multiple of 2^-42 first. */
#define LN_2_HIGH 0x1.62e42fefa38p-1
#define LN_2_LOW (0x1.ef35793c7673p-45)
/* ln(2) / 128 and log10(2) / 128, each with 34 bits first. */
#define EXP_STEP_HIGH 0x1.62e42fef8p-8
#define EXP_STEP_LOW (0x1.1cf79abc9e3b4p-43)
#define EXP10_STEP_HIGH 0x1.3441350ap-9
#define EXP10_STEP_LOW (-0x1.0c0219dc1da99p-46)
/* pi / 256, with 36 bits first; and again, with 17 bits in each of the first three parts. */
#define SINE_STEP_HIGH 0x1.921fb5444p-7
#define SINE_STEP_LOW (0x1.68c234c4c6629p-46)
#define SINE_STEP_1 (0x1.922p-7)
#define SINE_STEP_2 (-0x1.2aefp-25)
#define SINE_STEP_3 (0x1.68cp-46)
#define SINE_STEP_4 (0x1.1a62633145c07p-61)
/* pi * 2^62 */
#define WHOLE_PI 0xc90fdaa22168c235
