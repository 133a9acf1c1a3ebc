# What needs the machine's files says so, and what --system cannot do is refused.
set -u
says() { expected=$1; shift; "$CC" "$@" > said 2>&1 && exit 1; grep -q -- "$expected" said || { cat said; exit 1; }; }
echo '#include <zlib.h>' > header.c
echo 'int main(void) { return 0; }' > main.c
echo 'import std.thread; export fn f() { thread.spawn(|| 1).join(); }' > threads.kl
echo 'INPUT(-lloop)' > libloop.so
says --system header.c
says --system main.c -lz
says --system -shared main.c
says --system main.c libloop.so
says 'libnothing.so` or `libnothing.a' --system main.c -lnothing
says 'nest deeper' --system main.c -L. -lloop
says 'links dynamically' --system -static main.c
says libc6-dev --system --sysroot=nowhere main.c
says std.thread --system -shared threads.kl
says interpreter run --system --interpret main.c
