switches=(--without-ssl)
static=(--disable-shared --disable-ldap --without-zlib --without-brotli --without-zstd --without-libpsl --without-libidn2
    --without-nghttp2 --without-librtmp --without-libgsasl)
check() { make -C tests && (cd tests && ./runtests.pl -a -n -am '!flaky'); }
failed='^FAIL: ([0-9]+)'
