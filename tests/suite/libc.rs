//! The C library against glibc. Each program in `tests/libc` tries thousands of seeded cases, and must print the same
//! whichever library it is built with. `KLC_ROUNDS=100` tries a hundred times as many.

use crate::support::{self, Scratch};

/// A directory with one of the programs, and the options that build it.
fn stage(name: &str) -> (Scratch, String) {
    let scratch = Scratch::new();
    for file in [&format!("{name}.c"), "random.h"] {
        scratch.write(file, std::fs::read(support::repository("tests/libc").join(file)).unwrap());
    }
    let rounds = std::env::var("KLC_ROUNDS").unwrap_or("1".into());
    (scratch, format!("-w -fno-builtin -DROUNDS={rounds} {name}.c -lm"))
}

fn agrees_with_glibc(name: &str) {
    let (scratch, options) = stage(name);
    scratch.run(&format!("gcc {options} -o theirs")).success();
    let expected = scratch.run("./theirs").success();
    let found = scratch.run(&format!("klc run {options}")).success();
    for (found, expected) in found.lines().zip(expected.lines()) {
        assert_eq!(found, expected);
    }
    assert_eq!(found.len(), expected.len());
}

#[test]
fn numbers_as_text() {
    agrees_with_glibc("numbers");
}

#[test]
fn strings() {
    agrees_with_glibc("strings");
}

#[test]
fn heap_and_sorting() {
    agrees_with_glibc("heap");
}

#[test]
fn streams() {
    agrees_with_glibc("streams");
}

#[test]
fn times() {
    agrees_with_glibc("times");
}

#[test]
fn patterns_and_options() {
    agrees_with_glibc("patterns");
}

#[test]
fn east_asian_encodings() {
    agrees_with_glibc("encodings");
}

#[test]
fn threads() {
    agrees_with_glibc("threads");
}

#[test]
fn the_rest_of_posix() {
    agrees_with_glibc("posix");
}

/// An old processor has no instructions for `fma` and `nearbyint`.
#[test]
fn rounding_is_the_same_on_any_processor() {
    let (scratch, options) = stage("rounding");
    scratch.run(&format!("gcc {options} -o theirs")).success();
    scratch.run(&format!("klc {options} -o ours")).success();
    for command in ["./ours", "qemu-x86_64 -cpu core2duo ./ours"] {
        scratch.run(&format!("bash -c 'diff <(./theirs) <({command})'")).success();
    }
}

#[test]
fn mathematics_is_within_one_ulp() {
    let (scratch, options) = stage("mathematics");
    scratch.run(&format!("gcc {options} -DJUDGE -o judge")).success();
    scratch.run(&format!("klc {options} -o results")).success();
    println!("{}", scratch.run("bash -o pipefail -c './results | ./judge'").success());
}

#[test]
fn every_header_stands_alone_and_with_the_rest() {
    let root = support::repository("lib/c/include");
    let paths = support::entries(&root)
        .into_iter()
        .flat_map(|path| if path.is_dir() { support::entries(&path) } else { vec![path] });
    let mut names: Vec<String> = paths.map(|path| path.strip_prefix(&root).unwrap().display().to_string()).collect();
    let needs_the_kernels = ["sys/kd.h", "sys/soundcard.h", "sys/vt.h"];
    names.retain(|name| !name.starts_with("bits/") && !needs_the_kernels.contains(&name.as_str()));
    let includes: Vec<String> = names.iter().map(|name| format!("#include <{name}>\n")).collect();

    let scratch = Scratch::with(&[("all.c", &includes.concat())]);
    for (number, include) in includes.iter().enumerate() {
        scratch.write(&format!("alone{number}.c"), include);
    }
    let files: String = (0..includes.len()).map(|number| format!(" alone{number}.c")).collect();
    for options in ["", "-std=c89", "-std=c17", "-std=c2x -D_GNU_SOURCE"] {
        scratch.run(&format!("klc check -Werror {options} all.c {files}")).success();
    }
}

#[test]
fn objects_built_against_glibc_link() {
    let source = r#"
        #include <assert.h>
        #include <ctype.h>
        #include <errno.h>
        #include <setjmp.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        int main(int argc, char **argv) {
            char word[16], copy[16];
            int number;
            jmp_buf again;
            assert(sscanf("word 7", "%15s %d", word, &number) == 2);
            if (!setjmp(again)) longjmp(again, 1);
            strtol("99999999999999999999", NULL, 10);
            fprintf(stdout, "%s %c %d %d ", strcpy(copy, word), toupper(*word), !!isalpha(*word), errno == ERANGE);
            printf("%d %d\n", (int)(((__int128)number << 70) / argc >> 70), __builtin_popcountl(number));
        }"#;
    let scratch = Scratch::with(&[("main.c", source)]);
    for options in ["-O0", "-O2 -D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64"] {
        scratch.run(&format!("gcc -c -fno-stack-protector {options} main.c")).success();
        assert_eq!(scratch.run("klc run main.o").success(), "word W 1 1 7 3\n");
    }
}

/// The standard error of a program that must abort.
fn last_words(body: &str) -> String {
    let source = format!("#include <assert.h>\n#include <stdlib.h>\nint main(int argc, char **argv) {{ {body} }}\n");
    let scratch = Scratch::with(&[("main.c", &source)]);
    scratch.run("klc -O0 -w main.c").success();
    scratch.run("./main").failure(134)
}

#[test]
fn a_failed_assertion_says_where() {
    assert!(last_words("assert(argc == 2);").starts_with("main: main.c:3: main: Assertion `argc == 2' failed.\n"));
}

#[test]
fn freeing_twice_aborts() {
    for size in [24, 5000] {
        assert!(last_words(&format!("void *p = malloc({size}); free(p); free(p);")).contains("double free"));
    }
}

#[test]
fn a_program_links_only_what_it_uses() {
    let scratch = Scratch::new();
    scratch.write("sum.c", std::fs::read(support::repository("tests/programs/small/sum.c")).unwrap());
    scratch.run("klc -s sum.c").success();
    assert_eq!(scratch.run("./sum").success(), "Sum = 15\n");
    assert!(scratch.path("sum").metadata().unwrap().len() <= 8400);
}
