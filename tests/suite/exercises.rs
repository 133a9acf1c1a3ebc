//! Every exercise of the course can be done, and turns out as its wording promises.

use crate::course::course_files;
use crate::support::{check_all, repository};

/// The part and number of each exercise, a command that does it, and a piece of what that must print. The few that
/// need only a pencil have no command.
#[rustfmt::skip]
const EXERCISES: &[(u32, u32, &str, &str)] = &[
    (1, 1, "echo 'a < <= << <<=' > t.c; klc --emit tokens t.c 2>&1; klc -E -P t.c", "< <= << <<="),
    (1, 2, "echo 'int f(int a, int b) { return a+++b; }' > t.c; klc -c --emit tokens t.c | awk '{ printf \"%s \", $3 }'", "a ++ + b"),
    (1, 2, "echo 'int f(int a, int b) { return a+++++b; }' > t.c; klc check t.c", "error"),
    (1, 2, "echo 'int f(int a, int b) { return a++ + ++b; }' > t.c; klc check t.c && echo fine", "fine"),
    (1, 3, "", ""),
    (2, 1, "echo 'return 10 - 3 - 2;' > t.kl; klc --emit ast t.kl", "binary -\n   ├─ binary -"),
    (2, 2, "", ""),
    (2, 3, "tr -d ')' < tree.kl > t.kl; klc check t.kl", "error: missing `)`"),
    (3, 1, "klc --emit ast update.c", "conver"),
    (3, 2, "sed 's/int before = sum/int before = 1, sum = 2/' update.c > t.c; klc -O0 --emit symbols t.c | grep -c '^sum '", "2"),
    (4, 1, "klc -O0 -c --emit cfg gcd.c && klc explore -O0 gcd.c", "f0_L2 -> f0_L1 [label=true]"),
    (4, 2, "klc --emit quads tree.kl -o tree.quads; sed -i 's/\\b42\\b/7/; s/\\b28\\b/-7/' tree.quads; klc run tree.quads; echo status $?", "status 7"),
    (4, 3, "echo 'int f(int a, int b) { return a && b; }' > t.c; klc -c --emit quads t.c", "(branch"),
    (5, 1, "klc --emit opt --passes sum.kl", ": closed-form"),
    (5, 1, "echo 'fn sum(n: i32) -> i64 { var s = 0; for i in 1..=n as i64 { s += i; } return s; }' > t.kl; klc --emit opt t.kl", "sum"),
    (5, 2, "echo 'unsigned f(unsigned x) { return x / 10; }' > t.c; klc -c --emit asm t.c", "mul"),
    (5, 3, "echo 'int printf(const char *, ...); int main(void) { volatile double x = -0.0; printf(\"%g %g\", x, x + 0); }' > t.c; klc run t.c", "-0 0"),
    (6, 1, "klc -c --emit regalloc gcd.c | sed -n 4p", "rdx"),
    (6, 2, "echo 'long n(void); void u(long, ...); void f(void) { long a = n(), b = n(), c = n(), d = n(), e = n(), g = n(), h = n(); n(); u(a, b, c, d, e, g, h); }' > t.c; klc -c --emit regalloc t.c", "spilled"),
    (6, 3, "klc -c --emit asm gcd.c | grep -v nop | grep -c ptr; klc -O0 -c --emit asm gcd.c | grep -q ptr && echo some", "0\nsome"),
    (7, 1, "klc explain 'add rcx, rdx; add r9, rdx' | grep '   add'", "48 01 d1    add rcx, rdx\n49 01 d1    add r9, rdx"),
    (7, 2, "klc explain 'xor eax, eax; mov eax, 0' | grep '^  flags'", "AF undefined\n  flags   untouched"),
    (7, 3, "klc explain b8 31 c0 c3 90 | head -1; klc explain 31 c0 c3 90 | grep '^[0-9a-f]'", "0x90c3c031\n31 c0    xor eax, eax\nc3    ret\n90    nop"),
    (8, 1, "set -- $(klc -O0 --emit elf twice.c next.c | grep 'PLT32  next'); echo $(($6 + $5 - $1 - 0x400000 - 0x$7))", "0"),
    (8, 2, "klc next.c; klc next.c twice.c twice.c", "defined twice"),
    (8, 2, "klc next.c", "undefined symbol `twice`"),
    (8, 3, "klc greet.c -o s; klc --system greet.c -o d; strace ./s 2>&1 | grep -c libc.so; strace ./d 2>&1 | grep -q libc.so && echo loads", "0\nloads"),
    (8, 4, "for when in lazy now; do klc --system greet.c -Wl,-z,$when; LD_DEBUG=bindings ./greet 2>&1 | grep -owE 'transferring|puts'; done | xargs", "transferring puts puts transferring"),
    (9, 1, "klc -s answer.kl; printf '\\7' | dd of=answer bs=1 seek=177 conv=notrunc; ./answer; echo status $?", "status 7"),
    (9, 2, "echo 'import std.os; static table: [1000000]i64 = [0; 1000000]; table[os.args().len()] = 5; return table[1];' > t.kl; klc --emit elf t.kl | grep -c 'LOAD.* 8[0-9]\\{6\\} '; klc t.kl; test $(wc -c < t) -lt 100000 && echo small", "1\nsmall"),
    (9, 3, "echo 'int f(int n) { return n ? f(n - 1) + 1 : 0; } int main(void) { return f(2); }' > t.c; klc explore -O0 --trace t.c; grep -o 'The program exited with status 2' t.html", "status 2"),
    (10, 1, "klc explain --run 'mov al, 200; add al, 100' | grep add; klc explain --run 'mov al, 100; add al, 100' | grep add", "CF = 1\n"),
    (10, 1, "klc explain --run 'mov al, 100; add al, 100' | grep add", "OF = 1"),
    (10, 2, "sed 's/0xbf, 42/0xbf, 7/; s/0xb8, 60, 0, 0, 0/0xb0, 60/' raw.s > t.s; klc run t.s; echo status $?", "status 7"),
    (10, 3, "sed '/exit(0)/,$d' hello.s > t.s; klc run t.s", "hello\nklc: "),
    (10, 4, "sed 's/jnz  *again/.byte 0x75, again - . - 1/' triangle.s > t.s; klc run t.s caller.c; klc --emit bytes t.s caller.c | grep -c ' 75 .* f8 '", "55\n1"),
    (10, 5, "klc -c --emit asm triangle.s | grep -c jne; printf '#include <stdio.h>\\nlong triangle(long);\\nint main(void) { return triangle(0); }' > t.c; klc t.c triangle.s; timeout 0.2 ./t; echo status $?", "status 124"),
];

#[test]
fn each_turns_out_as_it_says() {
    let cases: Vec<_> = EXERCISES.iter().filter(|exercise| !exercise.2.is_empty()).collect();
    check_all(&cases, |&&(part, number, command, wanted)| {
        let printed = course_files().shell(command);
        assert!(printed.contains(wanted), "exercise {number} of part {part} gives:\n{printed}");
    });
}

#[test]
fn none_is_left_out() {
    let course = std::fs::read_to_string(repository("docs/course.md")).unwrap();
    let mut in_course = Vec::new();
    for (part, text) in (1..).zip(course.split("\n## ").skip(1)) {
        let exercises = text.split_once("**Exercises**").map_or("", |(_, exercises)| exercises);
        in_course.extend(exercises.lines().filter_map(|line| Some((part, line.split_once(". ")?.0.parse().ok()?))));
    }
    let mut listed: Vec<(u32, u32)> = EXERCISES.iter().map(|exercise| (exercise.0, exercise.1)).collect();
    listed.dedup();
    assert_eq!(in_course, listed);
}
