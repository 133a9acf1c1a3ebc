source=postgresql-15
passed='\.\.\. ok '
failed='^[test]* +([a-z_0-9]+) +\.\.\. FAILED'

check() { make check; }
