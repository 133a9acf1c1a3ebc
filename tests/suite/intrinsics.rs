//! The processor's intrinsics and GNU's vectors, against gcc's.

use std::collections::BTreeSet;
use std::fmt::Write;

use klc::target::Features;
use pretty_assertions::assert_eq;

use crate::support::{self, Scratch};

const TABLE: &str = include_str!("../../src/c/x86/intrinsics.txt");

/// Parts of the names of those whose results do not follow from their arguments. `state.c` uses them.
const UNPREDICTABLE: &str =
    "rdtsc rdpmc rdrand rdseed xgetbv cpuid csr fxsave undefined castps128 castpd128 castsi128_si256";

/// gcc's headers for the extensions that klc has.
const HEADERS: &str = "xmm emm pmm tmm smm nmm wmm avx avx2 fma f16c sha bmi bmi2 lzcnt popcnt adx rdseed ia32 prfchw";

/// What those have and klc lacks, besides what works on MMX's registers: `_mulx_u32` is only for 32-bit code, and the
/// flags belong to the compiler.
const LACKING: &str = "__readeflags __writeeflags _mulx_u32";

struct Intrinsic {
    name: String,
    feature: &'static str,
    bits: u32,
    result: &'static str,
    parameters: Vec<&'static str>,
}

fn intrinsics() -> Vec<Intrinsic> {
    let (mut all, mut features) = (Vec::new(), Vec::new());
    for line in TABLE.lines().filter(|line| !line.starts_with('#')) {
        if let Some(heading) = line.strip_prefix('[') {
            features = heading.trim_end_matches(']').split(' ').collect();
        }
        let Some((names, rest)) = line.split_once(':') else { continue };
        let words: Vec<_> =
            rest.split('=').next().unwrap().split([' ', '(', ')']).filter(|it| !it.is_empty()).collect();
        for name in names.split(' ') {
            let both = |stem: &str| {
                vec![format!("_mm_{stem}").replace('*', "128"), format!("_mm256_{stem}").replace('*', "256")]
            };
            for name in name.strip_prefix('*').map_or(vec![name.to_owned()], both) {
                let (bits, feature) =
                    if name.starts_with("_mm256_") { (256, features[features.len() - 1]) } else { (128, features[0]) };
                all.push(Intrinsic { name, feature, bits, result: words[0], parameters: words[1..].to_vec() });
            }
        }
    }
    all
}

impl Intrinsic {
    /// Argument `place` of call `number`, in terms of the arrays of `driver.c`.
    fn argument(&self, place: usize, number: usize) -> String {
        let word = self.parameters[place];
        let (stem, bits) = word.strip_suffix("128").map_or((word, self.bits), |stem| (stem, 128));
        let immediate = |greatest: u32| ([0, 0x1b, 0x4e, 0xb1, 0x0d, 0xff][number] & greatest).to_string();
        let is_indices = self.name.contains("gather") && place > 0 && self.parameters[place - 1] == "in";
        // gcc's `comi` says that a NaN is equal to anything, unlike Intel's, and its `fmsubadd` changes a NaN's sign.
        let dislikes_nans = self.name.contains("comi") || self.name.contains("fmsubadd");
        match stem {
            "V" if is_indices => {
                format!("*(__m{bits}i *)indices{}", if self.name.contains("i32gather") { 32 } else { 64 })
            }
            // gcc's built-in functions take only their own lanes.
            "V" if self.name.starts_with("__builtin_") => format!("*({} *)integers[{place}]", self.builtin_vector()),
            "V" => format!("*(__m{bits}i *)integers[{place}]"),
            "i8x32" => format!("*(__v32qi *)integers[{place}]"),
            "PS" if dislikes_nans => format!("*(__m{bits} *)ordered_floats[{place}]"),
            "PD" if dislikes_nans => format!("*(__m{bits}d *)ordered_doubles[{place}]"),
            "PS" => format!("*(__m{bits} *)floats[{place}]"),
            "PD" => format!("*(__m{bits}d *)doubles[{place}]"),
            "f32" => format!("floats[{place}][0]"),
            "f64" => format!("doubles[{place}][0]"),
            "in" => format!("(void *)(memory + {})", 1024 + 32 * place),
            "out" => format!("(void *)(output + {})", 32 * place),
            "byte" => immediate(255),
            "scale" => (1 << (number % 4)).to_string(),
            _ if let Some(greatest) = word.strip_prefix("0-") => immediate(greatest.parse().unwrap()),
            _ if let Some(lane) = word.strip_prefix("lane") => immediate(bits / lane.parse::<u32>().unwrap() - 1),
            _ if let Some(lane) = word.strip_prefix("mask") => {
                immediate((1 << (bits / lane.parse::<u32>().unwrap())) - 1)
            }
            // No bit of 0 is the first.
            _ if ["bsf", "bsr", "bit_scan"].iter().any(|part| self.name.contains(part)) => {
                "integers[0][0] | 256".to_owned()
            }
            _ => format!("integers[{place}][0]"),
        }
    }

    fn builtin_vector(&self) -> &'static str {
        match self.name.trim_start_matches("__builtin_ia32_") {
            "pmovmskb128" | "storedqu" | "pcmpeqb128" | "psadbw128" | "pshufb128" => "__v16qi",
            "pmaddwd128" => "__v8hi",
            "pshufd" | "pmuludq128" => "__v4si",
            _ => "__v2di",
        }
    }

    /// A function that calls it, with a few values for any immediate, and may use only the feature that it needs.
    fn case(&self) -> String {
        let is_immediate = |word: &&str| ["byte", "scale", "0-", "lane", "mask"].iter().any(|it| word.starts_with(it));
        let mut calls = String::new();
        for number in 0..if self.parameters.iter().any(is_immediate) { 6 } else { 1 } {
            let arguments: Vec<String> = match self.parameters.first().and_then(|word| word.strip_suffix("...")) {
                Some(lane) => {
                    let array = match lane {
                        "f32" => "floats",
                        "f64" => "doubles",
                        _ => "integers",
                    };
                    (0..self.bits / lane[1..].parse::<u32>().unwrap())
                        .map(|place| format!("{array}[{place}][0]"))
                        .collect()
                }
                None => (0..self.parameters.len()).map(|place| self.argument(place, number)).collect(),
            };
            let call = format!("{}({})", self.name, arguments.join(", "));
            calls += &if self.result == "void" { format!("{call};") } else { format!("KEEP({call});") };
        }
        let feature = if self.name.contains("xgetbv") { "xsave" } else { self.feature };
        format!("__attribute__((target(\"{feature}\"))) static void case{}(void) {{ {calls} }}\n", self.name)
    }
}

fn runs_here(feature: &str) -> bool {
    Features::native().contains(Features::named(feature).unwrap())
}

fn source(name: &str) -> String {
    std::fs::read_to_string(support::repository("tests/vectors").join(name)).unwrap()
}

/// Builds `main.c` with gcc, and with klc under each set of options, and compares what they print.
fn agrees_with_gcc(scratch: &Scratch, options: &[&str]) {
    scratch.run("gcc -w -Wno-psabi -fno-strict-aliasing main.c -o theirs").success();
    let expected = scratch.run("./theirs").success();
    assert!(!expected.is_empty());
    for options in options.iter().filter(|options| options.split(" -m").skip(1).all(runs_here)) {
        scratch.run(&format!("klc --verify {options} -fno-strict-aliasing main.c -o ours")).success();
        let found = scratch.run("./ours").success();
        let differing: Vec<_> =
            found.lines().zip(expected.lines()).filter(|(found, expected)| found != expected).collect();
        assert!(differing.is_empty() && found.len() == expected.len(), "with {options}: {differing:?}");
    }
}

#[test]
fn each_agrees_with_gcc_on_random_inputs() {
    let (mut cases, mut list) = (String::new(), String::new());
    for intrinsic in intrinsics() {
        if runs_here(intrinsic.feature) && !UNPREDICTABLE.split(' ').any(|part| intrinsic.name.contains(part)) {
            cases += &intrinsic.case();
            writeln!(list, "{{\"{0}\", case{0}}},", intrinsic.name).unwrap();
        }
    }
    let scratch = Scratch::with(&[("main.c", &source("driver.c")), ("cases.h", &cases), ("list.h", &list)]);
    agrees_with_gcc(&scratch, &["-O0", "-O2 -mavx2"]);
}

#[test]
fn the_state_of_the_processor_and_the_headers_macros() {
    if ["avx2", "rdrnd", "rdseed"].into_iter().all(runs_here) {
        agrees_with_gcc(&Scratch::with(&[("main.c", &source("state.c"))]), &["-O0", "-O2"]);
    }
}

#[test]
fn operators_on_vectors_of_any_size() {
    agrees_with_gcc(&Scratch::with(&[("main.c", &source("operators.c"))]), &["-O0", "-O0 -mavx", "-O2 -mavx2"]);
}

#[test]
fn vectors_in_unions_and_arrays() {
    agrees_with_gcc(&Scratch::with(&[("main.c", &source("unions.c"))]), &["-O2", "-O2 -mavx", "-O2 -mavx2"]);
}

#[test]
fn vectors_are_passed_as_gcc_passes_them() {
    let scratch = Scratch::with(&[("main.c", &source("passing.c"))]);
    for feature in ["sse2", "avx"].into_iter().filter(|feature| runs_here(feature)) {
        scratch.run(&format!("gcc -Wno-psabi -m{feature} -DSIDE=gcc -DOTHER=klc -c main.c -o theirs.o")).success();
        for level in ["-O0", "-O2"] {
            scratch
                .run(&format!("klc --verify {level} -m{feature} -DSIDE=klc -DOTHER=gcc main.c theirs.o -o both"))
                .success();
            assert_eq!(scratch.run("./both").success(), "done\n", "{level} -m{feature}");
        }
    }
}

/// The functions and macros that a header of gcc's defines.
fn names_in(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| {
        let rest =
            line.strip_prefix("#define ").or(Some(line).filter(|line| line.starts_with('_') && line.contains('(')))?;
        let name = rest.split(|character: char| !character.is_alphanumeric() && character != '_').next()?;
        (!name.ends_with("_INCLUDED") && !name.starts_with("__DISABLE") && name != "__attribute__").then_some(name)
    })
}

#[test]
fn gccs_headers_have_nothing_that_ours_lack() {
    let scratch = Scratch::with(&[("all.c", "#include <x86intrin.h>\n#include <cpuid.h>\n")]);
    let directory = scratch.run("gcc -print-file-name=include").success();
    let declared = scratch.run("klc -E -dM all.c").success() + &scratch.run("klc -E all.c").success();
    let mut ours: BTreeSet<String> = intrinsics().into_iter().map(|intrinsic| intrinsic.name).collect();
    ours.extend(declared.split(|character: char| !character.is_alphanumeric() && character != '_').map(str::to_owned));
    let is_constant = |name: &str| declared.contains(&format!("#define {name} "));
    let (mut lacking, mut constants) = (BTreeSet::new(), String::new());
    for header in HEADERS.split(' ').map(|stem| format!("{stem}intrin.h")).chain(["cpuid.h".to_owned()]) {
        let text = std::fs::read_to_string(format!("{}/{header}", directory.trim())).unwrap();
        for name in names_in(&text) {
            if !ours.contains(name) {
                lacking.insert(name.to_owned());
            } else if is_constant(name) {
                writeln!(constants, "SHOW({name})").unwrap();
            }
        }
    }
    let calls: String =
        lacking.iter().enumerate().map(|(number, name)| format!("void f{number}(void) {{ {name}(); }}\n")).collect();
    scratch.write("calls.c", format!("#include <immintrin.h>\n{calls}"));
    let errors = scratch.run("klc -std=c23 -fmax-errors=0 -c calls.c").failure(1);
    let is_mmx = |name: &str| errors.split("error").any(|it| it.contains(&format!("`{name}`")) && it.contains("MMX"));
    lacking.retain(|name| !is_mmx(name));
    assert_eq!(lacking.into_iter().collect::<Vec<_>>().join(" "), LACKING);

    let show = "#define SHOW(name) printf(#name \" %u\\n\", (unsigned)name);";
    let includes = "#include <cpuid.h>\n#include <stdio.h>\n#include <x86intrin.h>";
    scratch.write("main.c", format!("{includes}\n{show}\nint main(void) {{\n{constants}}}\n"));
    agrees_with_gcc(&scratch, &["-O0"]);
}

#[test]
fn the_features_macros_are_gccs() {
    let scratch = Scratch::with(&[("empty.c", "")]);
    for name in Features::all().names().chain(["sse2"]) {
        let macros = |compiler: &str| -> BTreeSet<String> {
            let all = scratch.run(&format!("{compiler} -m{name} -E -dM empty.c")).success();
            let is_feature =
                |line: &&str| Features::all().macros().iter().any(|it| line.contains(it)) || line.contains("__SSE");
            all.lines().filter(is_feature).map(str::to_owned).collect()
        };
        assert_eq!(macros("klc"), macros("gcc"), "-m{name}");
    }
}
