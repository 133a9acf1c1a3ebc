// run: $CC -Wall -Werror --message-format short -c $SRC 2>&1 | cut -d: -f2,4-
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-variable"
void quiet(void) { int a; label:; }
#pragma GCC diagnostic warning "-Wunused-variable"
void excused(void) { int b; }
#pragma GCC diagnostic pop
void loud(void) { int c; }
#pragma GCC diagnostic error "-Wundef"
#if MISSING
#endif
