static=(LDFLAGS=-static --disable-nls --disable-perl-regexp)
