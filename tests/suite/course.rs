//! The listings in the docs are what klc prints today. `KLC_BLESS=1 cargo test course` rewrites them.
//!
//! A block that opens with a language and a file name is saved under that name. In a `console` block, each line
//! that starts with `$ ` is run by the shell, and the lines after it are its output.

use std::path::Path;

use pretty_assertions::assert_str_eq;

use crate::support::{KLC, Scratch, repository, run};

impl Scratch {
    /// All that a shell command prints, with klc on the path.
    pub fn shell(&self, command: &str) -> String {
        let path = format!("{}:{}", Path::new(KLC).parent().unwrap().display(), std::env::var("PATH").unwrap());
        run(self.command("sh").args(["-c", &format!("exec 2>&1; {command}")]).env("PATH", path)).stdout
    }
}

/// A directory with the files that the course shows.
pub fn course_files() -> Scratch {
    let scratch = Scratch::new();
    for block in std::fs::read_to_string(repository("docs/course.md")).unwrap().split("```").skip(1).step_by(2) {
        let (info, text) = block.split_once('\n').unwrap();
        if let Some((_, name)) = info.split_once(' ') {
            scratch.write(name, text);
        }
    }
    scratch
}

fn regenerated(page: &str) -> String {
    let scratch = Scratch::new();
    let mut text = String::new();
    let mut lines = page.lines();
    while let Some(line) = lines.next() {
        text.extend([line, "\n"]);
        let Some(info) = line.strip_prefix("```") else { continue };
        let block: String = lines.by_ref().take_while(|&line| line != "```").flat_map(|line| [line, "\n"]).collect();
        if info == "console" {
            for command in block.lines().filter_map(|line| line.strip_prefix("$ ")) {
                text += &format!("$ {command}\n{}", scratch.shell(command));
            }
        } else {
            info.split_once(' ').into_iter().for_each(|(_, name)| scratch.write(name, &block));
            text += &block;
        }
        text += "```\n";
    }
    text
}

fn check(page: &str) {
    let old = std::fs::read_to_string(repository(page)).unwrap();
    let new = regenerated(&old);
    if std::env::var_os("KLC_BLESS").is_some() {
        std::fs::write(repository(page), new).unwrap();
    } else {
        assert_str_eq!(old, new, "run `KLC_BLESS=1 cargo test course`, and read the text around each changed listing");
    }
}

#[test]
fn the_course_is_current() {
    check("docs/course.md");
}

#[test]
fn the_page_on_listings_is_current() {
    check("docs/listings.md");
}
