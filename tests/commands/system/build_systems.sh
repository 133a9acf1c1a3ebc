# libtool, CMake and Meson each learn that there are shared libraries, and where the machine's are.
set -eu
echo '#include <zlib.h>
int first(void) { return zlibVersion()[0]; }' > first.c
echo 'int first(void); int main(void) { return first() != 49; }' > main.c
cat > CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.13)
project(p C)
find_package(ZLIB REQUIRED)
add_library(first SHARED first.c)
target_link_libraries(first PRIVATE ZLIB::ZLIB)
add_executable(main main.c)
target_link_libraries(main first)
END
cat > meson.build <<'END'
project('p', 'c')
z = meson.get_compiler('c').find_library('z')
executable('main', 'main.c', link_with: shared_library('first', 'first.c', dependencies: z, version: '1.2.3'))
END
export CC="$CC --system"
cmake -G Ninja -B by_cmake .; ninja -C by_cmake; by_cmake/main
meson setup by_meson; ninja -C by_meson; by_meson/main
# These are the questions that libtool asks.
linker=$($CC -print-prog-name=ld)
$linker -v | grep GNU
$linker -m elf_x86_64 --help | grep ': supported targets:.* elf'
$CC -print-search-dirs | grep '^libraries:.*/usr/lib'
test -f "$($CC -print-file-name=libc.so)"
