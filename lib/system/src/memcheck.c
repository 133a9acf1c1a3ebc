/* A conservative collector reads words that nothing has written, and valgrind would report each of them. */
#include <stdint.h>

enum { MAKE_MEMORY_DEFINED = 'M' << 24 | 'C' << 16 | 2 };

/* Valgrind takes these instructions for a request. On a real processor they do nothing. */
void __klc_declare_defined(uintptr_t start, uintptr_t end) {
    uintptr_t request[6] = {MAKE_MEMORY_DEFINED, start, end - start}, answer = 0;
    __asm__ volatile("rolq $3, %%rdi; rolq $13, %%rdi; rolq $61, %%rdi; rolq $51, %%rdi; xchgq %%rbx, %%rbx"
                     : "+d"(answer)
                     : "a"(request)
                     : "cc", "memory");
}
