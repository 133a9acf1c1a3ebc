// run: for model in "-fno-pie" "-fPIE" "-fPIC" "-fPIC -O2" "-fPIC -O2 -fno-plt" "-fPIC -O2 -mtls-dialect=gnu2" "-fPIC -O2 -mcmodel=large" "-fPIC -ftls-model=initial-exec -O2 -g"; do gcc $model -c $SRC -o a.o && gcc $model -DOTHER -c $SRC -o b.o && $CC a.o b.o -o t && ./t; done | uniq -c; eu-elflint --gnu-ld t
#include <stdint.h>
#include <stdio.h>
#ifdef OTHER
_Thread_local int shared = 40;
_Thread_local _Alignas(256) char aligned[3];
#else
extern _Thread_local int shared;
extern _Thread_local char aligned[3];
static _Thread_local long first = 5, second;
static _Thread_local const char *word = "word";

int main(int count, char **arguments) {
    first += count, second += 2 * count, shared += 2, word += count;
    printf("%ld %ld %d %s %d\n", first, second, shared, word, (int)((uintptr_t)aligned % 256 + aligned[count]));
}
#endif
