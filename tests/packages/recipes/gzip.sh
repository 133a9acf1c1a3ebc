static=(LDFLAGS=-static)
