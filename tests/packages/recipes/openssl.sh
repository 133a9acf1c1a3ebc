# Its scripts ask the assembler for its version, and from klc's answer they use AVX2 and ADX but not AVX-512.
passed='\.t \.+ ok$'
failed='^([0-9]+-test_[^ ]+) +\(Wstat'

prepare() { :; }
configure() { perl Configure; }
build() { make build_sw; }
check() { make test HARNESS_JOBS="$jobs"; }
