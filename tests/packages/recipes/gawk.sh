static=(LDFLAGS=-static --disable-nls --disable-extensions --disable-mpfr --without-readline)
# Debian leaves out the manual, whose examples awklib holds.
build() {
    make -C support
    make gawk
    [ "$mode" = static ] || make -C extension
}

# A test prints its name, and leaves _NAME behind if it fails.
check() {
    make -C test check || true
    for file in test/_*; do [ ! -e "$file" ] || echo "FAIL: ${file#test/_}"; done
}
passed='^[a-z][a-z0-9_]+$'
