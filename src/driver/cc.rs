//! Rewrites `cc`'s ways of spelling options into ones that clap can parse.
//!
//! Build systems pass many options that mean nothing here, so an unknown `-f`, `-m` or `-W` option is dropped. Those
//! that are known to change the program, and cannot be honoured, are refused by name.

use std::ffi::OsString;

use super::output::describe;

/// Options with one dash and a long name. Those that end in a space take a value, joined on or as the next word.
const RENAMED: [(&str, &str); 24] = [
    ("-isystem ", "--isystem"),
    ("-idirafter ", "--isystem"),
    ("-iquote ", "--iquote"),
    ("-include ", "--include"),
    ("-std= ", "--std"),
    ("-march= ", "--march"),
    ("-MF ", "--MF"),
    ("-MT ", "--MT"),
    ("-MQ ", "--MQ"),
    ("-M", "--M"),
    ("-MM", "--MM"),
    ("-MD", "--MD"),
    ("-MMD", "--MMD"),
    ("-MP", "--MP"),
    ("-dM", "--dM"),
    ("-ansi", "--std=c89"),
    ("-Wall", "--Wall"),
    ("-Werror", "--Werror"),
    ("-Wno-error", "--Wno-error"),
    ("-fsyntax-only", "--syntax-only"),
    ("-dumpmachine", "--dumpmachine"),
    ("-dumpversion", "--dumpversion"),
    ("-dumpfullversion", "--dumpversion"),
    ("-g0", "--no-debug"),
];

/// The `-f` options that change the language. Each may also be negated with `no-`.
pub const DIALECT_FEATURES: [&str; 11] = [
    "wrapv",
    "strict-overflow",
    "unsigned-char",
    "signed-char",
    "strict-aliasing",
    "common",
    "builtin",
    "freestanding",
    "gnu89-inline",
    "rounding-math",
    "permissive",
];

/// Options that cannot be honoured, by prefix, and why not.
const REFUSED: [(&[&str], &str); 9] = [
    (&["-imacros"], "`-include` reads a file's macros too"),
    (&["-finput-charset"], "klc does not convert between encodings"),
    (
        &["-shared", "-dynamiclib", "-Wl,-shared", "-Wl,-Bshareable"],
        "klc makes static executables, not shared libraries",
    ),
    (&["-m32", "-m16", "-mx32", "-mabi=ms", "-mcmodel=large", "-mcmodel=kernel"], "klc targets x86-64 Linux alone"),
    (&["-fopenmp", "-fopenacc"], "klc has no threads"),
    (
        &[
            "-fsanitize=",
            "-fprofile-arcs",
            "-fprofile-generate",
            "-finstrument-functions",
            "-ftrapv",
            "--coverage",
            "-pg",
        ],
        "klc does not instrument programs",
    ),
    (
        &[
            "-fshort-",
            "-fpack-struct",
            "-funsigned-bitfields",
            "-fno-signed-bitfields",
            "-fsso-struct",
            "-mms-bitfields",
            "-mlong-double-64",
            "-mlong-double-128",
            "-fpcc-struct-return",
            "-fleading-underscore",
            "-ffixed-",
            "-mno-red-zone",
            "-mgeneral-regs-only",
            "-mfpmath=387",
        ],
        "klc keeps to the System V ABI",
    ),
    (
        &[
            "-fms-extensions",
            "-fplan9-extensions",
            "-fsingle-precision-constant",
            "-fexec-charset",
            "-trigraphs",
            "-traditional",
        ],
        "klc does not have that dialect of C",
    ),
    (
        &[
            "-T",
            "-Wl,-T",
            "-Wl,--script",
            "-Wl,--wrap",
            "-Wl,--defsym",
            "-Wl,--entry",
            "-Wl,-e,",
            "-Wl,--whole-archive",
            "-Wl,-r,",
        ],
        "klc's linker does not have it",
    ),
];

/// gcc's names, by prefix, for the warnings that `-Wall` adds and for those that are always on. Ours have no names,
/// so a build that excuses one of the first loses `-Wall`, and one that excuses one of the others loses `-Werror`.
const EXTRA_WARNINGS: [&str; 2] = ["unused", "parentheses"];
const USUAL_WARNINGS: [&str; 7] =
    ["format", "return-type", "implicit-int", "old-style", "incompatible-pointer", "discarded-qualifiers", "overflow"];
/// Its names for the errors that `-fpermissive` makes warnings.
const PERMITTED_ERRORS: [&str; 2] = ["implicit-function-declaration", "int-conversion"];

const IGNORED: [&str; 20] = [
    "-save-temps",
    "-pipe",
    "-static",
    "-static-libgcc",
    "-shared-libgcc",
    "-static-pie",
    "-pie",
    "-no-pie",
    "-pthread",
    "-rdynamic",
    "-pedantic",
    "-pedantic-errors",
    "--pedantic",
    "-nostdlib",
    "-nostdinc",
    "-nostartfiles",
    "-nodefaultlibs",
    "-C",
    "-MG",
    "-Qunused-arguments",
];
const IGNORED_PREFIXES: [&str; 6] = ["-W", "-f", "-m", "--param=", "--sysroot=", "-specs="];
const IGNORED_WITH_VALUE: [&str; 5] = ["--param", "--sysroot", "-isysroot", "-Xassembler", "-z"];

/// Options whose value may be the next word, which is then left as it is.
const WITH_VALUE: [&str; 13] = [
    "-o",
    "-I",
    "-D",
    "-U",
    "-L",
    "-l",
    "-x",
    "--emit",
    "--syntax",
    "--message-format",
    "--threads",
    "--march",
    "--std",
];

/// What may follow the dash of a word that is longer than one letter.
const JOINED_TO_VALUE: [char; 9] = ['-', 'o', 'O', 'I', 'D', 'U', 'L', 'l', 'x'];

/// How deep `@file` arguments may nest.
const MAX_RESPONSE_DEPTH: u32 = 16;

/// The error is a message for the user.
pub fn translate(arguments: Vec<OsString>) -> Result<Vec<OsString>, String> {
    let mut translated = Vec::with_capacity(arguments.len());
    translate_into(arguments, 0, &mut translated)?;
    Ok(translated)
}

fn translate_into(arguments: Vec<OsString>, depth: u32, out: &mut Vec<OsString>) -> Result<(), String> {
    let mut arguments = arguments.into_iter();
    while let Some(argument) = arguments.next() {
        let Some(word) = argument.to_str().filter(|word| word.len() > 1 && word.starts_with(['-', '@'])) else {
            out.push(argument);
            continue;
        };
        let mut next = || arguments.next().ok_or_else(|| format!("`{word}` needs a value"));
        if word == "--" {
            out.extend([argument].into_iter().chain(arguments));
            break;
        } else if let Some(path) = word.strip_prefix('@') {
            match response_file(path, depth)? {
                Some(words) => translate_into(words, depth + 1, out)?,
                None => out.push(argument),
            }
        } else if let Some(list) = word.strip_prefix("-Wp,") {
            let words = list
                .split(',')
                .flat_map(|word| [word].into_iter().chain(matches!(word, "-MD" | "-MMD").then_some("-MF")));
            translate_into(words.map(OsString::from).collect(), depth, out)?;
        } else if word == "-Xlinker" {
            linker_options(&next()?.to_string_lossy(), out)?;
        } else if let Some(list) = word.strip_prefix("-Wl,") {
            linker_options(list, out)?;
        } else if excuses(word, &PERMITTED_ERRORS) {
            out.extend(["-fpermissive", "--excuse-warnings"].map(OsString::from));
        } else if WITH_VALUE.contains(&word) {
            let value = next()?;
            out.extend([argument, value]);
        } else if IGNORED_WITH_VALUE.contains(&word) {
            next()?;
        } else if let Some((name, value)) = renamed_with_value(word) {
            let mut joined = OsString::from(format!("{name}="));
            joined.push(if value.is_empty() { next()? } else { value.into() });
            out.push(joined);
        } else {
            out.extend(single(word)?.map(OsString::from));
        }
    }
    Ok(())
}

fn renamed_with_value(word: &str) -> Option<(&'static str, &str)> {
    RENAMED.iter().find_map(|&(spelling, name)| Some((name, word.strip_prefix(spelling.strip_suffix(' ')?)?)))
}

/// What an option without a separate value becomes, if anything.
fn single(word: &str) -> Result<Option<&str>, String> {
    if let Some(&(_, name)) = RENAMED.iter().find(|row| row.0 == word) {
        return Ok(Some(name));
    }
    if IGNORED.contains(&word) || names_our_charset(word) {
        return Ok(None);
    }
    refuse(word)?;
    let feature = word.strip_prefix("-f").map(|name| name.strip_prefix("no-").unwrap_or(name));
    Ok(match word {
        "-O" => Some("-O1"),
        _ if word.starts_with("-gno-") => None,
        _ if word.starts_with("-g") => Some("-g"),
        _ if word.strip_prefix("-Werror=").is_some_and(|name| PERMITTED_ERRORS.contains(&name)) => {
            Some("-fno-permissive")
        }
        _ if excuses(word, &EXTRA_WARNINGS) => Some("--Wno-all"),
        _ if excuses(word, &USUAL_WARNINGS) => Some("--excuse-warnings"),
        _ if word.starts_with("-fno-builtin-") => Some("-fno-builtin"),
        _ if feature.is_some_and(|name| DIALECT_FEATURES.contains(&name)) => Some(word),
        _ if IGNORED_PREFIXES.iter().any(|prefix| word.starts_with(prefix)) => None,
        // clap would read it as a run of letters, and name only one of them.
        _ if word.len() > 2 && !word[1..].starts_with(JOINED_TO_VALUE) => {
            return Err(format!("unknown option `{word}`"));
        }
        _ => Some(word),
    })
}

fn names_our_charset(word: &str) -> bool {
    let name = word.strip_prefix("-finput-charset=").or(word.strip_prefix("-fexec-charset=")).unwrap_or_default();
    ["utf-8", "utf8", "ascii", "us-ascii"].iter().any(|ours| name.eq_ignore_ascii_case(ours))
}

fn excuses(word: &str, warnings: &[&str]) -> bool {
    let name = word.strip_prefix("-Wno-error=").or_else(|| word.strip_prefix("-Wno-"));
    name.is_some_and(|name| warnings.iter().any(|warning| name.starts_with(warning)))
}

fn refuse(word: &str) -> Result<(), String> {
    match REFUSED.iter().find(|(prefixes, _)| prefixes.iter().any(|prefix| word.starts_with(prefix))) {
        Some((_, why)) => Err(format!("`{}` is not supported: {why}", word.trim_end_matches(','))),
        None => Ok(()),
    }
}

fn linker_options(list: &str, out: &mut Vec<OsString>) -> Result<(), String> {
    for word in list.split(',') {
        refuse(&format!("-Wl,{word},"))?;
        if matches!(word, "-s" | "--strip-all") {
            out.push("-s".into());
        } else if word.len() > 2 && (word.starts_with("-l") || word.starts_with("-L")) {
            out.push(word.into());
        }
    }
    Ok(())
}

/// The words of the file, as a shell would split them. As in `cc`, if there is no such file, `@path` is a name.
fn response_file(path: &str, depth: u32) -> Result<Option<Vec<OsString>>, String> {
    if depth == MAX_RESPONSE_DEPTH {
        return Err(format!("`@{path}`: files of options are limited to {MAX_RESPONSE_DEPTH} levels"));
    }
    let text = match std::fs::read_to_string(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
        result => result.map_err(|error| format!("cannot read `{path}`: {}", describe(&error)))?,
    };
    let words = shlex::split(&text.trim_start_matches('\u{feff}').replace("\r\n", "\n"));
    Ok(Some(words.ok_or_else(|| format!("`{path}` has an unclosed quote"))?.into_iter().map(OsString::from).collect()))
}
