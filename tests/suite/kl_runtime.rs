//! What a KL program does at its edges: panics, its standard streams, files, and its size.

use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;

use pretty_assertions::assert_eq;

use crate::support::{self, Scratch};

fn build(source: &str, options: &str) -> Scratch {
    let scratch = Scratch::with(&[("main.kl", source)]);
    scratch.run(&format!("klc -w {options} main.kl")).success();
    scratch
}

#[test]
fn checks_in_the_library_name_the_callers_line() {
    let cases = [
        ("xs.insert(4, 0)", "index 4 is out of bounds for length 3"),
        ("xs.remove(-1)", "index -1 is out of bounds for length 3"),
        ("xs.swap(0, 3)", "index 3 is out of bounds for length 3"),
        ("xs[1..4]", "slice 1..4 is out of bounds for length 3"),
        ("xs[2..1]", "slice 2..1 ends before it starts"),
        ("xs.resize(-1, 0)", "length is negative"),
        ("[i64.MAX, 1].sum()", "integer overflow"),
        ("xs.get(3).unwrap()", "called unwrap on None"),
        (r#"xs.get(3).expect("four")"#, "four"),
        (r#"xs.get(3).ok_or("short").unwrap()"#, "called unwrap on Err: short"),
        (r#"m["b"]"#, r#"key "b" is not in the map"#),
        (r#"for (k, _) in m { m[k + k] = 0; }"#, "a key was added or removed while iterating over a map or set"),
        ("for x in s { s.remove(x); }", "a key was added or removed while iterating over a map or set"),
        ("abs(i64.MIN)", "integer overflow"),
        ("xs[1].pow(63)", "integer overflow"),
        ("xs[1].pow(-1)", "exponent -1 is negative"),
        ("xs[1].rem_euclid(0)", "division by zero"),
        (r#""a".repeat(-1)"#, "cannot repeat a string -1 times"),
        (r#""1".parse_radix(37)"#, "radix 37 is not between 2 and 36"),
        ("str.from_char(0xD800)", "55296 is not the code of a character"),
        (r#""".bytes().push_char(-1)"#, "-1 is not the code of a character"),
        ("assert(xs.is_empty())", "assertion failed"),
        (r#"assert_eq("a", "b\n")"#, r#"assertion failed: "a" != "b\n""#),
        ("time.sleep_ms(-1)", "cannot sleep for -1 ms"),
        ("random.int(1, 1)", "there is no number in 1..1"),
    ];
    let head = r#"import std.os; import std.random; import std.time;
        let (xs, m, s) = ([1, 2, 3], Map.from([("a", 1)]), Set.from([1]));
        print("before"); match os.args()[1] {"#;
    let arms = cases.iter().enumerate().map(|(number, (code, _))| format!("\n\"{number}\" => {{ {code}; }}"));
    let source = format!("{head}{} _ => {{}} }}", arms.collect::<String>());
    for level in ["-O0", "-O2"] {
        let scratch = build(&source, level);
        for (number, (_, message)) in cases.iter().enumerate() {
            let found = scratch.run(&format!("./main {number}"));
            assert_eq!(found.stdout, "before");
            let (stderr, start) = (found.failure(101), format!("panic: {message}\n  at main.kl:{}:", number + 4));
            assert!(stderr.starts_with(&start), "{stderr}is not\n{start}");
        }
    }
}

#[test]
fn stack_overflow_is_a_panic() {
    let sources = [
        "fn down(n: i64) -> i64 { down(n + 1) ^ down(n + 2) } println(down(0));",
        "fn big(n: i64) -> u8 { var a: [3_000_000]u8 = [0; 3_000_000]; a[n] = 1; a[big(n + 1)] } println(big(0));",
        "struct Ring { next: Option<&Ring> } var r = new Ring { next: None }; for _ in 0..1000000 { r = new Ring { next: Some(r) }; } f\"{r}\".len() + 1;",
    ];
    support::check_all(&sources, |source| {
        for level in ["-O0", "-O2"] {
            let found = build(&format!("print(1); {source}"), level).run("prlimit --stack=1000000 ./main");
            assert_eq!(
                (found.stdout.as_str(), found.stderr.as_str(), found.status),
                ("1", "panic: stack overflow\n", 101)
            );
        }
    });
}

#[test]
fn a_wild_pointer_is_not_called_a_stack_overflow() {
    let found = build("print(1); println(unsafe { *(8 as *i64) });", "-O0").run("./main");
    assert_eq!((found.stdout.as_str(), found.status), ("1", 139));
}

#[test]
fn output_that_cannot_be_written_ends_the_program() {
    let scratch = build(r#"loop { println("y"); }"#, "");
    let full = scratch.run("sh -c './main > /dev/full'");
    assert_eq!(full.failure(101), "panic: cannot write to standard output: no space left on device\n");
    for line in ["sh -c './main | head -1'", r#"sh -c 'trap "" PIPE; ./main | head -1'"#] {
        let found = scratch.run(line);
        assert_eq!((found.stdout.as_str(), found.stderr.as_str()), ("y\n", ""));
    }
    build("print(1);", "").run("sh -c './main > /dev/full'").failure(101);
}

#[test]
fn the_two_output_streams_keep_their_order() {
    let scratch = build("print(1); eprint(2); print(3); eprintln(4); panic(\"5\");", "");
    assert!(scratch.run("sh -c './main 2>&1'").stdout.starts_with("1234\npanic: 5\n"));
}

#[test]
fn output_is_buffered_except_on_a_terminal() {
    let scratch = build(r#"println("first"); unsafe { syscall(1, 1, "second\n".as_ptr(), 7); }"#, "");
    assert_eq!(scratch.run("./main").success(), "second\nfirst\n");
    assert_eq!(scratch.run("script -qec ./main /dev/null").success(), "first\r\nsecond\r\n");
}

/// A non-blocking socket gives short reads and writes, and calls that must be made again.
#[test]
fn a_dialogue_over_a_non_blocking_socket() {
    let scratch = build(r#"import std.io; print("?"); while let Some(line) = io.read_line() { print(line); }"#, "");
    let (mut ours, theirs) = UnixStream::pair().unwrap();
    theirs.set_nonblocking(true).unwrap();
    let [stdin, stdout] = [theirs.try_clone().unwrap(), theirs].map(OwnedFd::from);
    let mut child = scratch.command("./main").stdin(stdin).stdout(stdout).spawn().unwrap();
    let mut prompt = [0];
    ours.read_exact(&mut prompt).unwrap();
    assert_eq!(&prompt, b"?");
    let long_line = "0123456789".repeat(200_000);
    ours.write_all(format!("{long_line}\r\nend").as_bytes()).unwrap();
    ours.shutdown(std::net::Shutdown::Write).unwrap();
    let mut echo = String::new();
    ours.read_to_string(&mut echo).unwrap();
    assert!(child.wait().unwrap().success());
    assert!(echo == long_line + "end");
}

#[test]
fn files_arguments_and_environment() {
    let source = r#"import std.fs; import std.os;
        println((os.args(), os.env("NAME"), os.env("NAM"), os.env("EMPTY")));
        fs.create_dir("d")?;
        fs.write("d/b", "old contents")?;
        fs.write("d/b", "\xff\0")?;
        fs.append("d/b", "x".repeat(100_000))?;
        fs.append("d/c", "")?;
        fs.rename("d/c", "d/a")?;
        println((fs.list("d")?, fs.size("d/b")?, fs.read("d/b")?[..3], fs.read("d/a")?));
        println((fs.exists("d"), fs.exists("d/c"), fs.exists("d\0x"), fs.is_dir("d"), fs.is_dir("d/a")));
        for failure in [fs.read("d").err(), fs.list("d/a").err(), fs.remove("d").err(), fs.write("e/f", "").err(),
                        fs.write("/dev/full", "x").err(), fs.remove("d/a\0").err()] {
            println(failure.unwrap());
        }
        for path in ["d/a", "d/b", "d"] { fs.remove(path)?; }
        os.exit(256 + fs.exists("d") as i64 + 3);"#;
    let expected = r#"(["./main", "a b", ""], Some("x=y"), None, Some(""))
(["a", "b"], 100002, "\xff\0x", "")
(true, false, false, true, false)
d: is a directory
d/a: not a directory
d: directory not empty
e/f: no such file or directory
/dev/full: no space left on device
d/a\0: the path contains a zero byte
"#;
    let found = build(source, "").run("env NAME=x=y EMPTY= ./main 'a b' ''");
    assert_eq!((found.stdout.as_str(), found.stderr.as_str(), found.status), (expected, "", 3));
}

#[test]
fn a_failing_test_does_not_disturb_the_others() {
    let source = "static n: i64 = 0;\ntest \"a\" { n = 1; println(\"shown\"); panic(\"no\"); }\n\
                  test \"b\" { println(\"hidden\"); assert_eq(n, 0); }";
    let found = Scratch::with(&[("main.kl", source)]).run("klc test main.kl");
    let expected =
        "test a ... FAILED\n    shown\n    panic: no\n      at main.kl:2:37\ntest b ... ok\n\n1 passed, 1 failed\n";
    assert_eq!((found.stdout.as_str(), found.status), (expected, 1));
}

#[test]
fn output_from_kl_and_c_keeps_its_order() {
    let c =
        "#include <stdio.h>\nlong count(long);\nint main(void) { printf(\"c \"); printf(\"%ld\\n\", count(200000)); }";
    let kl = r#"export fn count(n: i64) -> i64 { print("kl "); [f"{n}"; n].join("").len() }"#;
    let scratch = Scratch::with(&[("main.c", c), ("helper.kl", kl)]);
    assert_eq!(scratch.run("klc run main.c helper.kl").success(), "c kl 1200000\n");
}

#[test]
fn a_program_carries_only_what_it_uses() {
    let size = |source| std::fs::metadata(build(source, "-s").path("main")).unwrap().len();
    assert!(size("return 42;") <= 200);
    assert!(size(r#"println("Hello, world!");"#) <= 2048);

    let has_collector = |source| build(source, "").run("nm main").success().contains("collect");
    assert!(!has_collector(r#"let a: [2]f64 = [1.5, 2.0]; for i in 0..3 { println(f"{a[i]:8.2} {(i, "x"):>9}"); }"#));
    assert!(has_collector("import std.os; println(os.args());"));
}
