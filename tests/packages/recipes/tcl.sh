source=tcl8.6
static=(--disable-shared --disable-load)
configure() { cd unix && ./configure "${options[@]}"; }
build() { make -C unix binaries tcltest; }
check() { make -C unix test-tcl TESTFLAGS='-verbose pbe'; }
passed='^\+\+\+\+ .* PASSED' failed='^==== ([^ ]+) FAILED'
