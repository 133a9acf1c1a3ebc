switches=(--disable-maintainer-mode --disable-docs --disable-valgrind --without-oniguruma)
static=(--enable-all-static)
