/* Only --system has the part of gcc's unwinder that throws exceptions. */
#ifndef _UNWIND_H
#define _UNWIND_H
#include "bits/unwind.h"
#endif
