/* dlopen and its family. Programs that can do without plug-ins build, and are told why they get none. */
#include "../internal.h"
#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

static _Thread_local bool has_failed;
static _Thread_local char message[256];

static void *refuse(const char *subject) {
    has_failed = true;
    char *end = subject ? stpcpy(mempcpy(message, subject, strnlen(subject, 180)), ": ") : message;
    strcpy(end, "dynamic loading is not supported: klc links programs statically");
    return NULL;
}

void *dlopen(const char *path, int flags) { return (void)flags, refuse(path); }
void *dlsym(void *library, const char *name) { return (void)library, refuse(name); }
int dlclose(void *library) { return (void)library, refuse(NULL), -1; }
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
    if (!has_failed) return NULL;
    has_failed = false;
    return message;
}
