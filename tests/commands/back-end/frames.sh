# A protected frame notices an overflow, a realigned one copes with a stack that is off by 8, and symbols go where they ask.
set -e
cat >frames.quads <<'EOF'
quads 1
function @fill protect-stack align 256 hidden section "mine"
    slot &buffer size 16 align 1
L0:
    (param, , , size)                     i64
    (fill-bytes, 65, size, &buffer)       volatile
    (return, , , )
function @offset realign-stack
    slot &vector size 16 align 16
L0:
    (arg, &vector, , )                    i64
    (call, @misalignment, , t1)           i64 tail
    (return, t1, , )                      i64
function @pair
L0:
    (return-also, 2.5, , )                f80
    (return, 1.5, , )                     f80
function @count
L0:
    (add, thread-pointer(), thread-offset(@counts), t1) i64
    (load, t1, 4, t2)                     i32
    (return, t2, , )                      i32
data @counts size 8 align 4 thread-local
    bytes "\x01\x00\x00\x00\x07"
EOF
cat >main.c <<'EOF'
#include <stdio.h>
#include <stdlib.h>
void fill(long size);
long offset_by_8(void);
_Complex long double pair(void);
int count(void);
extern char __start_mine[];
long misalignment(long slot) { return (slot | (long)__builtin_frame_address(0)) % 16; }
__asm__("offset_by_8: call offset; ret");
int main(int argc, char **argv) {
    char *volatile start = __start_mine;
    fill(atoi(argv[1]));
    printf("%ld %ld %d %Lg %Lg %d\n", offset_by_8(), (long)fill % 256, (char *)fill == start, __real__ pair(), __imag__ pair(), count());
}
EOF
for level in -O0 -O2; do
    "$CC" $level -c frames.quads -o frames.o
    "$CC" $level -S frames.quads -o frames.s
    for input in frames.o frames.s; do
        gcc main.c $input -o main
        test "$(./main 16)" = "0 0 1 1.5 2.5 7"
        { ./main 32 2>&1 || true; } | grep -q 'stack smashing'
    done
    readelf -sW frames.o | grep -q 'HIDDEN .* fill'
done
