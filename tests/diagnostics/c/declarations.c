int twice(int);
long twice(int n) { return 2 * n; }
int value = 1;
int value = 2;
extern int shared;
static int shared;
typedef int name;
float name;
struct list { struct list rest; int item, item; char open[]; int bits : 40; };
struct list { int other; };
union list *wrong;
enum { FIRST, FIRST };
const int length = 3;
int sized[length], negative[-1], huge[1L << 40];
int copy = value;
void nothing;
unsigned float odd;
int function(void)[2];
static int undefined(void);
_Static_assert(sizeof(long) == 4, "long has 32 bits");
value = 3;

int parameters(int a, int a) {
    int b, b;
    int n = 2, filled[n] = {1};
    struct { int x; } s = {.y = 1}, t = {1, 2};
    char few[2] = "long", outside[2] = {[2] = 1};
    return 0;
}
