// run: gcc -DOTHER -c $SRC -o o.o && for o in -O0 -O2; do $CC $o -g -c $SRC -o m.o && gcc m.o o.o -pthread -o t && ./t; done
#include <stdio.h>
extern _Thread_local int shared;
void *work(void *);
#ifdef OTHER
#include <pthread.h>
_Thread_local int shared = 5;
int main(void) {
    pthread_t thread;
    work(0);
    pthread_create(&thread, 0, work, 0);
    pthread_join(thread, 0);
    work(0);
}
#else
static __thread struct { char name[4]; long count; } own = {"abc", 10};
void *work(void *unused) {
    static _Thread_local int calls[3];
    int *pointer = &calls[2];
    printf("%d %s %ld %d\n", shared++, own.name, own.count++, ++*pointer);
    return unused;
}
#endif
