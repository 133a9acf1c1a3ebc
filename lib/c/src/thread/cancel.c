/* Cancellation. A request sets a flag and sends a signal.
 *
 * A cancellation point tests the flag and makes its system call in one short routine. If the signal finds the thread in
 * that routine, the call has had no effect yet, and the handler makes it fail. So no request is missed, and no call
 * that has succeeded loses its result. */
#include "thread.h"

/* Machine code, which ends with `syscall` and `ret`. */
long __klc_syscall_unless(const int *flag, const long number_and_arguments[7]);

long __klc_syscall_unless_cancelled(const long call[7]) {
    static const int never;
    volatile bool *is_in_point = &self.is_in_cancellation_point;
    bool was_in_point = *is_in_point;
    *is_in_point = true;
    long result = __klc_syscall_unless(self.ignores_cancelling ? &never : &self.is_cancelled, call);
    *is_in_point = was_in_point;
    return result;
}

long __klc_blocking_syscall(long number, ...) {
    long call[7] = {number};
    va_list arguments;
    va_start(arguments, number);
    for (size_t i = 1; i < COUNT_OF(call); i++) call[i] = va_arg(arguments, long);
    va_end(arguments);
    long result = __klc_syscall_unless_cancelled(call);
    if (result == -EINTR) pthread_testcancel();
    return result;
}

static uintptr_t after_syscall_instruction(void) {
    const volatile unsigned char *code = (const unsigned char *)__klc_syscall_unless;
    while (code[0] != 0x0f || code[1] != 0x05) code++;
    return (uintptr_t)code + 2;
}

static void interrupt(int signal, siginfo_t *information, void *saved) {
    (void)information;
    if (!must_cancel()) return;
    if (self.cancels_at_once) pthread_exit(PTHREAD_CANCELED);
    ucontext_t *context = saved;
    greg_t *registers = context->uc_mcontext.gregs;
    uintptr_t place = registers[REG_RIP], end = after_syscall_instruction();
    if (place >= (uintptr_t)__klc_syscall_unless && place < end) {
        registers[REG_RIP] = end;
        registers[REG_RAX] = -EINTR;
    } else if (self.is_in_cancellation_point) {
        /* Another handler may have interrupted the call, which will start again. The signal waits until then. */
        context->uc_sigmask.__bits[0] |= 1UL << (signal - 1);
        RAW_SYSCALL(tkill, self.id, signal);
    }
}

int pthread_cancel(pthread_t handle) {
    struct thread *thread = thread_of(handle);
    __klc_become_threaded();
    if (EXCHANGE(&thread->is_cancelled, true)) return 0;
    if (thread == &self) {
        if (self.cancels_at_once) pthread_testcancel();
        return 0;
    }
    int id = id_of(handle);
    __klc_handle_own_signal(CANCEL_SIGNAL, interrupt);
    if (id && !LOAD(&thread->ignores_cancelling)) RAW_SYSCALL(tgkill, getpid(), id, CANCEL_SIGNAL);
    return 0;
}

void pthread_testcancel(void) {
    if (UNLIKELY(must_cancel())) pthread_exit(PTHREAD_CANCELED);
}

static int change_setting(bool *setting, int value, int *old) {
    if ((unsigned)value > 1) return EINVAL;
    /* Either this thread then sees a request, or its sender sees the new setting. */
    bool previous = EXCHANGE(setting, (bool)value);
    if (old) *old = previous;
    if (self.cancels_at_once) pthread_testcancel();
    return 0;
}

int pthread_setcancelstate(int state, int *old) { return change_setting(&self.ignores_cancelling, state, old); }
int pthread_setcanceltype(int type, int *old) { return change_setting(&self.cancels_at_once, type, old); }
