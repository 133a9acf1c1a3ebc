export HOSTCC=$CC
# Its CC must be one word.
if [ "$CC" = 'klc --system' ]; then export CC=klc CFLAGS=--system; fi
if [ "$mode" = static ]; then export CFLAGS=$kernel_headers LDFLAGS=--static; fi
configure() { make defconfig; }
build() { make; }
check() { VERBOSE=all make tests; }
failed='^FAIL: (.*)'
