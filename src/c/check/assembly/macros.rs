//! The assembler's macros. Each statement is assembled alone, so it is given those that earlier `asm` has defined.

use crate::ir::assembly::template::escaped;

#[derive(Debug)]
struct Macro {
    name: String,
    /// From `.macro` to `.endm`.
    text: String,
}

#[derive(Debug, Default)]
pub struct Macros(Vec<Macro>);

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && !"_.$".contains(character))
        .filter(|word| !word.is_empty())
}

impl Macros {
    /// Notes the macros that `text` defines and purges.
    pub fn learn(&mut self, text: &str) {
        if !text.contains(".macro") && !text.contains(".purgem") {
            return;
        }
        // A macro may define others, which exist only once it has been used.
        let mut depth = 0;
        for line in text.split_inclusive(['\n', ';']) {
            let mut words = words(line);
            let (directive, name) = (words.next().unwrap_or(""), words.next().unwrap_or(""));
            if depth == 0 && matches!(directive, ".macro" | ".purgem") {
                self.0.retain(|known| known.name != name);
            }
            if directive == ".macro" {
                if depth == 0 {
                    self.0.push(Macro { name: name.to_owned(), text: String::new() });
                }
                depth += 1;
            }
            if depth > 0
                && let Some(open) = self.0.last_mut()
            {
                open.text += line;
                if directive == ".endm" {
                    depth -= 1;
                }
            }
        }
    }

    /// The definitions that must come before `template`, as a template.
    pub fn needed_by(&self, template: &str) -> String {
        let mut definitions = String::new();
        if self.0.iter().any(|known| words(template).any(|word| word == known.name)) {
            let mut own = Macros::default();
            own.learn(&template.replace(".purgem", ""));
            // One may use another, so it gets all but those that it defines for itself.
            for known in self.0.iter().filter(|known| own.0.iter().all(|own| own.name != known.name)) {
                definitions += &escaped(&known.text);
                definitions.push('\n');
            }
        }
        definitions
    }
}
