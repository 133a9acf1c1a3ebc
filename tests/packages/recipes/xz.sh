source=xz-utils
static=(--disable-shared --disable-nls)
