//! The options of GNU ld, which come through `-Wl,` and `-Xlinker`.

use klc_elf::{Assignment, Strip};

use super::{Parser, Query, is_among};
use crate::c::dialect::Refusal;

pub const SHARED: Refusal = Refusal::Unsupported("klc makes static executables, not shared libraries");
pub const LACKING: Refusal = Refusal::Unsupported("klc's linker does not have it");

/// The options that klc obeys and that take a value.
const WITH_VALUE: &str = "\
    u undefined require-defined e entry wrap defsym Map dependency-file l library L library-path z m o output \
    unresolved-symbols";

/// These concern shared libraries, the order of search or of sections, messages or speed. A static executable does
/// the same with them as without.
const WITHOUT_EFFECT: &str = "\
    ( ) start-group end-group as-needed no-as-needed push-state pop-state static Bstatic Bdynamic dn dy non_shared \
    call_shared Bsymbolic Bsymbolic-functions Bno-symbolic E export-dynamic no-export-dynamic pie no-pie \
    pic-executable no-undefined no-undefined-version undefined-version allow-shlib-undefined \
    no-allow-shlib-undefined copy-dt-needed-entries no-copy-dt-needed-entries no-add-needed add-needed \
    enable-new-dtags disable-new-dtags no-dynamic-linker eh-frame-hdr no-eh-frame-hdr build-id sort-common \
    warn-common warn-once warn-execstack no-warn-execstack warn-rwx-segments no-warn-rwx-segments \
    warn-shared-textrel warn-textrel no-warn-mismatch no-warn-search-mismatch fatal-warnings no-fatal-warnings relax \
    no-relax x X discard-all discard-locals discard-none demangle no-demangle no-keep-memory reduce-memory-overheads \
    color-diagnostics threads no-threads icf nostdlib g print-gc-sections no-print-gc-sections cref default-symver";
const WITHOUT_EFFECT_WITH_VALUE: &str = "\
    O rpath rpath-link R soname h version-script dynamic-list export-dynamic-symbol exclude-libs hash-style \
    sort-section compress-debug-sections dynamic-linker plugin plugin-opt thread-count";
const KEYWORDS_WITHOUT_EFFECT: &str = "\
    relro norelro now lazy noexecstack defs undefs text notext origin nodelete nodlopen global combreloc nocombreloc \
    nocopyreloc separate-code noseparate-code pack-relative-relocs nopack-relative-relocs max-page-size \
    common-page-size stack-size nostart-stop-gc cet-report";

fn takes_value(name: &str) -> bool {
    is_among(name, WITH_VALUE) || is_among(name, WITHOUT_EFFECT_WITH_VALUE)
}

impl Parser {
    /// Takes one word of the linker's command line.
    pub(super) fn linker_word(&mut self, word: &str) -> Result<(), String> {
        let refuse = |option: &str, refusal: Refusal| format!("for the linker, {}", refusal.message(option));
        if let Some(option) = self.awaited_by_linker.take() {
            let result = self.linker_option(option.trim_start_matches('-'), word);
            return result.map_err(|refusal| refuse(&format!("{option} {word}"), refusal));
        }
        if let Some(path) = word.strip_prefix('@')
            && let Some(words) = self.words_of_file(path)?
        {
            return words.iter().try_for_each(|word| self.linker_word(word));
        }
        if !word.starts_with('-') {
            if !word.is_empty() {
                self.own.push(word.into());
            }
            return Ok(());
        }
        // A long option may have one dash or two.
        let text = word.trim_start_matches('-');
        if takes_value(text) {
            self.awaited_by_linker = Some(word.to_owned());
            return Ok(());
        }
        let (name, value) = text.split_once('=').unwrap_or((text, ""));
        let mut result = self.linker_option(name, value);
        // Failing that, it is one letter with its value joined on.
        if result == Err(Refusal::Unknown)
            && !word.starts_with("--")
            && let Some((letter, value)) = text.split_at_checked(1)
            && is_among(letter, "l L u z O m R")
        {
            result = self.linker_option(letter, value);
        }
        result.map_err(|refusal| refuse(word, refusal))
    }

    fn linker_option(&mut self, name: &str, value: &str) -> Result<(), Refusal> {
        let (link, products) = (&mut self.cc.options.link, &mut self.cc.products);
        match (name, value) {
            ("u" | "undefined", _) => link.wanted.push(value.to_owned()),
            ("require-defined", _) => link.required.push(value.to_owned()),
            ("e" | "entry", _) => link.entry = Some(value.to_owned()),
            ("wrap", _) => link.wrap(value),
            ("defsym", _) => link.assignments.push(
                assignment(value)
                    .ok_or(Refusal::Unsupported("it takes `NAME=NUMBER`, `NAME=OTHER` or `NAME=OTHER+NUMBER`"))?,
            ),
            ("allow-multiple-definition", _) | ("z", "muldefs") => link.allows_duplicates = true,
            ("gc-sections" | "no-gc-sections", _) => link.keeps_everything = name == "no-gc-sections",
            ("S" | "strip-debug", _) => link.strip = link.strip.max(Strip::Debug),
            ("s" | "strip-all", _) => link.strip = Strip::Symbols,
            ("Map", _) => (products.map, link.map) = (Some(value.into()), true),
            ("M" | "print-map", _) => (products.map, link.map) = (Some("-".into()), true),
            ("dependency-file", _) => products.link_rule = Some(value.into()),
            ("r" | "i" | "relocatable", _) => products.is_partial_link = true,
            ("whole-archive", _) => self.own.push("--whole-archive=true".into()),
            ("no-whole-archive" | "pop-state", _) => self.own.push("--whole-archive=false".into()),
            ("l" | "library", _) => self.own.extend(["-l".into(), value.into()]),
            ("L" | "library-path", _) => self.own.extend(["-L".into(), value.into()]),
            ("o" | "output", _) => self.own.extend(["-o".into(), value.into()]),
            ("v" | "V" | "verbose", _) => self.own.push("-v".into()),
            ("version" | "help", _) => self.cc.query = Some(Query::LinkerVersion),
            ("m", "elf_x86_64") | ("unresolved-symbols", "report-all" | "ignore-in-shared-libs") => {}
            ("z", _) if is_among(value.split('=').next().unwrap_or(value), KEYWORDS_WITHOUT_EFFECT) => {}
            ("O", _) if value.parse::<u32>().is_err() => return Err(Refusal::Unknown),
            _ if is_among(name, WITHOUT_EFFECT) || is_among(name, WITHOUT_EFFECT_WITH_VALUE) => {}
            ("shared" | "Bshareable", _) => return Err(SHARED),
            ("z" | "m" | "unresolved-symbols" | "script" | "section-start", _) => return Err(LACKING),
            _ if name.starts_with('T') || name.starts_with("un") => return Err(LACKING),
            _ => return Err(Refusal::Unknown),
        }
        Ok(())
    }
}

/// `name=number`, `name=other`, `name=other+number` or `name=other-number`
fn assignment(text: &str) -> Option<Assignment> {
    let number = |text: &str| match text.trim().strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None if text.trim().starts_with('0') => u64::from_str_radix(text.trim(), 8).ok(),
        None => text.trim().parse().ok(),
    };
    let (name, expression) = text.split_once('=')?;
    let name = name.trim().to_owned();
    if let Some(offset) = number(expression) {
        return Some(Assignment { name, base: None, offset });
    }
    let (base, offset) = match (expression.split_once('+'), expression.split_once('-')) {
        (Some((base, offset)), _) => (base, number(offset)?),
        (_, Some((base, offset))) => (base, number(offset)?.wrapping_neg()),
        _ => (expression, 0),
    };
    let is_name = base.trim().chars().all(|character| character.is_alphanumeric() || "_.$".contains(character));
    if is_name { Some(Assignment { name, base: Some(base.trim().to_owned()), offset }) } else { None }
}
