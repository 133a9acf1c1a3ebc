//! `--help`, the shell completions and the manual page.

use crate::support::Scratch;

fn commands(scratch: &Scratch) -> Vec<String> {
    let help = scratch.run("klc --help").success();
    let list = help.split_once("Commands:\n").unwrap().1.split_once("\n\n").unwrap().0;
    list.lines().map(|line| line.split_whitespace().next().unwrap().to_owned()).collect()
}

#[test]
fn each_command_has_help_with_examples() {
    let scratch = Scratch::new();
    for command in commands(&scratch) {
        let help = scratch.run(&format!("klc {command} --help")).success();
        assert!(help.contains(&format!("Usage: klc {command}")), "{help}");
        assert!(help.contains(&format!("Examples:\n  klc {command}")), "{help}");
        assert_eq!(scratch.run(&format!("klc help {command}")).success(), help);
        assert_eq!(scratch.run(&format!("klc {command} -h")).success(), help);
    }
    assert_eq!(scratch.run("klc help").success(), scratch.run("klc").failure(2));
}

#[test]
fn help_leaves_out_what_a_command_only_tolerates() {
    let scratch = Scratch::with(&[("a.kl", "println(1);")]);
    let help = scratch.run("klc check --help").success();
    assert!(help.contains("--message-format") && !help.contains("Linking"), "{help}");
    scratch.run("klc check -O0 -lm a.kl").success();
}

#[test]
fn bash_completes_commands_and_options() {
    let scratch = Scratch::new();
    scratch.write("script", scratch.run("klc completions bash").success());
    for (words, previous, last, completed) in [
        ("klc", "klc", "comp", "completions"),
        ("klc fmt", "fmt", "--ch", "--check"),
        ("klc --emit", "--emit", "reg", "regalloc"),
    ] {
        let place = words.split(' ').count();
        let line = format!("COMP_WORDS=({words} {last}); COMP_CWORD={place}; _klc klc {last} {previous}");
        let reply = scratch.run(&format!("bash -c '. ./script; {line}; echo \"${{COMPREPLY[*]}}\"'")).success();
        assert_eq!(reply.trim(), completed);
    }
    for shell in ["zsh", "fish", "elvish", "powershell"] {
        assert!(scratch.run(&format!("klc completions {shell}")).success().contains("message-format"));
    }
    assert!(scratch.run("klc completions csh").failure(2).contains("bash"));
}

#[test]
fn the_manual_has_every_command() {
    let scratch = Scratch::new();
    let manual = scratch.run("klc manual").success();
    assert!(manual.contains("\n.TH klc 1") && manual.contains(r"\-\-check"), "{manual}");
    for command in commands(&scratch) {
        assert!(manual.contains(&format!(".SH \"KLC {}\"", command.to_uppercase())), "{command}");
    }
}
