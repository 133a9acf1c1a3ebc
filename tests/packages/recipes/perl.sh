passed=' \.+ ok$'
failed='^([^ ]+) \.+ .*FAILED'

configure() { sh Configure -des -Dcc="$CC"; }
build() { make; }
check() { make test; }
