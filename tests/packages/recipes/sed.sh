static=(LDFLAGS=-static --disable-nls --disable-acl --without-selinux)
