#inlcude <stdio.h>
#define 3 three
#define TWICE(a, a) a
#define QUOTE(a) #b
#define GLUE(a) a ##
#define LIMIT 1
#define LIMIT 2
#if LIMIT +
#elif 1 / (LIMIT - 2)
#elif VERSION(3)
#else
#else
#endif
#endif
#warning nearly done
#pragma pack(3)
#ifdef LIMIT
int main(void) { return 0; }
