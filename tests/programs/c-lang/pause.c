#include <stdio.h>

int main(void) {
    __builtin_ia32_pause();
    puts("ok");
}
