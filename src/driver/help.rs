//! `--help`, the manual page and the shell completions, which all come from the definitions in [`super::cli`].
//!
//! What only a reader needs is added to those here, when one asks, so that a build does not pay for it.

use clap::{Arg, ArgAction, Command};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

/// What a command's help says beyond its one line and its options.
struct Topic {
    command: &'static str,
    details: &'static str,
    examples: &'static str,
    /// The headings and options that it accepts only so that one command line serves for all commands.
    unused: &'static [&'static str],
}

const TOPICS: [Topic; 11] = [
    Topic {
        command: "klc",
        details: "\
It needs no assembler, linker, header or library, and optimises unless told -O0.
Name only the root file of a KL program: its imports find the rest.",
        examples: "\
klc hello.kl              build ./hello
klc run hello.kl          build and run it, leaving no file
klc -O0 *.c -o app        the fastest build
klc --emit asm hello.kl   show one stage of the compilation
klc help run              the options of one command",
        unused: &[],
    },
    Topic {
        command: "run",
        details: "\
It exits with the program's status. A KL file that starts with
`#!/usr/bin/env -S klc run` is a script, and runs when it is executed.",
        examples: "\
klc run hello.kl
klc run main.c util.c -- input.txt   what follows `--` is for the program",
        unused: &["strip", "syntax"],
    },
    Topic {
        command: "check",
        details: "It exits with 1 if there is an error.",
        examples: "\
klc check main.kl
klc check -Wall --message-format short *.c",
        unused: &[CODE, LINKING, "syntax", "disable_pass", "verify"],
    },
    Topic {
        command: "test",
        details: "\
A test is written `test \"name\" { ... }`, in the file or in any that it imports. Each runs in
a process of its own, and fails if it panics. It exits with 1 if any test fails.",
        examples: "\
klc test main.kl
klc test main.kl parse   only those with `parse` in their names",
        unused: &["strip", "syntax"],
    },
    Topic {
        command: "explore",
        details: "\
The page links each source line to its tokens, tree, quads, assembly and bytes. It needs only
a browser. FILE may also be assembly, or any x86-64 ELF file.",
        examples: "\
klc explore hello.kl               write hello.html
klc explore -O0 --trace hello.c    with a run to step through",
        unused: &[],
    },
    Topic {
        command: "explain",
        details: "Bytes are hexadecimal, or eight binary digits each. Semicolons separate instructions.",
        examples: "\
klc explain 48 01 d8
klc explain \"add rax, rbx\"
klc explain --run \"mov al, 200; add al, al\"",
        unused: &[],
    },
    Topic {
        command: "fmt",
        details: "\
It keeps every comment and never changes what a program means. A file is replaced whole or not
at all, and one with a syntax error is left alone.",
        examples: "\
klc fmt main.kl
klc fmt .             every .kl file under this directory
klc fmt --check .     for CI
klc fmt - < main.kl   for an editor",
        unused: &[],
    },
    Topic {
        command: "doc",
        details: "It shows declarations with the `///` comments above them. A name may leave out its first parts.",
        examples: "\
klc doc                    list the library's modules
klc doc std.fs             a module
klc doc str.split          a method
klc doc geometry.kl        what is `pub` in a file
klc doc geometry.kl area   one item of it",
        unused: &[],
    },
    Topic {
        command: "lsp",
        details: "\
An editor starts it. For KL it gives diagnostics with fixes, hover, definitions, references,
renaming, completion, signatures, symbols and formatting. For C it gives diagnostics.",
        examples: "\
klc lsp
klc lsp -I vendor -Wall   with the options that `klc check` would get",
        unused: &[CODE, LINKING, "The compiler itself", "files", "languages", "message_format", "syntax"],
    },
    Topic {
        command: "completions",
        details: "Save it where the shell looks for such scripts, and start a new shell.",
        examples: "\
klc completions bash > ~/.local/share/bash-completion/completions/klc
klc completions zsh > ~/.zfunc/_klc   if ~/.zfunc is in $fpath
klc completions fish > ~/.config/fish/completions/klc.fish",
        unused: &[],
    },
    Topic {
        command: "manual",
        details: "It has the help of every command, in the format that `man` reads.",
        examples: "\
klc manual | man -l -
klc manual > ~/.local/share/man/man1/klc.1",
        unused: &[],
    },
];

const CODE: &str = "Code";
const LINKING: &str = "Linking";

/// Each heading, and the options under it. The rest come first.
const HEADINGS: [(&str, &[&str]); 5] = [
    ("Sources", &["languages", "include_directories", "defines", "undefines"]),
    (CODE, &["level", "debug"]),
    (LINKING, &["library_directories", "libraries", "strip", "_system"]),
    ("Messages", &["no_warnings", "message_format"]),
    ("The compiler itself", &["timings", "threads", "disable_pass", "verify"]),
];

const CC_OPTIONS: &str = "\
-isystem DIR, -iquote DIR, -include FILE   more for the preprocessor; -P and -dM change -E
-std=c17                                   the edition of C, from c89 to c23, or gnu89 to gnu23
-march=x86-64-v2, x86-64-v3 or native      use newer instructions
-MD, -MMD, -MF FILE, -MT TARGET, -MP       write a dependency file; -M and -MM only print it
-Wall, -Wextra, -Wno-NAME, -Werror[=NAME]  choose warnings, and which of them fail the build
-Wl,OPTION                                 an option of GNU ld, such as --wrap=NAME or -Map=FILE
Any other option of gcc is honoured or refused by name, unless it cannot change a program.";

const STATUSES: &str = "\
0    success
1    an error in the input, or a file that cannot be read or written
2    wrong usage
70   a bug in klc";

fn topic(command: &Command) -> Option<&'static Topic> {
    TOPICS.iter().find(|topic| topic.command == command.get_name())
}

/// The tables that follow a command's options, with their titles.
fn appendices(command: &Command) -> Vec<(&'static str, &'static str)> {
    let mut tables = Vec::new();
    if command.has_subcommands() {
        tables.push(("Options spelt as in cc", CC_OPTIONS));
    }
    tables.extend(topic(command).map(|topic| ("Examples", topic.examples)));
    tables
}

/// `klc`, with all that its help says.
pub fn described(mut klc: Command) -> Command {
    // The subcommands get their options only now.
    klc.build();
    describe(klc.mut_subcommands(describe))
}

fn describe(command: Command) -> Command {
    let (topic, tables) = (topic(&command), appendices(&command));
    let unused = topic.map_or(&[][..], |topic| topic.unused);
    let tables = tables.iter().map(|(title, text)| format!("{title}:\n  {}", text.replace('\n', "\n  ")));
    let details = topic.map_or(String::new(), |topic| format!("\n{}\n", topic.details));
    command
        .help_template(format!("{{about}}.\n{details}\n{{usage-heading}} {{usage}}\n\n{{all-args}}{{after-help}}"))
        .after_help(tables.collect::<Vec<_>>().join("\n\n"))
        .mut_args(|option| describe_option(option, unused))
}

fn describe_option(option: Arg, unused: &[&str]) -> Arg {
    let id = option.get_id().to_string();
    let heading = HEADINGS.iter().find(|(_, ids)| ids.contains(&&*id)).map(|&(heading, _)| heading);
    if id == "help" {
        // A line for each option reads better than a paragraph. The manual has those.
        option.action(ArgAction::HelpShort).help("Print help").long_help(None)
    } else if unused.contains(&&*id) || heading.is_some_and(|heading| unused.contains(&heading)) {
        option.hide(true)
    } else {
        option.help_heading(heading)
    }
}

pub fn completions(klc: Command, shell: Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut described(klc), "klc", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// One page, on which each command has a section with the options that are its own.
pub fn manual(klc: Command) -> String {
    let klc = described(klc);
    let mut page = rendered(&klc, Man::render_title) + &rendered(&klc, Man::render_name_section);
    let usages: Vec<String> = [&klc].into_iter().chain(klc.get_subcommands()).map(usage).collect();
    page += &table("SH", "SYNOPSIS", &usages.join("\n"));
    page += &Roff::new().control("SH", ["DESCRIPTION"]).text([roman(details(&klc))]).to_roff();
    page += &rendered(&klc, Man::render_options_section);
    for (title, text) in appendices(&klc) {
        page += &table("SH", &title.to_uppercase(), text);
    }
    for command in klc.get_subcommands() {
        page += &section(&klc, command);
    }
    page + &table("SH", "EXIT STATUS", STATUSES)
}

fn section(klc: &Command, command: &Command) -> String {
    let is_shared = |option: &Arg| {
        klc.get_arguments().any(|other| other.get_id() == option.get_id() && other.get_help() == option.get_help())
    };
    let mut head = Roff::new();
    head.control("SH", [&*format!("KLC {}", command.get_name().to_uppercase())]);
    head.text([bold(usage(command))]).control("PP", []).text([roman(details(command))]);
    if command.get_arguments().any(|option| option.get_id() == "files") {
        head.text([roman("It also takes the options of a build.")]);
    }
    let own = command.clone().mut_args(|option| if is_shared(&option) { option.hide(true) } else { option });
    let mut section = head.to_roff() + &rendered(&own, Man::render_options_section).replace(".SH OPTIONS\n", "");
    for (title, text) in appendices(command) {
        section += &table("SS", title, text);
    }
    section
}

fn usage(command: &Command) -> String {
    let usage = command.clone().render_usage().to_string();
    usage.lines().next().unwrap_or_default().trim_start_matches("Usage: ").to_owned()
}

fn details(command: &Command) -> String {
    let about = command.get_about().map(ToString::to_string).unwrap_or_default();
    format!("{about}.\n{}", topic(command).map_or("", |topic| topic.details)).trim_end().to_owned()
}

fn rendered(command: &Command, render: fn(&Man, &mut dyn std::io::Write) -> std::io::Result<()>) -> String {
    let mut text = Vec::new();
    render(&Man::new(command.clone()), &mut text).expect("a vector takes all that is written");
    String::from_utf8_lossy(&text).into_owned()
}

/// Lines that are set as they are, under a heading of this level.
fn table(level: &str, title: &str, text: &str) -> String {
    Roff::new().control(level, [title]).control("nf", []).text([roman(text)]).control("fi", []).to_roff()
}
