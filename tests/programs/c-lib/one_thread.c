/* Code that locks against other threads, or looks for plug-ins, builds and runs. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

static atomic_int calls;
static void initialise(void) { atomic_fetch_add(&calls, 1); }

int main(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_once(&once, initialise), pthread_once(&once, initialise);
    printf("%d ", pthread_mutex_lock(&mutex));
    printf("%d ", pthread_mutex_trylock(&mutex) != 0);
    printf("%d %d\n", pthread_mutex_unlock(&mutex), atomic_load(&calls));
    printf("%d ", dlopen("plugin.so", RTLD_NOW) == NULL);
    printf("%d ", dlerror() != NULL);
    printf("%d\n", dlerror() == NULL);
}
