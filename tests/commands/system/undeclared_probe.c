// run: $CC --system $SRC -o t 2>said && ./t && grep -c '^warning: `getpid` is called without' said; $CC --system -std=c23 $SRC -o t 2>&1 | grep -c '^error: the function'
/* This is how some configure scripts ask whether the library has a function. */
int main(void) { return getpid() <= 0; }
