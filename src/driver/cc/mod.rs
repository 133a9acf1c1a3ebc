//! Takes the options that are spelt as in `cc` out of a command line, and leaves klc's own to clap.
//!
//! An option is honoured, or refused by name, or on a list of those that cannot change what a program means.

mod linker;
mod query;
mod switches;
mod system;

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::PathBuf;

pub use query::{Query, version};

use super::Options;
use super::depfile::Rule;
use crate::c::dialect::Refusal;
use crate::c::preprocess::Style;
use crate::host::describe;
use crate::target::Features;

/// How many `@file` arguments one command may read, which stops a file that names itself.
const MAX_RESPONSE_FILES: u32 = 1000;

/// klc's own options whose value may be the next word, which is then left as it is.
const WITH_VALUE: &str = "-o -I -D -U -L -l -x --emit --syntax --message-format --threads --disable-pass";

/// What may follow the dash of one of klc's own options that is longer than one letter.
const JOINED_TO_VALUE: [char; 9] = ['-', 'o', 'O', 'I', 'D', 'U', 'L', 'l', 'x'];

/// These ask for what klc does anyway, or concern programs and files that it has no need of.
const WITHOUT_EFFECT: &str = "\
    -pipe -save-temps -save-temps=cwd -save-temps=obj -static-libgcc -static-libstdc++ -nostdinc++ \
    -shared-libgcc -pedantic -pedantic-errors --pedantic --pedantic-errors -Qunused-arguments -Qn -no-canonical-prefixes \
    -pass-exit-codes";

const REFUSED: [(&str, Refusal); 6] = [
    ("-dynamiclib", Refusal::Unsupported("on Linux that is `--system -shared`")),
    ("--coverage -pg -p", Refusal::INSTRUMENTS),
    ("-trigraphs -traditional", Refusal::OTHER_DIALECT),
    ("-specs --specs -B -wrapper", Refusal::Unsupported("klc starts no other program")),
    ("-T", linker::LACKING),
    ("-I-", Refusal::Unsupported("`-iquote` does that")),
];

/// What the options in `cc`'s spelling have said.
#[derive(Debug, Default)]
pub struct Cc {
    pub options: Options,
    pub products: Products,
    pub query: Option<Query>,
    /// `-fdiagnostics-color`
    pub colour: Option<bool>,
    /// `--sysroot`
    pub root: Option<PathBuf>,
}

/// What a build is to write, beyond what klc's own options say.
#[derive(Debug, Default)]
pub struct Products {
    /// `-fsyntax-only`
    pub are_none: bool,
    /// `-r`
    pub is_partial_link: bool,
    pub style: Style,
    pub rule: Rule,
    /// `-H`
    pub lists_headers: bool,
    /// The linker's `-Map` and `--dependency-file`.
    pub map: Option<PathBuf>,
    pub link_rule: Option<PathBuf>,
}

struct Parser {
    unread: VecDeque<OsString>,
    /// The words for clap.
    own: Vec<OsString>,
    cc: Cc,
    response_files: u32,
    /// The linker's option whose value is its next word.
    awaited_by_linker: Option<String>,
    /// `-iprefix`
    include_prefix: OsString,
    extensions: switches::Extensions,
    wishes: system::Wishes,
}

/// Gives the words that are klc's own, and what the rest say. The error is a message for the user.
pub fn extract(arguments: Vec<OsString>) -> Result<(Vec<OsString>, Cc), String> {
    let mut parser = Parser {
        own: Vec::with_capacity(arguments.len()),
        unread: arguments.into(),
        cc: Cc::default(),
        response_files: 0,
        awaited_by_linker: None,
        include_prefix: OsString::new(),
        extensions: switches::Extensions::default(),
        wishes: system::Wishes::default(),
    };
    while let Some(argument) = parser.unread.pop_front() {
        match argument.to_str() {
            Some("--") => {
                parser.own.push(argument);
                parser.own.extend(parser.unread.drain(..));
            }
            Some(word) if word.len() > 1 && word.starts_with('@') => parser.response_file(word)?,
            Some(word) if word.len() > 1 && word.starts_with('-') => parser.option(word)?,
            _ => parser.own.push(argument),
        }
    }
    if let Some(option) = parser.awaited_by_linker {
        return Err(format!("the linker's `{option}` needs a value"));
    }
    parser.grant_wishes()?;
    parser.cc.options.features = parser.extensions.applied_to(parser.cc.options.features);
    if parser.extensions.forbid(Features::AVX2) {
        parser.cc.options.disabled_passes.push("dispatch".into());
    }
    parser.cc.options.preprocessor.allows_missing_headers &= parser.cc.products.rule.is_the_output;
    Ok((parser.own, parser.cc))
}

fn is_among(word: &str, listed: &str) -> bool {
    listed.split(' ').any(|other| other == word)
}

impl Parser {
    fn option(&mut self, word: &str) -> Result<(), String> {
        if is_among(word, WITH_VALUE) {
            let value = self.next(word)?;
            self.own.extend([word.into(), value]);
        } else if let Some(query) = Query::named(word) {
            self.cc.query = Some(query);
        } else if !(self.flag(word) || self.preprocessor_option(word)? || self.passed_on(word)? || self.switch(word)?) {
            self.other_option(word)?;
        }
        Ok(())
    }

    /// Obeys an option that has no value, and tells whether it was one.
    fn flag(&mut self, word: &str) -> bool {
        let Cc { options, products, .. } = &mut self.cc;
        match word {
            "-M" | "-MM" => (products.rule.is_the_output, products.rule.has_system_headers) = (true, word == "-M"),
            "-MD" | "-MMD" => (products.rule.is_wanted, products.rule.has_system_headers) = (true, word == "-MD"),
            "-MP" => products.rule.has_phony_headers = true,
            "-MG" => options.preprocessor.allows_missing_headers = true,
            "-P" => products.style.is_plain = true,
            "-C" | "-CC" => products.style.keeps_comments = true,
            "-dD" => products.style.keeps_definitions = true,
            "-dM" => products.style.only_macros = true,
            "-H" => products.lists_headers = true,
            "-r" => products.is_partial_link = true,
            "-fsyntax-only" => products.are_none = true,
            "-nostdinc" => options.preprocessor.has_built_in_headers = false,
            "-undef" => options.preprocessor.has_target_macros = false,
            "-nostartfiles" => options.library.has_start = false,
            "-nodefaultlibs" | "-nolibc" => options.library.has_functions = false,
            "-nostdlib" => (options.library.has_start, options.library.has_functions) = (false, false),
            "-pthread" => self.own.push("-D_REENTRANT".into()),
            "-O" => self.own.push("-O1".into()),
            // As in gcc, a level past the highest is the highest.
            _ if word.strip_prefix("-O").and_then(|level| level.parse::<u32>().ok()) > Some(3) => {
                self.own.push("-O3".into())
            }
            "-ansi" | "--ansi" => (options.preprocessor.standard_version, options.preprocessor.strict) = (None, true),
            _ => return self.system_flag(word) || is_among(word, WITHOUT_EFFECT),
        }
        true
    }

    /// The same for the preprocessor's options whose value is joined on, or is the next word.
    fn preprocessor_option(&mut self, word: &str) -> Result<bool, String> {
        const NAMES: &str = "-isystem -idirafter -iquote -include -imacros -iprefix -iwithprefixbefore -iwithprefix \
            -isysroot --sysroot --embed-dir --include -MF -MT -MQ";
        let Some(name) = NAMES.split(' ').find(|name| word.starts_with(name)) else { return Ok(false) };
        let joined = &word[name.len()..];
        let joined = if name.starts_with("--") { joined.strip_prefix('=').unwrap_or(joined) } else { joined };
        let value = if joined.is_empty() { self.next(word)? } else { joined.into() };
        let prefixed = || [self.include_prefix.clone(), value.clone()].into_iter().collect::<OsString>();
        let (preprocessor, rule) = (&mut self.cc.options.preprocessor, &mut self.cc.products.rule);
        match name {
            "-isystem" => preprocessor.system_directories.push(value.into()),
            "-idirafter" => preprocessor.last_directories.push(value.into()),
            "-iquote" => preprocessor.quote_directories.push(value.into()),
            "-include" | "--include" => preprocessor.forced_includes.push(value.into()),
            "--embed-dir" => preprocessor.embed_directories.push(value.into()),
            "-imacros" => preprocessor.macro_files.push(value.into()),
            "-iprefix" => self.include_prefix = value,
            "-iwithprefix" => preprocessor.system_directories.push(prefixed().into()),
            "-iwithprefixbefore" => self.own.extend(["-I".into(), prefixed()]),
            "-isysroot" | "--sysroot" => self.cc.root = Some(value.into()),
            "-MF" => rule.file = Some(value.into()),
            "-MT" => rule.targets.push(value),
            _ => rule.targets_to_escape.push(value),
        }
        Ok(true)
    }

    /// The same for the options that `cc` passes on to its preprocessor, assembler and linker.
    fn passed_on(&mut self, word: &str) -> Result<bool, String> {
        if let Some(list) = word.strip_prefix("-Wp,") {
            let mut words = Vec::new();
            for word in list.split(',') {
                words.push(word.into());
                // To the preprocessor, these take the name of the file.
                if word == "-MD" || word == "-MMD" {
                    words.push("-MF".into());
                }
            }
            self.read_first(words);
        } else if word == "-Xpreprocessor" {
            // An option and its value each come after one of these.
            if self.unread.get(1).is_some_and(|next| next == word) {
                self.unread.remove(1);
            }
        } else if let Some(list) = word.strip_prefix("-Wa,") {
            list.split(',').try_for_each(|word| self.assembler_word(word))?;
        } else if word == "-Xassembler" {
            let word = self.next_text(word)?;
            self.assembler_word(&word)?;
        } else if let Some(list) = word.strip_prefix("-Wl,") {
            list.split(',').try_for_each(|word| self.linker_word(word))?;
        } else if word == "-Xlinker" {
            let word = self.next_text(word)?;
            self.linker_word(&word)?;
        } else if is_among(word, "-u -e -z -m") {
            let value = self.next_text(word)?;
            self.wishes.is_called_as_linker |= word == "-m";
            self.linker_word(word)?;
            self.linker_word(&value)?;
        } else if word.starts_with("--entry=") || word.starts_with("-u") || word.starts_with("-z") {
            self.linker_word(word)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn assembler_word(&mut self, word: &str) -> Result<(), String> {
        if is_among(word, "-v --version -version") {
            self.cc.query = Some(Query::AssemblerVersion);
            return Ok(());
        }
        assembler_option(word)
    }

    fn other_option(&mut self, word: &str) -> Result<(), String> {
        for (starts, refusal) in REFUSED {
            if starts.split(' ').any(|start| word == start || (start != "-p" && word.starts_with(start))) {
                return Err(refusal.message(word));
            }
        }
        if word == "--param" {
            self.next(word)?;
        } else if word.len() > 2 && !word[1..].starts_with(JOINED_TO_VALUE) {
            // clap would read it as a run of letters, and name only one of them.
            return Err(Refusal::Unknown.message(word));
        } else if !word.starts_with("--param=") {
            self.own.push(word.into());
        }
        Ok(())
    }

    fn next(&mut self, option: &str) -> Result<OsString, String> {
        self.unread.pop_front().ok_or_else(|| format!("`{option}` needs a value"))
    }

    fn next_text(&mut self, option: &str) -> Result<String, String> {
        self.next(option)?.into_string().map_err(|_| format!("the value of `{option}` is not UTF-8"))
    }

    fn read_first(&mut self, words: Vec<OsString>) {
        for word in words.into_iter().rev() {
            self.unread.push_front(word);
        }
    }

    /// As in `cc`, if there is no such file, `@path` is a name.
    fn response_file(&mut self, word: &str) -> Result<(), String> {
        match self.words_of_file(&word[1..])? {
            Some(words) => self.read_first(words.into_iter().map(OsString::from).collect()),
            None => self.own.push(word.into()),
        }
        Ok(())
    }

    /// The words of the file, as a shell would split them.
    fn words_of_file(&mut self, path: &str) -> Result<Option<Vec<String>>, String> {
        self.response_files += 1;
        if self.response_files > MAX_RESPONSE_FILES {
            return Err(format!("`@{path}`: a command is limited to {MAX_RESPONSE_FILES} files of options"));
        }
        let text = match std::fs::read_to_string(path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
            result => result.map_err(|error| format!("cannot read `{path}`: {}", describe(&error)))?,
        };
        let words = shlex::split(&text.trim_start_matches('\u{feff}').replace("\r\n", "\n"));
        Ok(Some(words.ok_or_else(|| format!("`{path}` has an unclosed quote"))?))
    }
}

fn assembler_option(word: &str) -> Result<(), String> {
    const WITHOUT_EFFECT: &str = "\
        --noexecstack --64 -W --no-warn --warn --fatal-warnings -g --gdwarf-2 --gdwarf-3 --gdwarf-4 --gdwarf-5 \
        --compress-debug-sections --nocompress-debug-sections --generate-missing-build-notes -mrelax-relocations \
        -mx86-used-note -mbranches-within-32B-boundaries -mtune -O -O0 -O1 -O2 -Os";
    let name = word.split_once('=').map_or(word, |(name, _)| name);
    if is_among(name, WITHOUT_EFFECT) {
        Ok(())
    } else {
        Err(format!("the assembler's option `{word}` is not supported"))
    }
}
