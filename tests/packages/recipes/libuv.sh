source=libuv1
static=(--disable-shared)
passed='^ok ' failed='^not ok [0-9]+ - ([^ ]+)'
prepare() { ./autogen.sh; }
