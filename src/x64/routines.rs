//! The few library routines that cannot be written in C or KL. All follow the System V convention.

use iced_x86::Code::{self, *};
use iced_x86::Register::{self, *};
use iced_x86::{ConditionCode, OpKind};

use super::Routine;

type Assembler = klc_encoder::Assembler<()>;
type Writer = fn(&mut Assembler);
type Operand = klc_encoder::Operand<()>;

/// The callee-saved registers, in the order in which a `jmp_buf` holds them. Its other fields follow.
const SAVED: [Register; 6] = [RBX, RBP, R12, R13, R14, R15];
const STACK_POINTER: i32 = 48;
const RETURN_ADDRESS: i32 = 56;
const HAS_SIGNAL_MASK: i32 = 64;
const SIGNAL_MASK: i32 = 72;
/// The size of the kernel's signal set, the numbers of some system calls, and that of an error.
const SIGNAL_MASK_SIZE: i64 = 8;
const RT_SIGPROCMASK: i64 = 14;
const RT_SIGRETURN: i64 = 15;
const CLONE: i64 = 56;
const VFORK: i64 = 58;
const EINTR: i64 = 4;

pub fn routines() -> Vec<Routine> {
    let table: [(&str, Writer); _] = [
        ("setjmp", setjmp),
        ("_setjmp", setjmp),
        ("sigsetjmp", sigsetjmp),
        ("__sigsetjmp", sigsetjmp),
        ("getcontext", getcontext),
        ("setcontext", setcontext),
        ("swapcontext", swapcontext),
        ("__klc_resume", resume),
        ("__klc_jump_with_stack", jump_with_stack),
        ("__klc_clone", clone),
        ("__klc_vfork", vfork),
        ("__klc_syscall_unless", syscall_unless),
        ("__klc_signal_return", signal_return),
        ("__restore_rt", named_signal_return),
        ("__klc_call_with_registers", call_with_registers),
        ("__klc_cpuid", cpuid),
        ("__klc_xgetbv", xgetbv),
        ("__klc_get_mxcsr", |code| get_word(code, Stmxcsr_m32, Mov_r32_rm32)),
        ("__klc_set_mxcsr", |code| set_word(code, Ldmxcsr_m32)),
        ("__klc_get_x87_control", |code| get_word(code, Fnstcw_m2byte, Movzx_r32_rm16)),
        ("__klc_set_x87_control", |code| set_word(code, Fldcw_m2byte)),
        ("__klc_get_x87_status", |code| get_word(code, Fnstsw_m2byte, Movzx_r32_rm16)),
        ("__klc_clear_x87_status", clear_x87_status),
        ("__klc_divide_wide", divide_wide),
        ("__klc_rep_movsb", rep_movsb),
        ("__klc_rep_stosb", rep_stosb),
    ];
    let mut assembler = Assembler::default();
    let assemble = |(name, write): (_, Writer)| {
        assembler.clear();
        write(&mut assembler);
        Routine { name, bytes: assembler.finish() }
    };
    table.into_iter().map(assemble).collect()
}

fn at(base: Register, offset: i32) -> Operand {
    klc_encoder::Memory::at(base, offset).into()
}

fn copy(code: &mut Assembler, to: Register, from: Register) {
    code.emit(Mov_rm64_r64, &[to.into(), from.into()]);
}

fn set(code: &mut Assembler, register: Register, value: i64) {
    code.emit(Mov_rm64_imm32, &[register.into(), Operand::Immediate(OpKind::Immediate32to64, value)]);
}

fn clear(code: &mut Assembler, register: Register) {
    code.emit(Xor_rm32_r32, &[register.into(); 2]);
}

/// Fills the `jmp_buf` at `rdi` with what the caller will need when this call returns again.
fn save_context(code: &mut Assembler) {
    for (offset, register) in (0..).step_by(8).zip(SAVED) {
        code.emit(Mov_rm64_r64, &[at(RDI, offset), register.into()]);
    }
    code.emit(Lea_r64_m, &[RAX.into(), at(RSP, 8)]);
    code.emit(Mov_rm64_r64, &[at(RDI, STACK_POINTER), RAX.into()]);
    code.emit(Mov_r64_rm64, &[RAX.into(), at(RSP, 0)]);
    code.emit(Mov_rm64_r64, &[at(RDI, RETURN_ADDRESS), RAX.into()]);
}

/// `int setjmp(jmp_buf)`
fn setjmp(code: &mut Assembler) {
    save_context(code);
    clear(code, EAX);
    code.emit(Mov_rm32_r32, &[at(RDI, HAS_SIGNAL_MASK), EAX.into()]);
    code.emit(Retnq, &[]);
}

/// `int sigsetjmp(sigjmp_buf, int save_mask)`
fn sigsetjmp(code: &mut Assembler) {
    save_context(code);
    code.emit(Mov_rm32_r32, &[at(RDI, HAS_SIGNAL_MASK), ESI.into()]);
    let done = code.new_label();
    code.emit(Test_rm32_r32, &[ESI.into(); 2]);
    code.jump_if(ConditionCode::e, done);
    code.emit(Lea_r64_m, &[RDX.into(), at(RDI, SIGNAL_MASK)]);
    for (register, value) in [(RAX, RT_SIGPROCMASK), (RDI, 0), (RSI, 0), (R10, SIGNAL_MASK_SIZE)] {
        set(code, register, value);
    }
    code.emit(Syscall, &[]);
    code.bind(done);
    clear(code, EAX);
    code.emit(Retnq, &[]);
}

/// `void __klc_resume(jmp_buf, int value)` returns `value` from the `setjmp` that filled the buffer.
fn resume(code: &mut Assembler) {
    for (offset, register) in (0..).step_by(8).zip(SAVED) {
        code.emit(Mov_r64_rm64, &[register.into(), at(RDI, offset)]);
    }
    copy(code, RAX, RSI);
    code.emit(Mov_r64_rm64, &[RDX.into(), at(RDI, RETURN_ADDRESS)]);
    code.emit(Mov_r64_rm64, &[RSP.into(), at(RDI, STACK_POINTER)]);
    code.emit(Jmp_rm64, &[RDX.into()]);
}

/// Where a `ucontext_t` has the registers that a call preserves, and the argument that `makecontext` passes.
const CONTEXT_REGISTERS: [(Register, i32); 7] =
    [(R12, 72), (R13, 80), (R14, 88), (R15, 96), (RDI, 104), (RBP, 120), (RBX, 128)];
const CONTEXT_STACK_POINTER: i32 = 160;
const CONTEXT_RETURN_ADDRESS: i32 = 168;
const CONTEXT_SIGNAL_MASK: i32 = 296;
const CONTEXT_X87_CONTROL: i32 = 424;
const CONTEXT_MXCSR: i32 = 448;

/// Fills the `ucontext_t` at `rdi`, but for its signal mask, and leaves the address of that in `rdx`.
fn save_user_context(code: &mut Assembler) {
    for (register, offset) in CONTEXT_REGISTERS {
        code.emit(Mov_rm64_r64, &[at(RDI, offset), register.into()]);
    }
    code.emit(Lea_r64_m, &[RAX.into(), at(RSP, 8)]);
    code.emit(Mov_rm64_r64, &[at(RDI, CONTEXT_STACK_POINTER), RAX.into()]);
    code.emit(Mov_r64_rm64, &[RAX.into(), at(RSP, 0)]);
    code.emit(Mov_rm64_r64, &[at(RDI, CONTEXT_RETURN_ADDRESS), RAX.into()]);
    code.emit(Fnstcw_m2byte, &[at(RDI, CONTEXT_X87_CONTROL)]);
    code.emit(Stmxcsr_m32, &[at(RDI, CONTEXT_MXCSR)]);
    code.emit(Lea_r64_m, &[RDX.into(), at(RDI, CONTEXT_SIGNAL_MASK)]);
}

/// Sets the signal mask to the one at `rsi` and stores the old one at `rdx`. Either may be null.
fn exchange_signal_mask(code: &mut Assembler) {
    const SIG_SETMASK: i64 = 2;
    for (register, value) in [(RAX, RT_SIGPROCMASK), (RDI, SIG_SETMASK), (R10, SIGNAL_MASK_SIZE)] {
        set(code, register, value);
    }
    code.emit(Syscall, &[]);
}

/// Goes on in the `ucontext_t` at `r8`, and stores the old signal mask at `rdx`.
fn load_user_context(code: &mut Assembler) {
    code.emit(Lea_r64_m, &[RSI.into(), at(R8, CONTEXT_SIGNAL_MASK)]);
    exchange_signal_mask(code);
    code.emit(Fldcw_m2byte, &[at(R8, CONTEXT_X87_CONTROL)]);
    code.emit(Ldmxcsr_m32, &[at(R8, CONTEXT_MXCSR)]);
    for (register, offset) in
        CONTEXT_REGISTERS.into_iter().chain([(RDX, CONTEXT_RETURN_ADDRESS), (RSP, CONTEXT_STACK_POINTER)])
    {
        code.emit(Mov_r64_rm64, &[register.into(), at(R8, offset)]);
    }
    code.emit(Jmp_rm64, &[RDX.into()]);
}

/// `int getcontext(ucontext_t *)`
fn getcontext(code: &mut Assembler) {
    save_user_context(code);
    clear(code, ESI);
    exchange_signal_mask(code);
    code.emit(Retnq, &[]);
}

/// `int setcontext(const ucontext_t *)`
fn setcontext(code: &mut Assembler) {
    copy(code, R8, RDI);
    clear(code, EDX);
    load_user_context(code);
}

/// `int swapcontext(ucontext_t *old, const ucontext_t *new)`
fn swapcontext(code: &mut Assembler) {
    copy(code, R8, RSI);
    save_user_context(code);
    load_user_context(code);
}

/// `void __klc_jump_with_stack(void *stack, void (*entry)(void))` enters a function as the kernel enters a program.
fn jump_with_stack(code: &mut Assembler) {
    copy(code, RSP, RDI);
    clear(code, EDX);
    code.emit(Jmp_rm64, &[RSI.into()]);
}

/// `long __klc_clone(flags, stack, parent_id, child_id, thread_pointer)` is the system call. The child's stack holds
/// an argument and then the address of a function, which must not return.
fn clone(code: &mut Assembler) {
    copy(code, R10, RCX);
    set(code, RAX, CLONE);
    code.emit(Syscall, &[]);
    let in_parent = code.new_label();
    code.emit(Test_rm32_r32, &[EAX.into(); 2]);
    code.jump_if(ConditionCode::ne, in_parent);
    clear(code, EBP);
    code.emit(Pop_r64, &[RDI.into()]);
    code.bind(in_parent);
    code.emit(Retnq, &[]);
}

/// `int __klc_vfork(int (*finish)(long raw))` is the system call, and returns through `finish`. The child overwrites
/// the stack that it borrows, so the return address waits in a register.
fn vfork(code: &mut Assembler) {
    code.emit(Pop_r64, &[RDX.into()]);
    copy(code, RSI, RDI);
    set(code, RAX, VFORK);
    code.emit(Syscall, &[]);
    code.emit(Push_r64, &[RDX.into()]);
    copy(code, RDI, RAX);
    code.emit(Jmp_rm64, &[RSI.into()]);
}

/// `long __klc_syscall_unless(const int *flag, const long number_and_arguments[7])` makes the call unless the flag is
/// set, and otherwise gives `-EINTR`. A signal handler can tell by `rip` whether the call is still to be made.
fn syscall_unless(code: &mut Assembler) {
    copy(code, R11, RSI);
    code.emit(Mov_r32_rm32, &[ECX.into(), at(RDI, 0)]);
    set(code, RAX, -EINTR);
    let done = code.new_label();
    code.emit(Test_rm32_r32, &[ECX.into(); 2]);
    code.jump_if(ConditionCode::ne, done);
    for (offset, register) in (0..).step_by(8).zip([RAX, RDI, RSI, RDX, R10, R8, R9]) {
        code.emit(Mov_r64_rm64, &[register.into(), at(R11, offset)]);
    }
    code.emit(Syscall, &[]);
    code.bind(done);
    code.emit(Retnq, &[]);
}

/// Where a signal handler returns to. Unwinders know a signal frame by these very bytes.
fn signal_return(code: &mut Assembler) {
    set(code, RAX, RT_SIGRETURN);
    code.emit(Syscall, &[]);
}

/// The same from its second byte on, under the name that gdb looks for. gdb also looks at the byte before a return
/// address, which so must be no part of another function.
fn named_signal_return(code: &mut Assembler) {
    code.emit(Nopd, &[]);
    signal_return(code);
}

/// `void __klc_call_with_registers(void (*f)(void *stack))` calls `f` with the caller's registers on the stack, from
/// `stack` up, where the collector will find them.
fn call_with_registers(code: &mut Assembler) {
    // One push more keeps the stack aligned.
    let pushed = || SAVED.into_iter().chain([RDI]);
    for register in pushed() {
        code.emit(Push_r64, &[register.into()]);
    }
    copy(code, RAX, RDI);
    copy(code, RDI, RSP);
    code.emit(Call_rm64, &[RAX.into()]);
    for register in pushed().rev() {
        code.emit(Pop_r64, &[register.into()]);
    }
    code.emit(Retnq, &[]);
}

/// `void __klc_cpuid(unsigned leaf, unsigned subleaf, unsigned eax_ebx_ecx_edx[4])`
fn cpuid(code: &mut Assembler) {
    for (to, from) in [(R8, RDX), (R9, RBX), (RAX, RDI), (RCX, RSI)] {
        copy(code, to, from);
    }
    code.emit(Cpuid, &[]);
    for (offset, register) in (0..).step_by(4).zip([EAX, EBX, ECX, EDX]) {
        code.emit(Mov_rm32_r32, &[at(R8, offset), register.into()]);
    }
    copy(code, RBX, R9);
    code.emit(Retnq, &[]);
}

/// `unsigned __klc_xgetbv(void)` tells which registers the kernel saves.
fn xgetbv(code: &mut Assembler) {
    clear(code, ECX);
    code.emit(Xgetbv, &[]);
    code.emit(Retnq, &[]);
}

/// `unsigned get(void)` for a control or status word, which travels through the red zone.
fn get_word(code: &mut Assembler, store: Code, load: Code) {
    code.emit(store, &[at(RSP, -4)]);
    code.emit(load, &[EAX.into(), at(RSP, -4)]);
    code.emit(Retnq, &[]);
}

/// `void set(unsigned)`
fn set_word(code: &mut Assembler, load: Code) {
    code.emit(Mov_rm32_r32, &[at(RSP, -4), EDI.into()]);
    code.emit(load, &[at(RSP, -4)]);
    code.emit(Retnq, &[]);
}

fn clear_x87_status(code: &mut Assembler) {
    code.emit(Fnclex, &[]);
    code.emit(Retnq, &[]);
}

/// `__klc_divide_wide(low, high, divisor)` gives the quotient and the remainder. `high` must be below `divisor`.
fn divide_wide(code: &mut Assembler) {
    for (to, from) in [(RAX, RDI), (RCX, RDX), (RDX, RSI)] {
        copy(code, to, from);
    }
    code.emit(Div_rm64, &[RCX.into()]);
    code.emit(Retnq, &[]);
}

/// `void *__klc_rep_movsb(void *to, const void *from, size_t count)`
fn rep_movsb(code: &mut Assembler) {
    copy(code, RAX, RDI);
    copy(code, RCX, RDX);
    code.emit_instruction(&iced_x86::Instruction::with_rep_movsb(64).expect("64 is an address size"));
    code.emit(Retnq, &[]);
}

/// `void *__klc_rep_stosb(void *to, int byte, size_t count)`
fn rep_stosb(code: &mut Assembler) {
    for (to, from) in [(RCX, RDX), (RDX, RDI), (RAX, RSI)] {
        copy(code, to, from);
    }
    code.emit_instruction(&iced_x86::Instruction::with_rep_stosb(64).expect("64 is an address size"));
    copy(code, RAX, RDX);
    code.emit(Retnq, &[]);
}
