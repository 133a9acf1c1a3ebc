# Two KL libraries, each with a collector of its own, called by C's threads and by Python.
set -eu
cat > words.kl <<'END'
static kept: []str = [];

export fn remember(n: i64) -> i64 {
    kept.push(f"word {n}");
    kept.len()
}

export fn total(n: i64) -> i64 {
    let lists: [][]i64 = [];
    for i in 0..n { lists.push([i; 50]); }
    var sum = 0;
    for list in lists { sum += list[49]; }
    sum
}

export fn recall(index: i64) -> *u8 { f"{kept[index]} {2.0.sqrt():.3}".to_c() }
END
cat > main.c <<'END'
#include <pthread.h>
#include <stdio.h>
long remember(long), total(long);
const char *recall(long);
static void *work(void *sum) {
    for (int i = 0; i < 20; i++) remember(7), *(long *)sum += total(100);
    return 0;
}
int main(void) {
    remember(1);
    const char *volatile held = recall(0);
    total(100);
    printf("%s,", held);
    pthread_t threads[4];
    long sums[4] = {0};
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], 0, work, &sums[i]);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], 0), printf("%ld,", sums[i]);
    printf("%ld,%s\n", remember(2), recall(80));
}
END
cat > main.py <<'END'
import ctypes, threading
first, second = ctypes.CDLL("./libwords.so"), ctypes.CDLL("./copy.so")
first.recall.restype = second.recall.restype = ctypes.c_char_p
first.remember(1), second.remember(2)
sums = []
threads = [threading.Thread(target=lambda it=it: sums.append(it.total(30000))) for it in [first, second] * 2]
[thread.start() for thread in threads], [thread.join() for thread in threads]
print(set(sums), first.recall(0).decode(), second.recall(0).decode())
END
$CC --system --verify -shared words.kl -o libwords.so
test "$(nm -D --defined-only libwords.so | awk '{print $3}' | xargs)" = "recall remember total"
gcc main.c -L. -lwords -Wl,-rpath,"$PWD" -pthread -o main
test "$(KLC_GC_STRESS=1 ./main)" = "word 1 1.414,99000,99000,99000,99000,82,word 7 1.414"
$CC --system -O0 -fPIC -c words.kl; $CC --system -shared words.o -o copy.so
test "$(python3 main.py)" = "{449985000} word 1 1.414 word 2 1.414"

# However a function without a result ends, it lets the next thread in.
cat > count.kl <<'END'
static count: i64 = 0;

export fn falls_off() { count += 1; }

export fn defers(early: bool) {
    defer { count += 10; }
    if early { return; }
    count += 100;
}

export fn counted() -> i64 { count }
END
cat > count.c <<'END'
#include <pthread.h>
#include <stdio.h>
void falls_off(void), defers(_Bool);
long counted(void);
static void *show(void *unused) { printf("%ld,", counted()); return unused; }
static void show_in_thread(void) { pthread_t thread; pthread_create(&thread, 0, show, 0); pthread_join(thread, 0); }
int main(void) { falls_off(), show_in_thread(), defers(1), show_in_thread(), defers(0), show_in_thread(); }
END
$CC --system --verify -shared count.kl -o libcount.so
gcc count.c ./libcount.so -pthread -o count
test "$(timeout 20 ./count)" = "1,11,121,"
