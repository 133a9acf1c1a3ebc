//! `klc lsp`: tells the [language server](crate::lsp) what the command line and a C project's build would.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{Build, Input, Language, Options, cli, library_file};
use crate::diagnostic::Diagnostic;
use crate::lsp;
use crate::source::{Sources, Span};

/// The options of a C compiler that name a path, which may be joined to them or follow.
const PATH_OPTIONS: [&str; 5] = ["-I", "-isystem", "-iquote", "-idirafter", "-include"];
/// The beginnings of the others that can change a diagnostic.
const OTHER_OPTIONS: [&str; 7] = ["-D", "-U", "-W", "-std=", "-march=", "-pthread", "-funsigned-char"];

/// Says whether the editor ended the session in the proper way.
pub fn serve(options: &Options) -> std::io::Result<bool> {
    let directories = options.preprocessor.include_directories.iter().map(std::path::absolute);
    lsp::serve(lsp::Setup {
        library: commented_library_file,
        directories: directories.collect::<Result<_, _>>()?,
        warnings: options.warnings,
        check_c: &|sources, path| check_c(sources, path, options),
    })
}

/// People will read these files, so they have the comments that a build does without.
fn commented_library_file(path: &str) -> Option<&'static [u8]> {
    library_file(&format!("doc/{path}")).or_else(|| library_file(path))
}

fn check_c(sources: &Sources, path: &Path, usual: &Options) -> Vec<Diagnostic> {
    let text = match sources.read(path) {
        Ok(Some(found)) => found.file.text(),
        Ok(None) => return Vec::new(),
        Err(error) => return vec![Diagnostic::error(Span::NONE, format!("cannot read `{}`: {error}", path.display()))],
    };
    let language = if path.extension().is_some_and(|it| it == "h") { Language::CHeader } else { Language::C };
    let options = recorded_command(path).and_then(|command| command.options());
    let mut build = Build::new(sources, options.as_ref().unwrap_or(usual));
    // The diagnostics say whether it failed.
    let _ = build.check(vec![Input::source(path.to_string_lossy(), language, text)]);
    build.diagnostics
}

/// An entry of `compile_commands.json`, which CMake, Meson and Bear write.
#[derive(serde::Deserialize)]
struct Command {
    directory: PathBuf,
    file: PathBuf,
    #[serde(default)]
    arguments: Vec<String>,
    /// The arguments as one line for a shell, if they are not given apart.
    #[serde(default)]
    command: String,
}

/// The command that builds the file. For one that has none, such as a header, that of the file nearest to it.
fn recorded_command(path: &Path) -> Option<Command> {
    let directories = path.ancestors().skip(1).flat_map(|above| [above.to_owned(), above.join("build")]);
    let mut lists = directories.filter_map(|directory| std::fs::read(directory.join("compile_commands.json")).ok());
    let commands: Vec<Command> = serde_json::from_slice(&lists.next()?).ok()?;
    commands.into_iter().rev().max_by_key(|command| {
        let file = command.directory.join(&command.file);
        let file = if command.file.starts_with("..") { file.canonicalize().unwrap_or(file) } else { file };
        file.components().zip(path.components()).take_while(|(a, b)| a == b).count()
    })
}

impl Command {
    /// The command may be another compiler's, so an option that klc would refuse is left out.
    fn options(&self) -> Option<Options> {
        let split = if self.arguments.is_empty() { shlex::split(&self.command)? } else { self.arguments.clone() };
        let (mut words, mut kept) = (split.into_iter(), Vec::new());
        while let Some(word) = words.next() {
            if let Some(option) = PATH_OPTIONS.into_iter().find(|option| word.starts_with(option)) {
                let path = if word == option { words.next()? } else { word[option.len()..].to_owned() };
                kept.extend([option.into(), self.directory.join(path).into()]);
            } else if word == "-D" || word == "-U" {
                kept.push((word + &words.next()?).into());
            } else if OTHER_OPTIONS.iter().any(|option| word.starts_with(option)) && parse(&[(&word).into()]).is_some()
            {
                kept.push(word.into());
            }
        }
        parse(&kept)
    }
}

fn parse(options: &[OsString]) -> Option<Options> {
    let arguments = ["klc", "check", "-"].into_iter().map(OsString::from).chain(options.iter().cloned());
    cli::parse(arguments.collect()).ok().map(|(_, request)| request.options)
}
