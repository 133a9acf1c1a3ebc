// run: $CC -w -DCALLEE -c $SRC -o callee.o && $CC -w -c $SRC -o caller.o && $CC caller.o callee.o -o t && ./t
// Another object's function with a standard name and other parameters is not taken for the standard's.
int puts(const char *);
int log(const char *text), isblank(char *line);

#ifdef CALLEE
int log(const char *text) { return puts(text); }
int isblank(char *line) { return *line = 'b'; }
#else
int main(void) {
    char line[] = "a";
    log(line);
    isblank(line);
    log(line);
    log(line);
}
#endif
