//! The garbage collector: that it keeps what is live, frees what is not, and fails cleanly.

use pretty_assertions::assert_eq;

use crate::programs::Program;
use crate::support::{self, Scratch};

/// Gives a program `kilobytes("VmHWM")`, its peak memory, and `kilobytes("VmRSS")`, its present memory.
const MEASURING: &str = r#"
    import std.fs;
    fn kilobytes(field: str) -> i64 {
        let status = fs.read("/proc/self/status").unwrap();
        status.split_once(field + ":").unwrap().1.split_whitespace()[0].parse_i64().unwrap()
    }
    struct Node { value: i64, next: Option<&Node> }
"#;

fn build(source: &str) -> Scratch {
    let scratch = Scratch::with(&[("main.kl", &format!("{MEASURING}{source}"))]);
    scratch.run("klc -w main.kl").success();
    scratch
}

fn numbers_printed_by(source: &str) -> Vec<i64> {
    build(source).run("./main").success().split_whitespace().map(|word| word.parse().unwrap()).collect()
}

#[test]
fn programs_survive_a_collection_at_every_allocation() {
    let mut programs = Program::all();
    programs.retain(|program| program.root().extension().is_some_and(|extension| extension == "kl"));
    programs.retain(|program| support::directive(&program.root(), "not stressed").is_none());
    support::check_all(&programs, |program| {
        for level in ["-O0", "-O2"] {
            program.check(&[level], &[("KLC_GC_STRESS", "1")]);
        }
    });
}

#[test]
fn stress_mode_overwrites_what_is_unreachable() {
    let scratch = build(
        "let pairs = [new (7, 7); 20];
         let addresses = pairs.map(|pair| unsafe { ~(pair as *(i64, i64) as i64) });
         pairs.clear();
         println(addresses.copy().len());
         println(addresses.count(|address| unsafe { *(~address as *i64) } == 7) > 10);",
    );
    assert_eq!(scratch.run("./main").success(), "20\ntrue\n");
    assert_eq!(scratch.run("env KLC_GC_STRESS=1 ./main").success(), "20\nfalse\n");
}

#[test]
fn stress_mode_overwrites_objects_of_every_size_from_end_to_end() {
    let scratch = build(
        r#"for size in [16, 100, 5000, 16_384, 40_000, 300_000] {
               let all = ["7".repeat(size); 20];
               let addresses = all.map(|text| unsafe { ~(text.as_ptr() as i64) });
               all.clear();
               for _ in 0..40 { assert([size].copy()[0] > 0); }
               let ends = addresses.map(|address| unsafe { (*(~address as *u8), *((~address + size - 1) as *u8)) });
               print(f"{ends.count(|pair| pair == (0xDB, 0xDB)) > 10} ");
           }"#,
    );
    assert_eq!(scratch.run("env KLC_GC_STRESS=1 ./main").success(), "true ".repeat(6));
}

#[test]
fn four_gigabytes_of_garbage_around_two_megabytes() {
    let found = numbers_printed_by(
        r#"let live = [new Node { value: 0, next: None }; 80_000];
           let piece = "x".repeat(1000);
           var made = 0;
           for i in 0..1_000_000 {
               let cycle = new Node { value: i, next: None };
               cycle.next = Some(new Node { value: i, next: Some(cycle) });
               live[i % 80_000 / 2] = cycle;
               made += piece.repeat(if i % 100 == 0 { 300 } else { 1 + i % 2 }).len();
           }
           println(f"{made} {live[39_999].next.unwrap().value} {kilobytes("VmHWM")}");"#,
    );
    assert!(found[0] > 4 << 30 && found[1] == 959_999 && found[2] < 64 << 10, "{found:?}");
}

#[test]
fn deep_and_wide_structures_are_marked_and_their_memory_is_returned() {
    let found = numbers_printed_by(
        r#"struct Comb { rest: Option<&Comb>, tooth: &Node, other: Option<&Comb> }
           fn total_of(count: i64) -> i64 {
               var (left, right): (Option<&Comb>, Option<&Comb>) = (None, None);
               for value in 0..count {
                   left = Some(new Comb { rest: left, tooth: new Node { value, next: None }, other: None });
                   right = Some(new Comb { rest: None, tooth: new Node { value, next: None }, other: right });
               }
               var total = 0;
               while let Some(comb) = left { (total, left) = (total + comb.tooth.value, comb.rest); }
               while let Some(comb) = right { (total, right) = (total + comb.tooth.value, comb.other); }
               total
           }
           fn wide(count: i64) -> i64 { [new Node { value: 1, next: None }; 2 * count].map(|node| node.value).sum() }
           // Called through a list, they cannot be inlined and leave stale pointers in this frame.
           for phase in [total_of, wide] { println(phase(2_000_000)); }
           for _ in 0..10_000 { assert("x".repeat(100_000).len() > 0); }
           println(f"{kilobytes("VmHWM")} {kilobytes("VmRSS")}");"#,
    );
    assert_eq!(found[..2], [2_000_000 * 1_999_999, 4_000_000]);
    assert!(found[3] < found[2] / 2, "{found:?}");
}

#[test]
fn numbers_that_look_like_pointers_keep_nothing_alive() {
    let found = numbers_printed_by(
        r#"let addresses: [](str, i64) = [];
           for _ in 0..3000 { addresses.push(("", unsafe { "x".repeat(100_000).as_ptr() as i64 })); }
           println(f"{addresses.len()} {kilobytes("VmHWM")}");"#,
    );
    assert!(found[0] == 3000 && found[1] < 32 << 10, "{found:?}");
}

#[test]
fn statics_without_pointers_are_not_scanned() {
    for threads in ["", "import std.thread; thread.cores();"] {
        let found = numbers_printed_by(&format!(
            r#"static addresses: [3000]i64 = [0; 3000];
               static more: []i64 = [1; 3000];
               {threads}
               for i in 0..3000 {{
                   addresses[i] = unsafe {{ "x".repeat(100_000).as_ptr() as i64 }};
                   more[i] = addresses[i];
               }}
               println(f"{{addresses[more.len() - 1]}} {{kilobytes("VmHWM")}}");"#
        ));
        assert!(found[1] < 32 << 10, "{found:?}");
    }
}

#[test]
fn appending_to_a_string_takes_linear_time_and_does_not_keep_it() {
    let found = numbers_printed_by(
        r#"fn grow(count: i64) -> i64 {
               var text = "";
               for _ in 0..count { text += "0123456789"; }
               text.len()
           }
           fn litter(count: i64) -> i64 { ["x".repeat(count / 100).len(); 20_000].sum() }
           for phase in [grow, litter] { println(phase(5_000_000)); }
           println(kilobytes("VmRSS"));"#,
    );
    assert!(found[0] == 50_000_000 && found[2] < 32 << 10, "{found:?}");
}

/// Copying each string whole at each step would move ten terabytes.
#[test]
fn many_strings_grow_in_turn_in_linear_time() {
    let found = numbers_printed_by(
        r#"let texts = Map.from([("a", ""), ("b", ""), ("c", ""), ("d", ""), ("e", ""), ("f", ""), ("g", "")]);
           let keys = texts.keys();
           for _ in 0..500_000 { for key in keys { texts[key] += "0123456789"; } }
           let (first, second) = (texts["a"] + "x", texts["a"] + "y");
           let middle = first[1000..] + "z";
           println(f"{texts["a"].len()} {first[5_000_000]} {second[5_000_000]} {first.len()} {middle.len()}");"#,
    );
    assert_eq!(found, [5_000_000, 120, 121, 5_000_001, 4_999_002]);
}

#[test]
fn large_arrays_of_numbers_do_not_multiply_the_heap() {
    let found = numbers_printed_by(
        r#"let live = [1; 2_000_000];
           for _ in 0..200 { assert(live[..250_000].sum() > 0); }
           println(f"{live.len()} {kilobytes("VmHWM")}");"#,
    );
    assert!(found[1] < 32 << 10, "{found:?}");
}

#[test]
#[ignore = "needs 4 GB of memory"]
fn two_gigabytes_stay_alive() {
    let found = numbers_printed_by(
        r#"let heads: []Option<&Node> = [None; 1000];
           for i in 0..135_000_000 { heads[i % 1000] = Some(new Node { value: i, next: heads[i % 1000] }); }
           for _ in 0..2000 { assert("x".repeat(1_000_000).len() > 0); }
           var total = 0;
           while let Some(node) = heads[0] { (total, heads[0]) = (total + node.value, node.next); }
           println(f"{total} {kilobytes("VmHWM")}");"#,
    );
    assert!(found[0] == 1000 * 135_000 * 134_999 / 2 && found[1] < 4 << 20, "{found:?}");
}

#[test]
fn running_out_of_memory_is_a_panic() {
    let sources = [
        "let all: [][]i64 = []; loop { all.push([1; 1000]); }",
        "var head: Option<&Node> = None; while head.map(|n| n.value) != Some(1) { head = Some(new Node { value: 0, next: head }); }",
        r#"var text = "ab"; while text.len() > 0 { text += text; }"#,
        "let m: Map<i64, i64> = Map.new(); loop { m[m.len()] = 1; }",
        "let all = [0; i64.MAX / 4]; all[kilobytes(\"VmRSS\")] = 1; println(all);",
        r#"println("abc".repeat(i64.MAX));"#,
        "let all = [1]; all.reserve(i64.MAX); println(all);",
    ];
    support::check_all(&sources, |source| {
        let found = build(&format!("println(\"before\"); {source}")).run("prlimit --as=100000000 ./main");
        assert_eq!((found.stdout.as_str(), found.stderr.as_str()), ("before\n", "panic: out of memory\n"));
        assert_eq!(found.status, 101);
    });
}

#[test]
fn garbage_is_collected_before_memory_runs_out() {
    let scratch = build(
        r#"let live = "x".repeat(60_000_000);
           var made = 0;
           for _ in 0..300 { made += live[..1000].repeat(1000).len(); }
           println((made, live[59_999_999]));"#,
    );
    assert_eq!(scratch.run("prlimit --as=100000000 ./main").success(), "(300000000, 120)\n");
}
