//! Short, seeded runs of the generators and of the fuzz targets' checks. `docs/testing.md` has the long runs.

#[path = "../../fuzz/checks/mod.rs"]
mod checks;

use std::path::Path;

use klc::driver::Language;
use klc_generators::{Choices, Generator, Mode, Programs, Runner, c, csmith, kl, libraries, mutate, quads};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{self, KLC, Scratch};

/// `PROPTEST_CASES` asks for another number of cases.
fn config(cases: u32) -> ProptestConfig {
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { ProptestConfig::default().cases } else { cases };
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 2000,
        ..Default::default()
    }
}

fn bytes() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(any::<u8>(), 0..3000)
}

fn assert_every_mode_agrees(generator: Generator, modes: &[Mode], cases: u32) {
    let runner = Runner::new(Path::new(KLC)).unwrap();
    proptest!(config(cases), |(program in Programs(generator))| {
        if let Some(failure) = runner.check(&program, modes).unwrap() {
            prop_assert!(false, "{failure}");
        }
    });
}

#[test]
fn kl_agrees_with_the_evaluator() {
    assert_every_mode_agrees(kl::generate, &Mode::USUAL, 100);
}

#[test]
fn kl_parsers_agree_with_their_oracles() {
    let short = || prop::collection::vec(any::<u8>(), 0..8);
    proptest!(config(3000), |(bytes in short())| checks::parsers::json_agrees(&bytes));
    proptest!(config(1000), |(bytes in short())| checks::parsers::dates_read_back(&bytes));
    let long = || prop::collection::vec(any::<u8>(), 0..120);
    proptest!(config(1500), |(bytes in long())| checks::parsers::regex_agrees(&bytes));
    proptest!(config(150), |(bytes in long())| checks::parsers::big_integers_agree(&bytes));
}

#[test]
fn quads_agree_with_the_interpreter() {
    assert_every_mode_agrees(quads::generate, &Mode::USUAL, 100);
}

#[test]
fn c_agrees_with_gcc() {
    assert_every_mode_agrees(c::generate, &Mode::MIXED, 30);
}

#[test]
fn libraries_of_klc_and_gcc_load_each_other() {
    assert_every_mode_agrees(libraries::generate, &[Mode::Libraries], 20);
}

#[test]
fn csmith_agrees_with_gcc() {
    let runner = Runner::new(Path::new(KLC)).unwrap();
    for program in (0..8).filter_map(|seed| csmith::program(&runner, seed, &runner.path("cache")).unwrap()) {
        if let Some(failure) = runner.check(&program, &[Mode::Unoptimised, Mode::Optimised]).unwrap() {
            panic!("{failure}{program:?}");
        }
    }
}

#[test]
fn each_pass_keeps_the_meaning_of_quads() {
    proptest!(config(40), |(program in Programs(quads::generate))| {
        checks::programs::assert_passes_keep_meaning(&program);
    });
}

#[test]
fn programs_from_bytes_run_rightly() {
    proptest!(config(10), |(bytes in bytes())| {
        checks::programs::kl_runs_as_evaluated(&bytes);
        checks::programs::quads_keep_their_meaning(&bytes);
    });
}

#[test]
fn spoilt_programs_compile_or_are_explained() {
    let generators: [(Generator, _); 3] =
        [(kl::generate, Language::Kl), (c::generate, Language::C), (quads::generate, Language::Quads)];
    for (generator, language) in generators {
        proptest!(config(100), |(program in Programs(generator), seed: u64)| {
            let text = mutate::mutate(program.source.as_bytes(), &mut Choices::from_seed(seed));
            checks::text::compiles_or_explains(&text, language);
        });
    }
}

#[test]
fn formatting_keeps_its_promises_on_generated_programs() {
    proptest!(config(40), |(program in Programs(kl::generate), seed: u64)| {
        assert!(checks::formatting::keeps_its_promises(program.source.as_bytes()));
        let respaced = mutate::respace(&program.source, &mut Choices::from_seed(seed));
        checks::formatting::keeps_its_promises(respaced.as_bytes());
    });
    proptest!(config(5), |(bytes in bytes())| checks::formatting::keeps_them_for_a_program(&bytes));
}

#[test]
fn formatting_keeps_its_promises_on_spoilt_and_respaced_files() {
    let mut files = support::entries(&support::repository("tests/format"));
    files.extend(support::entries(&support::repository("tests/programs/kl-lang")));
    files.retain(|path| path.extension().is_some_and(|extension| extension == "kl" || extension == "in"));
    let texts: Vec<String> = files.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let formatted = std::cell::Cell::new(0);
    proptest!(config(400), |(index in 0..texts.len(), seed: u64)| {
        let choices = &mut Choices::from_seed(seed);
        let respaced = mutate::respace(&texts[index], choices);
        formatted.set(formatted.get() + u32::from(checks::formatting::keeps_its_promises(respaced.as_bytes())));
        checks::formatting::keeps_its_promises(&mutate::mutate(texts[index].as_bytes(), choices));
    });
    assert!(formatted.get() > 200, "only {} still parsed", formatted.get());
}

#[test]
fn any_run_of_directives_and_tokens_is_preprocessed() {
    let words = "\n#define \n#define \n#undef \n#if \n#ifdef \n#else\n \n#endif\n \n#pragma \n \n f f( g g( a b ( ) ) , ... \
        # ## __VA_ARGS__ __VA_OPT__( defined _Pragma( __LINE__ 1 . e + - < : % / * = \\\n";
    let word = prop::sample::select(words.split(' ').collect::<Vec<_>>());
    let joined = prop::collection::vec((word, prop::sample::select(vec![" ", " ", ""])), 0..24);
    proptest!(config(3000), |(words in joined)| {
        let text: String = words.into_iter().flat_map(<[&str; 2]>::from).collect();
        checks::text::preprocesses_faithfully(format!("#define f(a, ...) a{text}").as_bytes());
    });
}

#[test]
fn damaged_objects_link_or_are_explained() {
    let scratch = Scratch::with(&[(
        "a.c",
        "int g = 3, z[9]; int puts(const char *); int main(void) { return puts(\"a\") + z[g]; }",
    )]);
    support::run(scratch.command(KLC).args(["-c", "-g", "a.c"])).success();
    let object = std::fs::read(scratch.path("a.o")).unwrap();
    proptest!(config(500), |(damage in prop::collection::vec((0..object.len(), any::<u8>()), 0..6))| {
        let mut object = object.clone();
        damage.into_iter().for_each(|(offset, byte)| object[offset] = byte);
        checks::objects::links_or_explains(&object);
    });
}

#[test]
fn damaged_files_are_shown_or_explained() {
    let scratch =
        Scratch::with(&[("a.c", "int z[9], puts(const char *); int main(void) { return puts(\"a\") + z[1]; }")]);
    scratch.run("gcc -c a.c").success();
    scratch.run("gcc -Wl,-z,noseparate-code,-z,norelro a.c").success();
    for name in ["a.o", "a.out"] {
        let file = std::fs::read(scratch.path(name)).unwrap();
        let byte = prop_oneof![any::<u8>(), Just(0), Just(0xff)];
        proptest!(config(100), |(damage in prop::collection::vec((0..file.len(), byte, 1..9usize), 0..8))| {
            let mut file = file.clone();
            for (offset, byte, count) in damage {
                file.iter_mut().skip(offset).take(count).for_each(|place| *place = byte);
            }
            checks::assembly::shows_or_explains(&file);
        });
    }
}

#[test]
fn spoilt_assembly_assembles_or_is_explained() {
    let files = support::entries(&support::repository("encoder/tests/assembler/files"));
    let texts: Vec<String> = files.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let lines: Vec<&str> = texts.iter().flat_map(|text| text.lines()).collect();
    proptest!(config(3000), |(first in 0..lines.len(), count in 1..8usize, seed: u64)| {
        let text = lines[first..].iter().take(count).copied().collect::<Vec<_>>().join("\n");
        checks::assembly::assembles_or_explains(&mutate::mutate(text.as_bytes(), &mut Choices::from_seed(seed)));
    });
    proptest!(config(100), |(text in prop::sample::select(texts), seed: u64)| {
        checks::assembly::assembles_or_explains(&mutate::mutate(text.as_bytes(), &mut Choices::from_seed(seed)));
    });
}

#[test]
fn generated_objects_link_to_sound_files() {
    proptest!(config(200), |(bytes in bytes())| checks::objects::link_to_a_sound_file(&bytes));
}

#[test]
fn instructions_decode_as_asked() {
    proptest!(config(500), |(bytes in bytes())| checks::encodings::decode_as_asked(&bytes));
}
