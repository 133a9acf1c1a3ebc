/* dlopen and its family. Programs that can do without plug-ins build, and are told why they get none. */
#include "../internal.h"
#include <dlfcn.h>

static bool has_failed;

static void *refuse(void) {
    has_failed = true;
    return NULL;
}

void *dlopen(const char *path, int flags) { return (void)path, (void)flags, refuse(); }
void *dlsym(void *library, const char *name) { return (void)library, (void)name, refuse(); }
int dlclose(void *library) { return (void)library, refuse(), -1; }
int dladdr(const void *address, Dl_info *information) { return (void)address, (void)information, 0; }

char *dlerror(void) {
    char *message = has_failed ? "dynamic loading is not supported: klc links programs statically" : NULL;
    has_failed = false;
    return message;
}
