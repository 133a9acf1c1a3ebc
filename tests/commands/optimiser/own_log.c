// run: $CC -w -DCALLEE -c $SRC -o callee.o && $CC -w -c $SRC -o caller.o && $CC caller.o callee.o -o t && ./t
// Another object's function with a standard name and other parameters is not taken for the standard's. Nor is one
// with a name that ISO C leaves to programs.
int puts(const char *);
int log(const char *text), isblank(char *line), strnlen(char *line), ffs(int);

#ifdef CALLEE
int log(const char *text) { return puts(text); }
int isblank(char *line) { return *line = 'b'; }
int strnlen(char *line) { return ++*line; }
int ffs(int bits) { return puts("own ffs"); }
#else
int main(void) {
    char line[] = "a";
    log(line);
    isblank(line);
    log(line);
    strnlen(line);
    log(line);
    ffs(8);
}
#endif
