static=(--enable-static-link --without-bash-malloc --disable-nls)

# Each script prints how the output differs from what is right, and its status says whether it does.
check() {
    make recho zecho printenv xcase
    cd tests
    export THIS_SH=$tree/bash BUILD_DIR=$tree BASH_TSTOUT=$HOME/output TMPDIR=$HOME PATH=.:$tree:$PATH
    for script in run-*; do
        case $script in run-all | run-minimal | run-gprof) continue ;; esac
        if sh "$script"; then echo "PASS: $script"; else echo "FAIL: $script"; fi
    done
}
