//! Links objects that are built in memory or by gcc, runs the result, and has elfutils judge the files.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;

use index_vec::index_vec;
use klc_elf::*;
use pretty_assertions::assert_eq;
use proptest::prelude::*;
use tempfile::tempdir;

/// A child that another thread forks would inherit an executable that is still open for writing, and so keep it
/// from being run.
static SPAWNING: Mutex<()> = Mutex::new(());

fn tool(directory: &Path, line: &str) -> String {
    let _guard = SPAWNING.lock();
    let mut words = line.split(' ');
    let output = Command::new(words.next().unwrap()).args(words).current_dir(directory).output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{line}: {text}");
    text
}

/// Checks the file's form, runs it, and returns its status.
fn run(executable: &Executable) -> i32 {
    let directory = tempdir().unwrap();
    let path = directory.path().join("program");
    let guard = SPAWNING.lock();
    fs::write(&path, &executable.bytes).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    let status = Command::new(&path).status().unwrap();
    drop(guard);
    tool(directory.path(), "eu-elflint program");
    let listing = tool(directory.path(), "readelf --all --debug-dump=info,frames,line program");
    assert!(!listing.contains("Warning") && !listing.contains("Error"), "{listing}");
    status.code().unwrap_or_else(|| panic!("{status}"))
}

fn gcc(source: &str, options: &str) -> Vec<u8> {
    let directory = tempdir().unwrap();
    fs::write(directory.path().join("unit.c"), source).unwrap();
    tool(directory.path(), &format!("gcc -c unit.c -fno-stack-protector {options}"));
    fs::read(directory.path().join("unit.o")).unwrap()
}

fn link_all(objects: &[Object<'_>], strip: bool) -> Result<Executable, Vec<LinkError>> {
    link(
        Inputs { objects, archives: &[], shared: &[], library: None },
        &LinkOptions {
            strip: if strip { Strip::Sections } else { Strip::Nothing },
            map: true,
            ..LinkOptions::default()
        },
    )
}

fn link_files(files: &[Vec<u8>]) -> Result<Executable, Vec<LinkError>> {
    let read = |(index, bytes)| read_object(&format!("{index}.o"), Vec::as_slice(bytes)).unwrap();
    link_all(&files.iter().enumerate().map(read).collect::<Vec<_>>(), false)
}

fn messages(result: Result<Executable, Vec<LinkError>>) -> Vec<String> {
    result.unwrap_err().iter().map(ToString::to_string).collect()
}

fn kept_names(executable: &Executable) -> Vec<&str> {
    executable.map.placements.iter().map(|placement| &*placement.name).collect()
}

/// An object with one function.
fn function(name: &'static str, binding: Binding, code: &[u8]) -> Object<'static> {
    let definition = Definition::InSection { section: SectionId::new(0), offset: 0, size: code.len() as u64 };
    Object {
        name: format!("{name}.o").into(),
        sections: index_vec![Section::new(SectionKind::Text, 16, code.to_vec())],
        symbols: index_vec![Symbol::new(name, binding, definition)],
        groups: Vec::new(),
    }
}

fn returning(name: &'static str, binding: Binding, value: u8) -> Object<'static> {
    function(name, binding, &[0xb8, value, 0, 0, 0, 0xc3])
}

fn want(object: &mut Object<'_>, name: &'static str) -> Target {
    let symbol = Symbol::new(name, Binding::Global, Definition::Undefined);
    Target::Symbol(object.symbols.push(symbol))
}

/// Aims the call or jump that starts the object's function.
fn aim(mut object: Object<'static>, target: impl FnOnce(&mut Object<'_>) -> Target) -> Object<'static> {
    let call = Relocation { offset: 1, kind: RelocationKind::Call32, target: target(&mut object), addend: -4 };
    object.sections[0].relocations.push(call);
    object
}

/// `_start` exits with what `callee` returns.
fn start(callee: &'static str) -> Object<'static> {
    let code = [0xe8, 0, 0, 0, 0, 0x89, 0xc7, 0xb8, 60, 0, 0, 0, 0x0f, 0x05];
    aim(function("_start", Binding::Global, &code), |object| want(object, callee))
}

const C_START: &str = r#"
    extern void (*__init_array_start[])(void), (*__init_array_end[])(void);
    int main(void);
    __attribute__((force_align_arg_pointer)) void _start(void) {
        for (void (**hook)(void) = __init_array_start; hook < __init_array_end; hook++) (*hook)();
        __asm__ volatile("syscall" : : "a"(60), "D"(main()));
    }"#;

#[test]
fn the_smallest_program_has_no_padding() {
    let code = [0xbf, 42, 0, 0, 0, 0xb8, 60, 0, 0, 0, 0x0f, 0x05];
    let executable = link_all(&[function("_start", Binding::Global, &code)], true).unwrap();
    assert_eq!(executable.bytes.len(), 64 + 2 * 56 + code.len());
    assert_eq!(run(&executable), 42);
}

#[test]
fn unreachable_code_is_dropped_with_what_it_wants() {
    let unused = aim(function("unused", Binding::Global, &[0xe9, 0, 0, 0, 0]), |object| want(object, "missing"));
    let executable = link_all(&[unused, start("f"), returning("f", Binding::Global, 7)], false).unwrap();
    assert_eq!(kept_names(&executable), ["_start", "f"]);
    assert_eq!(run(&executable), 7);
}

#[test]
fn a_strong_definition_beats_weak_ones_and_the_first_weak_one_beats_the_rest() {
    let weak = |value| returning("f", Binding::Weak, value);
    assert_eq!(run(&link_all(&[start("f"), weak(1), returning("f", Binding::Global, 2), weak(3)], false).unwrap()), 2);
    assert_eq!(run(&link_all(&[start("f"), weak(1), weak(3)], false).unwrap()), 1);
}

#[test]
fn errors_say_who_wanted_or_defined_a_name() {
    let twin = Object { name: "twin.o".into(), ..returning("g", Binding::Global, 2) };
    assert_eq!(
        messages(link_all(&[start("f"), returning("g", Binding::Global, 1), twin], false)),
        ["`g` is defined twice: in g.o and in twin.o", "undefined symbol `f`, wanted by `_start` in _start.o"]
    );
    assert_eq!(messages(link_all(&[], false)), ["undefined symbol `_start`"]);
}

struct TestLibrary;

impl Library for TestLibrary {
    fn find(&self, name: &str) -> Option<MemberId> {
        ["read", "getchar", "malloc", "strdup"].iter().position(|&known| known == name).map(MemberId::new)
    }

    fn member(&self, member: MemberId, _with_frames: bool) -> Object<'_> {
        let jump = |name| function(name, Binding::Global, &[0xe9, 0, 0, 0, 0]);
        match member.index() {
            0 => returning("read", Binding::Global, 10),
            1 => aim(jump("getchar"), |_| Target::Member(MemberId::new(0))),
            2 => returning("malloc", Binding::Weak, 20),
            _ => aim(jump("strdup"), |object| want(object, "malloc")),
        }
    }
}

#[test]
fn a_program_replaces_only_the_weak_names_inside_the_library() {
    let status = |objects: &[Object<'_>]| {
        run(&link(Inputs { objects, archives: &[], shared: &[], library: Some(&TestLibrary) }, &LinkOptions::default())
            .unwrap())
    };
    assert_eq!(status(&[start("read"), returning("read", Binding::Global, 1)]), 1);
    assert_eq!(status(&[start("getchar"), returning("read", Binding::Global, 1)]), 10);
    assert_eq!(status(&[start("strdup")]), 20);
    assert_eq!(status(&[start("strdup"), returning("malloc", Binding::Global, 2)]), 2);
}

#[test]
fn zeroed_data_takes_no_room_and_has_a_limit() {
    let program = |size| {
        let mut object = returning("f", Binding::Global, 3);
        let section = object.sections.push(Section { keep: true, ..Section::zeroed(32, size) });
        let definition = Definition::InSection { section, offset: 0, size };
        object.symbols.push(Symbol::new("table", Binding::Local, definition));
        link_all(&[start("f"), object], false)
    };
    let executable = program(2_000_000_000).unwrap();
    assert!(executable.bytes.len() < 1000);
    assert_eq!(run(&executable), 3);
    assert_eq!(
        messages(program(3 << 30)),
        ["a program's code and static data are limited to 2 GiB, and `table` in f.o takes 3221225472 bytes"]
    );
}

const FIRST_UNIT: &str = r#"
    int shared[2], order, twice(int);
    extern int elsewhere, absent __attribute__((weak));
    _Alignas(8192) char aligned[3] = {1};
    const char *const words[] = {"one", "three"};
    int (*volatile pointer)(int) = twice;
    __attribute__((constructor)) static void last(void) { order = order * 10 + 3; }
    __attribute__((constructor(200))) static void second(void) { order = order * 10 + 2; }
    int tail(int x) { return twice(x); }
    int main(void) {
        volatile unsigned long address = (unsigned long)aligned;
        volatile double half = 0.5;
        if (order != 123 || &absent || address % 8192 || words[elsewhere][2] != 'r' || pointer != twice) return 1;
        shared[1] = 20;
        return tail(half * 4) + pointer(9);
    }"#;

const SECOND_UNIT: &str = r#"
    int shared[100], elsewhere = 1;
    extern int order;
    __attribute__((constructor(101))) static void first(void) { order = 1; }
    int twice(int x) { return 2 * x + shared[1] / 2 + shared[99]; }
    int missing(void); int unused(void) { return missing(); }"#;

#[test]
fn objects_from_gcc_link_in_every_code_model() {
    for options in [
        "-O0 -g -fno-pic",
        "-O2 -g3 -fPIC -fno-plt -fdata-sections",
        "-O2 -gdwarf-4 -fPIC -Wa,-mrelax-relocations=no",
        "-O1 -g -gz -fPIC -mcmodel=large",
        "-O1 -mcmodel=medium -mlarge-data-threshold=4",
    ] {
        let options = format!("{options} -fcommon -ffunction-sections");
        let executable = link_files(&[C_START, FIRST_UNIT, SECOND_UNIT].map(|source| gcc(source, &options))).unwrap();
        assert!(!kept_names(&executable).contains(&"unused"));
        assert_eq!(run(&executable), 42, "{options}");
    }
}

#[test]
fn the_first_comdat_group_counts() {
    let group = |value| {
        let text =
            format!(r#".section .text.f,\"axG\",@progbits,f,comdat\n.globl f\nf: mov ${value},%eax\nret\n.text"#);
        gcc(&format!("__asm__(\"{text}\"); int f(void); int get{value}(void) {{ return f(); }}"), "-O1")
    };
    let main = gcc("int get4(void), get5(void); int main(void) { return get4() * 10 + get5(); }", "-O1");
    assert_eq!(run(&link_files(&[gcc(C_START, "-O1"), main, group(4), group(5)]).unwrap()), 44);
}

#[test]
fn archives_give_only_the_members_that_are_wanted() {
    let directory = tempdir().unwrap();
    for (name, source) in [
        ("helper.o", "int helper(void) { return 40; }"),
        ("main.o", "int helper(void); int main(void) { return helper() + 2; }"),
        ("unwanted.o", "void missing(void); __attribute__((constructor)) void hook(void) { missing(); }"),
    ] {
        fs::write(directory.path().join(name), gcc(source, "-O1")).unwrap();
    }
    // The second has no index.
    for (flags, name) in [("rcs", "indexed.a"), ("rcS", "plain.a")] {
        tool(directory.path(), &format!("ar {flags} {name} helper.o main.o unwanted.o"));
        let bytes = fs::read(directory.path().join(name)).unwrap();
        let inputs = Inputs {
            objects: &[start("main")],
            archives: &[read_archive(name, &bytes).unwrap()],
            shared: &[],
            library: None,
        };
        assert_eq!(run(&link(inputs, &LinkOptions::default()).unwrap()), 42);
    }
}

#[test]
fn what_cannot_be_linked_is_refused_by_name() {
    let refusal = |source, options| read_object("unit.o", &gcc(source, options)).unwrap_err().to_string();
    assert_eq!(refusal("int x;", "-m32"), "a 32-bit object is not supported");
    assert_eq!(refusal("int x;", "-flto"), "an object made with `-flto` is not supported");
}

#[test]
fn written_objects_read_back_and_link_with_gcc() {
    let directory = tempdir().unwrap();
    for (name, source) in [("first.o", FIRST_UNIT), ("second.o", SECOND_UNIT)] {
        let bytes = gcc(source, "-O1 -g -fcommon -ffunction-sections");
        fs::write(directory.path().join(name), write_object(&read_object(name, &bytes).unwrap())).unwrap();
        tool(directory.path(), &format!("eu-elflint --gnu-ld {name}"));
    }
    assert_eq!(tool(directory.path(), "gcc first.o second.o -Wl,--gc-sections -o program"), "");
    assert_eq!(Command::new(directory.path().join("program")).status().unwrap().code(), Some(42));
    let written = |name| fs::read(directory.path().join(name)).unwrap();
    assert_eq!(run(&link_files(&[gcc(C_START, "-O1"), written("first.o"), written("second.o")]).unwrap()), 42);
}

#[test]
fn an_object_may_have_more_sections_than_its_header_can_count() {
    let mut object = start("f");
    object.sections.extend((0..70_000).map(|_| Section::zeroed(1, 1)));
    let section = object.sections.push(returning("f", Binding::Global, 9).sections.remove(SectionId::new(0)));
    object.symbols[1].definition = Definition::InSection { section, offset: 0, size: 6 };
    assert_eq!(run(&link_files(&[write_object(&object)]).unwrap()), 9);
}

#[test]
fn damaged_objects_never_panic() {
    let files =
        [C_START, FIRST_UNIT, SECOND_UNIT].map(|source| gcc(source, "-O1 -g -fPIC -fcommon -ffunction-sections"));
    let config = ProptestConfig { cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() };
    let damage = prop::collection::vec((0..files[1].len(), any::<u8>()), 1..8);
    proptest!(config, |(damage in damage)| {
        let mut files = files.clone();
        damage.into_iter().for_each(|(offset, byte)| files[1][offset] = byte);
        if let Ok(objects) = files.iter().map(|bytes| read_object("unit.o", bytes)).collect::<Result<Vec<_>, _>>() {
            match link_all(&objects, false) {
                Ok(executable) => prop_assert!(executable.bytes.starts_with(b"\x7fELF")),
                Err(errors) => prop_assert!(!errors.is_empty()),
            }
        }
    });
}
