#!/bin/sh
# Options that change what a name means reach across sources, at every level.
set -e
echo 'int answer(void) { return 1; } int own(void) { return answer(); }' > a.c
cat > main.c <<'END'
#include <stdlib.h>
int answer(void), own(void), __real_answer(void), calls;
void *__real_malloc(size_t);
extern char seven[];
int __wrap_answer(void) { return 10 + __real_answer(); }
void *__wrap_malloc(size_t size) { calls++; return __real_malloc(size); }
void *volatile kept;
int main(void) { kept = malloc(1); return !(answer() == 11 && own() == 1 && calls == 1 && (long)seven == 7); }
END
echo 'int answer(void) { return 2; }' > b.c
echo 'int answer(void); int main(void) { return answer() != 1; }' > first.c
echo 'void _exit(int); _Thread_local volatile int one = 1; void begin(void) { _exit(one - 1); }' > begin.c
for level in -O0 -O2; do
  $CC $level a.c main.c -Wl,--wrap=answer -Wl,--wrap,malloc,--defsym=seven=7 -o t
  ./t
  $CC $level a.c b.c first.c -Wl,-z,muldefs -o t
  ./t
  $CC $level -nostartfiles -e begin begin.c -o t
  ./t
  if $CC $level a.c first.c -Wl,--require-defined=absent -o t 2>said; then exit 1; fi
  grep -q absent said
  if $CC $level -nostdlib -e begin begin.c -o t 2>said; then exit 1; fi
  grep -q _exit said
done
