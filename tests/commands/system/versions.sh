# A program that was linked with the first release of a library keeps its version of a function.
set -eu
echo 'int f(void) { return 1; } int g(void) { return 1; }' > first.c
cat > second.c <<'END'
int old_f(void) { return 1; }
__asm__(".symver old_f, f@V1; .symver f, f@@@V2");
int f(void) { return 2; }
__attribute__((symver("g@V1"))) int old_g(void) { return 1; }
__attribute__((symver("g@@V2"), symver("h@V1"))) int new_g(void) { return f() + 1; }
END
echo 'V1 { global: f; g; h; local: *; };' > first.map
{ cat first.map; echo 'V2 { f; g; } V1;'; } > second.map
echo 'int f(void), g(void), printf(const char *, ...); int main(void) { printf("%d%d", f(), g()); }' > main.c
{ cat main.c; echo '__asm__(".symver g, g@V1");'; } > chosen.c
$CC --system -shared first.c -Wl,--version-script=first.map -o libv.so
$CC --system main.c ./libv.so -o old
check() {
    "$@" -shared -Wl,--version-script=second.map -o libv.so
    test "$(nm -Dj --defined-only libv.so | grep '^[a-z]' | LC_ALL=C sort | xargs)" = "f@@V2 f@V1 g@@V2 g@V1 h@V1"
    $CC --system main.c ./libv.so -o new; $CC --system chosen.c ./libv.so
    test "$(./old) $(./new) $(./chosen)" = "11 23 21"
}
check "$CC" --system --verify second.c
$CC --system -O0 -fPIC -c second.c; check gcc second.o
$CC --system -fPIC -S second.c; check gcc second.s
gcc -fPIC -S second.c; check "$CC" --system second.s
gcc -S chosen.c; $CC --system chosen.s ./libv.so; test "$(./chosen)" = 21
# One function may be both the default version and an old one.
echo '__attribute__((symver("f@@V2"), symver("f@V1"))) int any_f(void) { return 4; } int g(void) { return 5; }' > both.c
$CC --system -shared both.c -Wl,--version-script=second.map -o libv.so
$CC --system main.c ./libv.so -o new
test "$(./old) $(./new)" = "45 45"
# `g@` is for programs that were linked before the library had versions, so a new one gets the default.
echo 'int f(void) { return 1; } int g(void) { return 1; }' > none.c
$CC --system -shared none.c -o libv.so; $CC --system main.c ./libv.so -o old
echo 'int f(void) { return 1; } int old_g(void) { return 6; } int new_g(void) { return 7; }
      __asm__(".symver old_g, g@"); __asm__(".symver new_g, g@@V2");' > base.c
$CC --system -shared base.c -Wl,--version-script=second.map -o libv.so; $CC --system main.c ./libv.so -o new
test "$(./old) $(./new)" = "16 17"
# In a static program a name means its default version.
$CC main.c second.c; test "$(./main)" = 23
