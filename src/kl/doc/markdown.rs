//! Documentation as Markdown: a table of a module's functions, and a section for each of its types.

use super::{Entry, Page};

pub fn page(page: &Page) -> String {
    let mut blocks = vec![format!("## {}", page.title), page.comment.clone()];
    let (types, others): (Vec<&Entry>, Vec<&Entry>) = page.entries.iter().partition(|entry| entry.members.is_some());
    add_table(&mut blocks, &others);
    for entry in types {
        blocks.extend([format!("### {}", code_span(&entry.signature)), entry.comment.clone()]);
        add_table(&mut blocks, &entry.members.iter().flatten().collect::<Vec<_>>());
    }
    joined(blocks)
}

pub fn entry(entry: &Entry) -> String {
    let mut blocks = vec![format!("```kl\n{}\n```", entry.signature), entry.comment.clone()];
    add_table(&mut blocks, &entry.members.iter().flatten().collect::<Vec<_>>());
    joined(blocks)
}

/// A cell holds one paragraph, so a longer comment gets a section after the table.
fn add_table(blocks: &mut Vec<String>, entries: &[&Entry]) {
    let is_long = |entry: &&Entry| {
        entry.comment.contains("\n\n") || entry.comment.contains("```") || has_comments(&entry.signature)
    };
    let (long, short): (Vec<&Entry>, Vec<&Entry>) = entries.iter().copied().partition(is_long);
    if !short.is_empty() {
        let mut table = String::from("| declaration | description |\n|---|---|");
        for entry in short {
            let signature = entry.signature.strip_prefix("fn ").unwrap_or(&entry.signature);
            let cells = [code_span(signature), on_one_line(&entry.comment)].map(|text| text.replace('|', "\\|"));
            table += &format!("\n| {} |", cells.join(" | "));
        }
        blocks.push(table);
    }
    for entry in long {
        if has_comments(&entry.signature) {
            blocks.extend([format!("#### {}", code_span(&entry.name)), self::entry(entry).trim_end().to_owned()]);
        } else {
            blocks.extend([format!("#### {}", code_span(&entry.signature)), entry.comment.clone()]);
        }
    }
}

/// Whether its parameters or fields have comments that end their lines, so that those cannot be joined.
fn has_comments(signature: &str) -> bool {
    signature.contains('\n') && signature.contains("//")
}

/// Code on one line, between more backticks than it holds.
fn code_span(code: &str) -> String {
    let code = on_one_line(&code.replace("(\n    ", "(").replace(",\n)", ")").replace(",\n}", " }"));
    let fence = "`".repeat(code.matches('`').count() + 1);
    format!("{fence}{code}{fence}")
}

fn on_one_line(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

fn joined(mut blocks: Vec<String>) -> String {
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}
