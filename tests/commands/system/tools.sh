# elfutils, gdb, valgrind and strip are content with a program and a library, and valgrind sees an overrun in either.
set -eu
cat > library.c <<'END'
#include <stdlib.h>
_Thread_local int calls = 40;
int limit = 4;
int *fill(int count) {
    int *numbers = malloc(limit * sizeof *numbers);
    calls++;
    for (int i = 0; i < count; i++) numbers[i] = i;
    return numbers;
}
END
cat > main.c <<'END'
#include <stdlib.h>
extern int limit;
int *fill(int);
int main(int count, char **words) {
    limit++;
    int *numbers = fill(count == 2 ? 6 : 5);
    int last = numbers[count == 3 ? 5 : 4];
    free(numbers);
    return last != 4;
}
END
has() { grep -Eq -- "$1" said || { echo "no $1 in"; cat said; exit 1; }; }
$CC --system -O0 -g -shared library.c -Wl,-soname,libfill.so -o libfill.so
eu-elflint --gnu-ld libfill.so
for kind in -no-pie -pie; do
    $CC --system -O0 -g $kind main.c -L. -lfill -Wl,-rpath,"$PWD"
    eu-elflint --gnu-ld main
    gdb -nx -batch -ex 'set breakpoint pending on' -ex 'break library.c:7' -ex run -ex 'print limit' -ex 'print calls' \
        -ex backtrace -ex finish -ex continue ./main > said 2>&1
    has '^.1 = 5$'; has '^.2 = 41$'; has '^#1 .* in main .* at main.c:6'; has 'exited normally'
    if grep -i warning said | grep -v randomization; then exit 1; fi
done
valgrind -q --leak-check=full --error-exitcode=9 ./main > said 2>&1; test ! -s said
valgrind -q ./main write > said 2>&1
has 'Invalid write of size 4'; has 'fill \(library.c:7\)'; has 'main \(main.c:6\)'; has '0 bytes after a block of size 20'
strip main libfill.so; ./main; eu-elflint --gnu-ld main libfill.so
