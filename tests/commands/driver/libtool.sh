#!/bin/sh
# libtool concludes that there are no shared libraries, and builds static ones.
set -e
cat > configure.ac <<'END'
AC_INIT([p], [1])
AM_INIT_AUTOMAKE([foreign])
LT_INIT
AC_CHECK_FUNCS([strdup absent_everywhere])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
END
cat > Makefile.am <<'END'
lib_LTLIBRARIES = libp.la
libp_la_SOURCES = p.c
bin_PROGRAMS = app
app_LDADD = libp.la
END
echo 'int p(void) { return 0; }' > p.c
echo 'int p(void); int main(void) { return p(); }' > app.c
autoreconf -i
./configure > log
grep 'whether to build shared libraries... no' log
grep 'for strdup... yes' log
grep 'for absent_everywhere... no' log
make
./app
