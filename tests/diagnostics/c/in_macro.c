#define FIELD(record) (record).missing
#define TWICE(x) (FIELD(x) * 2)

struct point { int x; } origin;

int main(void) { return TWICE(origin); }
