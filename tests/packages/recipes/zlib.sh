static=(--static)
passed='\*\*\* zlib.* test OK' failed='.*\*\*\* (zlib.* test) FAILED'
check() { make test; }
