if [ "$mode" = static ]; then needs=zlib; fi
static=(NO_OPENSSL=1 NO_CURL=1 NO_EXPAT=1 NO_GETTEXT=1 NO_TCLTK=1 NO_PYTHON=1 NO_REGEX=NeedsStartEnd
    CPPFLAGS=-I"$tree/../zlib" LDFLAGS="-static -L$tree/../zlib")
configure() { :; }
build() { make CC="$CC" "${options[@]}"; }
check() { make -C t; }
passed='^ok [0-9]+ - ' failed='^not ok [0-9]+ - ([^#]*)$'
