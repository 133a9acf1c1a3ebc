/* Gives the first thread its thread pointer. The linker starts a program here, and not at _start, if it needs one. */
#include "storage.h"
#include <sys/auxv.h>

void _start(void);
/* Machine code. */
_Noreturn void __klc_jump_with_stack(void *stack, void (*entry)(void));

INLINE _Noreturn void enter(void *stack) {
    enum { ARCH_SET_FS = 0x1002 };
    /* As volatile, the loop does not bring memcpy into every program. */
    volatile char *to = __klc_main_thread_block;
    for (const char *from = __klc_thread_image; from < __klc_thread_image_end;) *to++ = *from++;
    __klc_main_thread_pointer.itself = &__klc_main_thread_pointer;
    RAW_SYSCALL(arch_prctl, ARCH_SET_FS, &__klc_main_thread_pointer);
    __klc_jump_with_stack(stack, _start);
}

__attribute__((klc_entry)) void __klc_enter(void) { enter(__builtin_klc_entry_stack()); }

__attribute__((klc_entry)) void __klc_enter_protected(void) {
    __klc_entry_stack = __builtin_klc_entry_stack();
    /* Its first byte is zero, so that no string can run through it. */
    __builtin_memcpy((char *)&__klc_main_thread_pointer.canary + 1, (void *)getauxval(AT_RANDOM), 7);
    enter(__klc_entry_stack);
}
