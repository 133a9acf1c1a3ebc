//! The code for small functions, in full: what selection folds and what the allocator avoids.

use iced_x86::{Formatter, IntelFormatter, OpKind};
use klc::ir;
use klc::x64::{Backend, Options, Purpose, Record};
use pretty_assertions::assert_eq;

/// Checks the instructions for a function's quads, given with `;` between lines. Blocks named in `hot` loop.
#[track_caller]
fn expect(quads: &str, hot: &[usize], expected: &str) {
    let text = format!("quads 1\nfunction @f\nL0:\n{}\n", quads.replace(';', "\n"));
    let mut function = ir::text::parse_str(&text).unwrap().functions.remove(0);
    for (place, &block) in function.order.iter().enumerate() {
        function.blocks[block].frequency = if hot.contains(&place) { 10.0 } else { 1.0 };
    }
    let options = Options { optimise: true, verify: true, record: Record::Listing, ..Options::default() };
    let records = Backend::new(options).compile(&function).records.unwrap();
    let lines = records.instructions.iter().filter(|listed| listed.purpose != Purpose::Padding).map(|listed| {
        let mut line = String::new();
        IntelFormatter::new().format(&listed.instruction, &mut line);
        if listed.instruction.op0_kind() != OpKind::NearBranch64 {
            line
        } else {
            line.split(' ').next().unwrap().to_owned()
        }
    });
    assert_eq!(lines.collect::<Vec<_>>().join("; "), expected);
}

const TWO: &str = "(param, , , a) i64; (param, , , b) i64";

#[test]
fn an_address_and_a_load_fold_into_an_addition() {
    let quads =
        "(shl, b, 3, t1) i64; (add, a, t1, t2) i64; (load, t2, 8, t3) i64; (add, b, t3, t4) i64; (return, t4, , ) i64";
    expect(&format!("{TWO}; {quads}"), &[], "mov rax,rsi; add rax,[rdi+rsi*8+8]; ret");
}

#[test]
fn a_load_does_not_move_past_a_store() {
    let quads = "(load, a, , t1) i64; (store, 0, , b) i64; (add, b, t1, t2) i64; (return, t2, , ) i64";
    expect(&format!("{TWO}; {quads}"), &[], "mov rax,[rdi]; mov qword ptr [rsi],0; add rax,rsi; ret");
}

#[test]
fn memory_is_changed_in_place() {
    let quads = "(load, a, 4, t1) i32; (add, t1, 1, t2) i32; (store, t2, 4, a) i32; (return, , , )";
    expect(&format!("{TWO}; {quads}"), &[], "add dword ptr [rdi+4],1; ret");
}

#[test]
fn a_checked_addition_adds_once_and_keeps_its_panic_out_of_line() {
    let quads = "(check-add, a, b, at(@file, 1, 1)) i64; (add, a, b, t1) i64; (return, t1, , ) i64";
    expect(&format!("{TWO}; {quads}"), &[], "mov rax,rdi; add rax,rsi; jo; ret; mov edi,0; push rax; call");
}

#[test]
fn a_loop_has_no_moves() {
    let quads = "(jump, L1, , ); L1:; (phi, [L0: 0, L1: more], , sum) i64; (phi, [L0: b, L1: fewer], , n) i64;
        (add, sum, n, more) i64; (sub, n, a, fewer) i64; (gt, fewer, 9, t1) i64; (branch, t1, L1, L2) i8;
        L2:; (return, more, , ) i64";
    expect(&format!("{TWO}; {quads}"), &[1], "xor eax,eax; add rax,rsi; sub rsi,rdi; cmp rsi,9; jg; ret");
}

#[test]
fn a_count_is_tested_after_its_step() {
    let quads = "(jump, L1, , ); L1:; (phi, [L0: b, L1: fewer], , n) i64; (add, n, -1, fewer) i64;
        (store, 0, , a) i8 volatile; (branch, n, L1, L2) i64; L2:; (return, , , )";
    expect(
        &format!("{TWO}; {quads}"),
        &[1],
        "add rsi,0FFFFFFFFFFFFFFFFh; mov byte ptr [rdi],0; cmp rsi,0FFFFFFFFFFFFFFFFh; jne; ret",
    );
}

#[test]
fn a_carry_is_added_from_the_flags() {
    let quads = "(ult, a, b, t1) i64; (zero-extend, t1, , t2) i8 -> i64; (add, t2, a, t3) i64; (return, t3, , ) i64";
    expect(&format!("{TWO}; {quads}"), &[], "cmp rdi,rsi; mov rax,rdi; adc rax,0; ret");
}

#[test]
fn an_early_return_makes_no_frame() {
    let quads = "(branch, a, L2, L1) i64; L1:; (return, b, , ) i64;
        L2:; (call, @g, , t1) i64; (add, t1, b, t2) i64; (return, t2, , ) i64";
    let expected = "test rdi,rdi; jne; mov rax,rsi; ret; push rbx; mov rbx,rsi; call; add rax,rbx; pop rbx; ret";
    expect(&format!("{TWO}; {quads}"), &[], expected);
}

#[test]
fn a_tail_call_is_a_jump() {
    let quads = "(arg, b, , ) i64; (call, @g, , t1) i64 tail; (return, t1, , ) i64";
    expect(&format!("{TWO}; {quads}"), &[], "mov rdi,rsi; jmp");
}
