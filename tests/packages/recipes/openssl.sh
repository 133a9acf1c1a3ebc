# Its scripts leave out the code for AVX and later unless the assembler claims to be GNU's.
passed='\.t \.+ ok$'
failed='^([0-9]+-test_[^ ]+) +\(Wstat'

prepare() { :; }
configure() { perl Configure; }
build() { make build_sw; }
check() { make test HARNESS_JOBS="$jobs"; }
