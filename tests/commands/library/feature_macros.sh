# A feature macro implies the narrower ones, as programs that test them expect.
set -eu
levels() {
    printf '#include <stdio.h>\n_POSIX_C_SOURCE _XOPEN_SOURCE _DEFAULT_SOURCE\n' | "$CC" "$@" -E -P -xc - | tail -n 1
}
[ "$(levels)" = '200809L _XOPEN_SOURCE 1' ]
[ "$(levels -std=c11)" = '_POSIX_C_SOURCE _XOPEN_SOURCE _DEFAULT_SOURCE' ]
[ "$(levels -std=c11 -D_GNU_SOURCE)" = '200809L 700 1' ]
[ "$(levels -D_XOPEN_SOURCE=600)" = '200112L 600 _DEFAULT_SOURCE' ]
[ "$(levels -D_POSIX_C_SOURCE=2)" = '2 _XOPEN_SOURCE _DEFAULT_SOURCE' ]

# <stddef.h> is the compiler's, and settles nothing. A definition that comes too late draws no warning.
cat >late.c <<'END'
#include <stddef.h>
#define _GNU_SOURCE
#include <sys/types.h>
#define _POSIX_C_SOURCE 200112L
off64_t offset;
END
"$CC" -std=c11 -Werror -c late.c
