static=(--enable-static)

# It has no tests, so it runs a script that asks much of a shell: its own configure.
check() {
    cp config.h config.h.expected && cp src/dash dash.built && rm config.h
    CONFIG_SHELL=$PWD/dash.built ./dash.built ./configure "${options[@]}"
    cmp config.h config.h.expected && echo 'PASS: configure'
}
