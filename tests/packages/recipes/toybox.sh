export HOSTCC=$CC
if [ "$mode" = static ]; then export CFLAGS=$kernel_headers LDFLAGS=--static; fi
configure() { make defconfig; }
build() { make; }
check() { VERBOSE=all make tests; }
failed='^FAIL: (.*)'
