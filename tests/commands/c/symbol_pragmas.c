// run: $CC -O2 -fvisibility=hidden -c $SRC -o t.o && readelf -sW t.o | awk '/GLOBAL|WEAK/ { print $8, $5, $6 }' | sort && $CC t.o -o t && ./t
#pragma weak absent
#pragma weak twin = shown
#pragma redefine_extname old renamed
int absent(void), twin(void);
static int maybe(void) __attribute__((weakref("also_absent")));
#pragma GCC visibility push(protected)
int shown(void) { return 0; }
#pragma GCC visibility pop
__attribute__((visibility("default"))) int old(void) { return 0; }
int main(void) { return absent || maybe || twin(); }
