// run: $CC -O2 $SRC -o t && ./t && echo built; $CC -O2 -DLIMIT=9 --message-format short -c $SRC 2>&1 | cut -d: -f2,4-
#ifndef LIMIT
#define LIMIT 3
#endif
void too_large(void) __attribute__((error("the limit is 8")));
static inline __attribute__((always_inline)) int checked(int n) { if (n > 8) too_large(); return n; }
int main(void) { return checked(LIMIT) - 3; }
