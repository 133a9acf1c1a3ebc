// run: $CC -w -fms-extensions $SRC -o t && ./t > ours && gcc -w -fms-extensions $SRC -o t && ./t | diff - ours; echo $?
#include <stdio.h>
struct late { char c;
#pragma pack(1)
    int n;
};
#pragma pack()
struct inner { int a, b; };
struct outer { char c; struct inner; };
enum __attribute__((mode(HI))) half { HALF };
static void *buffer[5];
__attribute__((noinline)) static void leave(void) { __builtin_longjmp(buffer, 1); }
int renamed(void) __asm__("other");
int renamed(void) { return 4; }
int twin(void) __attribute__((alias("other")));
int main(void) {
    int list[] = {[2] 5};
    printf("%zu %zu %zu %zu\n", sizeof(struct late), sizeof(struct outer), sizeof(enum half), _Alignof(int __attribute__((aligned(16)))));
    printf("%d %d\n", twin(), __sync_add_and_fetch_4(&list[2], __builtin_abs(-2)));
    if (__builtin_setjmp(buffer)) return puts("back") < 0;
    leave();
}
