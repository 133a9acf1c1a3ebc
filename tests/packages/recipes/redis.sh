static=(MALLOC=libc USE_SYSTEMD=no LDFLAGS=-static)
build() { make CC="$CC" "${options[@]}"; }
check() { ./runtest --clients "$jobs" --durable --dont-clean; }
passed='^\[ok\]' failed='^\[err\]: (.*) in tests'
