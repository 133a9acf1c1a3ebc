// run: printf 'ab\0\377' > data && : > empty && $CC -MMD $SRC -o t && ./t && cat t.d && $CC -E $SRC -o t.i && $CC t.i && ./t
#include <stdio.h>
#define TWO (1 + 1)
static const unsigned char all[] = {
#embed "data"
};
static const char text[] = {
#embed "data" limit(TWO) prefix('<',) __suffix__(, '>', 0)
};
#if __has_embed("data") != __STDC_EMBED_FOUND__ || __has_embed("empty") != __STDC_EMBED_EMPTY__
#error present
#elif __has_embed("absent") || __has_embed("data" other::thing(1))
#error absent
#endif
int main(void) {
    int nothing =
#embed "empty" if_empty(-1) prefix(5)
        ;
    printf("%zu %d %s %d %d\n", sizeof all, all[3], text, nothing, __LINE__);
}
