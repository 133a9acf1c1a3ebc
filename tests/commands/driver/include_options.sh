#!/bin/sh
set -e
mkdir sub
printf '#include <stddef.h>\n#define N 3\nnot C\n' > macros.h
echo '#define M 4' > sub/m.h
printf '#include <m.h>\nint main(void) { return N + M != 7; }\n' > a.c
$CC -imacros macros.h -iprefix ./s -iwithprefix ub a.c -o t
./t
echo '#include <stddef.h>' > b.c
if $CC -nostdinc -c b.c 2>/dev/null; then exit 1; fi
$CC -nostdinc -isystem "$($CC -print-file-name=include)" -c b.c
