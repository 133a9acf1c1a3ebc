//! Documentation as Markdown: a table of a module's functions, and a section for each of its types.

use super::{Entry, Page};

pub fn page(page: &Page) -> String {
    let mut blocks = vec![format!("## {}", page.title), page.comment.clone()];
    let (types, others): (Vec<&Entry>, Vec<&Entry>) = page.entries.iter().partition(|entry| entry.members.is_some());
    add_table(&mut blocks, &others);
    for entry in types {
        blocks.extend([format!("### `{}`", on_one_line(&entry.signature)), entry.comment.clone()]);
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
    let is_long = |entry: &&Entry| entry.comment.contains("\n\n") || entry.comment.contains("```");
    let (long, short): (Vec<&Entry>, Vec<&Entry>) = entries.iter().copied().partition(is_long);
    if !short.is_empty() {
        let mut table = String::from("| declaration | description |\n|---|---|");
        for entry in short {
            let signature = entry.signature.strip_prefix("fn ").unwrap_or(&entry.signature);
            let [signature, comment] = [signature, &entry.comment].map(|text| on_one_line(text).replace('|', "\\|"));
            table += &format!("\n| `{signature}` | {comment} |");
        }
        blocks.push(table);
    }
    for entry in long {
        blocks.extend([format!("#### `{}`", on_one_line(&entry.signature)), entry.comment.clone()]);
    }
}

fn on_one_line(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ")
}

fn joined(mut blocks: Vec<String>) -> String {
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}
