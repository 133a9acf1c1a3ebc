struct pair { int a, b; };
struct large { long cells[4]; };
struct larger { long cells[5]; };

struct large fine(char small, struct pair pair, const char *text, long length, long *count, struct large large) { return large; }
int ignored(int n) { return n; }
void stop(void) { for (;;) {} }
static int hidden(int n) { return n; }

int twice(int n) { return 2 * hidden(n); }
int narrow(int n) { return n; }
void fewer(int a, int b) {}
void bulky(struct larger large) {}
int falls(int n) { switch (n) { case 0: return 1; } }
