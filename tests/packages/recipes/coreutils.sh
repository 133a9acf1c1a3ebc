static=(LDFLAGS=-static --disable-nls --disable-acl --disable-xattr --disable-libcap --without-selinux --without-libgmp
    --without-openssl --enable-no-install-program=stdbuf)
