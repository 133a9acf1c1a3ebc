// options: -std=c23
/* The everyday parts of C23. */
#include <stdio.h>

enum small : unsigned char { LOW = 1, HIGH = 200 };
constexpr int LENGTH = 0b101;
static_assert(sizeof(enum small) == 1);

[[nodiscard("it is the point")]] static int unnamed(int, [[maybe_unused]] int b) { return b; }
[[noreturn]] void exit(int);
struct [[gnu::packed]] packed { char a; int b [[deprecated]]; };
static thread_local int own = 1'000;

int main() {
    bool flag = 2;
    int *nothing = nullptr, fixed[LENGTH] = {}, n = 3, variable[n] = {};
    const auto ratio = 0.5;
    typeof_unqual(ratio) copy = ratio;
    alignas(16) typeof(n) aligned = alignof(long);
    copy++;
    switch (n) {
    case 3:
        int inside = 4;
        n += inside;
        [[fallthrough]];
    case LENGTH:
    }
    printf("%d %d %zu %d %g %d %d %zu\n", flag + true, !nothing, sizeof fixed, variable[2], copy, aligned, n, sizeof HIGH);
    printf("%d %zu %d %d\n", unnamed(1, 2), sizeof(struct packed), own, u8'a');
}
