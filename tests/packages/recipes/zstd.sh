source=libzstd
static=(HAVE_ZLIB=0 HAVE_LZMA=0 HAVE_LZ4=0 LDFLAGS=-static)

build() {
    if [ "$mode" = static ]; then make -C lib libzstd.a && make -C programs zstd "${options[@]}"; else make; fi
}

check() {
    for target in check test-invalidDictionaries test-legacy test-pool test-fuzzer test-zstream; do
        if make -C tests "$target" FUZZERTEST=-i200 ZSTREAM_TESTTIME=-i200 "${options[@]}"; then echo "PASS: $target"; else echo "FAIL: $target"; fi
    done
}
