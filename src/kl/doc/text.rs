//! Documentation for a terminal: each declaration, with its comment indented under it.

use super::{Entry, Page};

const LEVEL: &str = "    ";

pub fn page(page: &Page) -> String {
    let mut out = format!("{}\n", page.title);
    if !page.comment.is_empty() {
        out.push('\n');
        write_comment(&mut out, &page.comment, "");
    }
    for entry in &page.entries {
        out.push('\n');
        write_entry(&mut out, entry, "");
    }
    out
}

pub fn entry(path: &str, entry: &Entry) -> String {
    let mut out = format!("{path}\n\n");
    write_entry(&mut out, entry, "");
    out
}

fn write_entry(out: &mut String, entry: &Entry, indentation: &str) {
    for line in entry.signature.lines() {
        write_line(out, indentation, line);
    }
    let inside = format!("{indentation}{LEVEL}");
    write_comment(out, &entry.comment, &inside);
    let mut follows_comment = !entry.comment.is_empty();
    for member in entry.members.iter().flatten() {
        if follows_comment {
            out.push('\n');
        }
        write_entry(out, member, &inside);
        follows_comment = !member.comment.is_empty();
    }
}

/// Markdown reads well enough as it is, once its code blocks are indented and its links are only words.
fn write_comment(out: &mut String, comment: &str, indentation: &str) {
    let mut is_in_code = false;
    for line in comment.lines() {
        if let Some(kind) = line.strip_prefix("```") {
            is_in_code = !is_in_code;
            if kind == "output" {
                out.push('\n');
                write_line(out, indentation, "It prints:\n");
            }
        } else if is_in_code {
            write_line(out, &format!("{indentation}{LEVEL}"), line);
        } else {
            write_line(out, indentation, &without_links(line));
        }
    }
}

fn write_line(out: &mut String, indentation: &str, line: &str) {
    if !line.is_empty() {
        out.push_str(indentation);
    }
    out.push_str(line);
    out.push('\n');
}

/// `[words](#anchor)` and `[words](page.md)` lead nowhere in a terminal.
fn without_links(line: &str) -> String {
    let (mut plain, mut rest) = (String::new(), line);
    while let Some((before, after)) = rest.split_once("](")
        && let Some((start, words)) = before.rsplit_once('[')
        && let Some((target, end)) = after.split_once(')')
        && (target.starts_with('#') || target.contains(".md"))
    {
        plain.extend([start, words]);
        rest = end;
    }
    plain + rest
}
