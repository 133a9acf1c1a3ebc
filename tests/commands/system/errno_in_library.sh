# A shared library sees the errno of a call that the program makes, though the program never names it.
printf '#include <errno.h>\nint is_domain_error(void) { return errno == EDOM; }\n' >last.c
cat >main.c <<'END'
#include <math.h>
int is_domain_error(void);
int main(int argc, char **argv) {
    log(-argc);
    return !is_domain_error();
}
END
$CC --system -shared -fPIC last.c -o liblast.so && $CC --system main.c -L. -llast -lm -o t && LD_LIBRARY_PATH=. ./t
