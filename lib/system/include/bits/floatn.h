/* In klc, _Float32, _Float64 and their like are other names for the standard types, as they were before gcc 7. */
#include_next <bits/floatn.h>
#undef __HAVE_FLOATN_NOT_TYPEDEF
#define __HAVE_FLOATN_NOT_TYPEDEF 0
