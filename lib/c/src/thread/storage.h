/* Thread-local storage (Drepper, "ELF Handling For Thread-Local Storage", variant II).
 *
 *     | a copy of .tdata | .tbss | struct thread_header |
 *                                ^ the thread pointer, fs */
#pragma once
#include "../internal.h"

struct thread_header {
    struct thread_header *itself;
    long unused[4];
    /* What gcc's stack protector compares with. */
    uintptr_t canary;
};

/* The linker defines these. The last is no place: its address is the number. */
extern const char __klc_thread_image[], __klc_thread_image_end[];
extern char __klc_main_thread_block[], __klc_thread_alignment[];
extern struct thread_header __klc_main_thread_pointer;
