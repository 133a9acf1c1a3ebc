# Every header of the machine's C library compiles, in the strictest and the most generous settings.
set -eu
for header in $(dpkg -L libc6-dev | sed -nE 's,^/usr/include/(x86_64-linux-gnu/)?(.*\.h)$,\2,p' | grep -vE '^(bits|gnu|finclude)/|^(regexp|sys/(elf|vm86))\.h'); do
    echo "#include <$header>"
done > all.c
gcc -D_GNU_SOURCE -fsyntax-only -w all.c
$CC --system -Wall -Wextra -Werror -Wno-cpp -D_GNU_SOURCE -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64 -c all.c
test -z "$(nm all.o)"
for header in assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign stdarg \
    stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar wchar wctype immintrin; do
    echo "#include <$header.h>"
done > standard.c
$CC --system -std=c11 -O0 -Werror -c standard.c
# None of gcc's is read.
$CC --system -M standard.c > rule
grep -q /usr/include/stdio.h rule
test "$(grep -c gcc rule)" = 0
