//! The options of GNU ld, which come through `-Wl,` and `-Xlinker`.

use klc_elf::script::Scope;
use klc_elf::{Assignment, BuildId, DynamicOptions, Strip, Symbolic};

use super::{Parser, Query, is_among};
use crate::c::dialect::Refusal;
use crate::host::describe;

pub const LACKING: Refusal = Refusal::Unsupported("klc's linker does not have it");

/// The options that klc obeys and that take a value.
const WITH_VALUE: &str = "\
    u undefined require-defined e entry wrap defsym Map dependency-file l library L library-path z m o output \
    unresolved-symbols rpath rpath-link R soname h dynamic-linker I export-dynamic-symbol exclude-libs init fini";
/// Their value is a file with a list of names.
const WITH_SCRIPT: &str = "version-script dynamic-list export-dynamic-symbol-list";

/// These concern the order of search or of sections, the form of tables, messages or speed. A program does the same
/// with them as without.
const WITHOUT_EFFECT: &str = "\
    ( ) start-group end-group \
    no-undefined-version undefined-version copy-dt-needed-entries no-copy-dt-needed-entries no-add-needed add-needed \
    no-dynamic-linker eh-frame-hdr no-eh-frame-hdr no-ld-generated-unwind-info sort-common \
    warn-common warn-once warn-execstack no-warn-execstack warn-rwx-segments no-warn-rwx-segments \
    warn-shared-textrel warn-textrel no-warn-mismatch no-warn-search-mismatch fatal-warnings no-fatal-warnings relax \
    no-relax x X discard-all discard-locals discard-none demangle no-demangle no-keep-memory reduce-memory-overheads \
    color-diagnostics threads no-threads icf nostdlib g print-gc-sections no-print-gc-sections cref t trace stats \
    error-unresolved-symbols warn-alternate-em";
const WITHOUT_EFFECT_WITH_VALUE: &str = "O y trace-symbol retain-symbols-file orphan-handling hash-style sort-section compress-debug-sections plugin plugin-opt thread-count";
const KEYWORDS_WITHOUT_EFFECT: &str = "\
    noexecstack combreloc nocombreloc nocopyreloc separate-code noseparate-code pack-relative-relocs \
    nopack-relative-relocs max-page-size common-page-size stack-size nostart-stop-gc cet-report nodump \
    noextern-protected-data dynamic-undefined-weak";

fn takes_value(name: &str) -> bool {
    is_among(name, WITH_VALUE) || is_among(name, WITH_SCRIPT) || is_among(name, WITHOUT_EFFECT_WITH_VALUE)
}

impl Parser {
    /// Takes one word of the linker's command line.
    pub(super) fn linker_word(&mut self, word: &str) -> Result<(), String> {
        let refuse = |option: &str, refusal: Refusal| format!("for the linker, {}", refusal.message(option));
        if let Some(option) = self.awaited_by_linker.take() {
            let name = option.trim_start_matches('-');
            if is_among(name, WITH_SCRIPT) {
                return self.linker_script(name, word);
            }
            let result = self.linker_option(name, word);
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
        if is_among(name, WITH_SCRIPT) {
            return self.linker_script(name, value);
        }
        let mut result = self.linker_option(name, value);
        // Failing that, it is one letter with its value joined on.
        if result == Err(Refusal::Unknown)
            && !word.starts_with("--")
            && let Some((letter, value)) = text.split_at_checked(1)
            && is_among(letter, "l L u z O m R h")
        {
            result = self.linker_option(letter, value);
        }
        result.map_err(|refusal| refuse(word, refusal))
    }

    fn linker_script(&mut self, option: &str, path: &str) -> Result<(), String> {
        let options = &mut self.cc.options.link.dynamic;
        if option == "dynamic-list" {
            options.symbolic = Symbolic::Everything;
        }
        let script = if option == "version-script" { &mut options.version_script } else { &mut options.dynamic_list };
        let text = std::fs::read(path).map_err(|error| format!("cannot read `{path}`: {}", describe(&error)))?;
        script
            .read(&String::from_utf8_lossy(&text))
            .map_err(|error| format!("cannot use `{path}` for `--{option}`: {error}"))
    }

    fn linker_option(&mut self, name: &str, value: &str) -> Result<(), Refusal> {
        if name == "unresolved-symbols" {
            self.wishes.ignored_symbols =
                matches!(value, "ignore-all" | "ignore-in-object-files").then(|| value.into());
        }
        if self.system_linker_flag(name) || dynamic_option(&mut self.cc.options.link.dynamic, name, value) {
            return Ok(());
        }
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
            ("build-id", "none") => link.build_id = None,
            ("build-id", "" | "sha1" | "md5" | "uuid" | "fast") => link.build_id = Some(BuildId::Hash),
            ("build-id", _) => {
                link.build_id = Some(BuildId::Given(hexadecimal_bytes(value).ok_or(Refusal::BAD_VALUE)?))
            }
            ("rpath-link", _) => self.wishes.dependency_directories.extend(value.split(':').map(Into::into)),
            ("Map", _) => (products.map, link.map) = (Some(value.into()), true),
            ("M" | "print-map", _) => (products.map, link.map) = (Some("-".into()), true),
            ("dependency-file", _) => products.link_rule = Some(value.into()),
            ("r" | "i" | "relocatable", _) => products.is_partial_link = true,
            ("l" | "library", _) => self.own.extend(["-l".into(), value.into()]),
            ("L" | "library-path", _) => self.own.extend(["-L".into(), value.into()]),
            ("o" | "output", _) => self.own.extend(["-o".into(), value.into()]),
            ("v" | "V" | "verbose", _) => self.own.push("-v".into()),
            ("version" | "help", _) => self.cc.query = Some(Query::LinkerVersion),
            ("m", "elf_x86_64") => {}
            ("z", _) if is_among(value.split('=').next().unwrap_or(value), KEYWORDS_WITHOUT_EFFECT) => {}
            ("O", _) if value.parse::<u32>().is_err() => return Err(Refusal::Unknown),
            _ if is_among(name, WITHOUT_EFFECT) || is_among(name, WITHOUT_EFFECT_WITH_VALUE) => {}
            ("z" | "m" | "unresolved-symbols" | "script" | "section-start", _) => return Err(LACKING),
            _ if name.starts_with('T') || name.starts_with("un") => return Err(LACKING),
            _ => return Err(Refusal::Unknown),
        }
        Ok(())
    }
}

/// Obeys an option that concerns only dynamic linking, and tells whether it was one.
fn dynamic_option(options: &mut DynamicOptions, name: &str, value: &str) -> bool {
    match (name, value) {
        ("soname" | "h", _) => options.soname = Some(value.to_owned()),
        ("dynamic-linker" | "I", _) => options.interpreter = Some(value.to_owned()),
        ("rpath" | "R", _) => {
            if !options.run_paths.iter().any(|path| path == value) {
                options.run_paths.push(value.to_owned());
            }
        }
        ("enable-new-dtags" | "disable-new-dtags", _) => options.uses_old_rpath = name == "disable-new-dtags",
        ("E" | "export-dynamic" | "no-export-dynamic", _) => options.exports_everything = name != "no-export-dynamic",
        ("export-dynamic-symbol", _) => options.dynamic_list.add_pattern(value, Scope::Global(None)),
        ("exclude-libs", _) => options.excluded_archives.extend(value.split([',', ':']).map(str::to_owned)),
        ("default-symver", _) => options.has_default_version = true,
        ("Bsymbolic", _) => options.symbolic = Symbolic::Everything,
        ("Bsymbolic-functions", _) => options.symbolic = Symbolic::Functions,
        ("Bno-symbolic", _) => options.symbolic = Symbolic::Nothing,
        ("no-undefined", _) | ("z", "defs") => options.allows_undefined = Some(false),
        ("z", "undefs") => options.allows_undefined = Some(true),
        ("allow-shlib-undefined", _) => options.allows_undefined_in_libraries = Some(true),
        ("no-allow-shlib-undefined", _) => options.allows_undefined_in_libraries = Some(false),
        ("unresolved-symbols", "report-all" | "ignore-all" | "ignore-in-object-files" | "ignore-in-shared-libs") => {
            options.allows_undefined = Some(matches!(value, "ignore-all" | "ignore-in-object-files"));
            options.allows_undefined_in_libraries = Some(matches!(value, "ignore-all" | "ignore-in-shared-libs"));
        }
        ("init", _) => options.initialiser = Some(value.to_owned()),
        ("fini", _) => options.finaliser = Some(value.to_owned()),
        ("z", "now" | "lazy") => options.binds_now = value == "now",
        ("z", "relro" | "norelro") => options.omits_relro = value == "norelro",
        ("z", "text" | "notext" | "textoff") => options.allows_text_relocations = value != "text",
        ("z", _) => return options.set_load_flag(value),
        _ => return false,
    }
    true
}

/// `0x` and pairs of digits.
fn hexadecimal_bytes(text: &str) -> Option<Vec<u8>> {
    let digits = text.strip_prefix("0x").filter(|digits| !digits.is_empty())?;
    (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok()).collect()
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
