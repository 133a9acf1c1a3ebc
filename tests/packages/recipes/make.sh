source=make-dfsg
static=(LDFLAGS=-static --disable-nls --disable-load --without-guile)
passed='\.\.\. ok ' failed='^([^ ]+) \.\.\..*FAILED'
