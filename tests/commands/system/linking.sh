# What builds expect of the linker, beyond the files that they name.
set -eu
mkdir lib
# A library that only another library needs may call back into the program. The second holds `main` too.
echo 'int callback(void); int inner(void) { return callback(); }' > inner.c
echo 'int inner(void); int main(void) { return inner() != 6; }' > outer.c
echo 'int callback(void) { return 6; }' > callback.c
$CC --system -shared inner.c -o lib/libinner.so
$CC --system -shared outer.c -Llib -linner -Wl,-rpath,"\$ORIGIN" -o lib/libouter.so
$CC --system callback.c lib/libouter.so; ./callback
$CC --system -shared outer.c inner.c callback.c -o lib/libwhole.so
$CC --system lib/libwhole.so -o alone; ./alone
LD_RUN_PATH=$PWD/lib $CC --system -Llib -lwhole -o sought; ./sought

# The old hooks run although nothing names them, and assembly sees the program's copy of a variable.
cat > hooks.c <<'END'
int puts(const char *), value = 1;
__attribute__((visibility("hidden"))) void _init(void) { puts("init"); }
__attribute__((visibility("hidden"))) void _fini(void) { puts("fini"); }
int get(void) { int *p; __asm__("movq value@GOTPCREL(%%rip), %0" : "=r"(p)); return *p; }
END
echo 'extern int value; int get(void); int main(void) { value = 2; return get() != 2; }' > main.c
for level in -O0 -O2; do
    $CC --system $level -shared -nostartfiles hooks.c -o libhooks.so; $CC --system main.c ./libhooks.so
    ./main > said; test "$(xargs < said)" = "init fini"
done

# gcc's unwinder is linked for an object that wants it, and for no other.
cat > clean.c <<'END'
#include <pthread.h>
#include <stdio.h>
static void clean(int *unused) { puts("cleaned"); }
int main(void) { __attribute__((cleanup(clean))) int local; pthread_exit(0); }
END
gcc -fexceptions -c clean.c; $CC --system clean.o; test "$(./clean)" = cleaned
echo 'volatile __int128 a = 9, b = 3; int main(void) { return a / b != 3; }' > wide.c
gcc -c wide.c; $CC --system wide.o; ./wide; test "$(readelf -d wide | grep -c NEEDED)" = 1

id() { "$CC" "$@" -o marked && eu-elflint --gnu-ld -q marked && ./marked && readelf -n marked | sed -n 's/.*Build ID: //p'; }
first=$(id wide.c -Wl,--build-id)
test ${#first} = 32; test "$first" = "$(id wide.c -Wl,--build-id=sha1)"
test "$first" != "$(id -O0 wide.c -Wl,--build-id)"
test "$(id --system wide.c -Wl,--build-id=0x01ab2c)" = 01ab2c

# A copied variable is aligned as in its library, although a section with a name of its own comes before it there.
echo '__attribute__((used, section("own"))) static int first = 1; _Alignas(256) int page = 2;' > page.c
echo 'extern int page; char other = 1; int main(void) { volatile long address = (long)&page; return address % 256; }' > use.c
$CC --system -shared page.c -o libpage.so
$CC --system use.c ./libpage.so; ./use

# An old program's common variable is the library's.
echo 'int optind; int main(void) { return optind != 1; }' > old.c
for level in -O0 -O2; do $CC --system $level -fcommon old.c; ./old; done

# A library may want a member of an archive that comes before it, and one for 32-bit programs is passed over.
$CC --system -c callback.c; ar rc libcallback.a callback.o
$CC --system -shared outer.c inner.c -o libboth.so
mkdir narrow; printf '\177ELF\1 and the rest of a header' > narrow/libboth.so
$CC --system -Lnarrow -L. -Wl,-rpath,. -Wl,--start-group -lcallback -lboth -Wl,--end-group -o grouped; ./grouped

cat > runnable.c <<'END'
#include <unistd.h>
__attribute__((section(".interp"))) const char interpreter[] = "/lib64/ld-linux-x86-64.so.2";
__attribute__((force_align_arg_pointer)) void start(void) { _exit(0); }
END
$CC --system -shared runnable.c -Wl,-e,start -o librunnable.so; ./librunnable.so
