source=python3.11
passed='^[0-9:]+ load avg: .*\] test_[a-z_0-9.]+( passed| --|$)'
failed='^[0-9:]+ load avg: .*\] (test_[a-z_0-9.]+) (failed|crashed|timed out)'

# The build succeeds even if an extension module does not compile or load.
build() {
    make 2>&1 | tee made
    [ -x python ] && ! grep -qE '^(Failed to build these modules|Following modules built successfully but were removed)' made
}

check() { ./python -m test -j "$jobs" --timeout 1200; }
