/* dlopen and its family. Programs that can do without plug-ins build, and are told why they get none. */
#include "../internal.h"
#include <dlfcn.h>
#include <link.h>
#include <sys/auxv.h>

static _Thread_local bool has_failed;

static void *refuse(void) {
    has_failed = true;
    return NULL;
}

void *dlopen(const char *path, int flags) { return (void)path, (void)flags, refuse(); }
void *dlsym(void *library, const char *name) { return (void)library, (void)name, refuse(); }
int dlclose(void *library) { return (void)library, refuse(), -1; }
int dladdr(const void *address, Dl_info *information) { return (void)address, (void)information, 0; }

int dlinfo(void *library, int request, void *answer) { return (void)request, (void)answer, dlclose(library); }

/* The one object is the program. */
int dl_iterate_phdr(int (*visit)(struct dl_phdr_info *, size_t, void *), void *argument) {
    struct dl_phdr_info program = {.dlpi_name = "",
                                   .dlpi_phdr = (const void *)getauxval(AT_PHDR),
                                   .dlpi_phnum = getauxval(AT_PHNUM),
                                   .dlpi_adds = 1};
    return visit(&program, sizeof program, argument);
}

char *dlerror(void) {
    char *message = has_failed ? "dynamic loading is not supported: klc links programs statically" : NULL;
    has_failed = false;
    return message;
}
