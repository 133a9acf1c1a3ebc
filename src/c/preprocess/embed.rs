//! `#embed` and `__has_embed` (C23 6.10.4). The bytes are spelt out as numbers in a file of their own, which is then
//! read as if it were included.

use std::io::Read;
use std::path::PathBuf;

use super::Preprocessor;
use super::include::HeaderName;
use super::token::{Token, TokenKind};
use crate::diagnostic::Diagnostic;
use crate::host::Disk;
use crate::outline::Dependency;
use crate::source::MAX_SOURCE_BYTES;

/// Each byte takes up to four of source.
const MAX_EMBEDDED_BYTES: u64 = MAX_SOURCE_BYTES as u64 / 8;

#[derive(Default)]
struct Parameters {
    limit: Option<u64>,
    offset: u64,
    prefix: Vec<u8>,
    suffix: Vec<u8>,
    if_empty: Vec<u8>,
    unknown: Option<Token>,
}

impl Preprocessor<'_> {
    /// `#` `embed` header-name parameter*
    pub(super) fn embed(&mut self) -> Result<(), Diagnostic> {
        let name = self.header_name()?;
        let parameters = self.embed_parameters(TokenKind::End)?;
        let error = |message: String| Diagnostic::error(name.span, message);
        if let Some(unknown) = parameters.unknown {
            return Err(self.expected("`limit`, `prefix`, `suffix` or `if_empty`", unknown));
        }
        let path = self
            .find_resource(&name)
            .ok_or_else(|| error(format!("cannot find `{}` to embed", name.path.display())))?;
        let bytes = read(&self.sources.disk, &path, &parameters)
            .map_err(|cause| error(format!("cannot embed `{}`: {cause}", path.display())))?;
        let text = if bytes.is_empty() { parameters.if_empty } else { spelt(&bytes, parameters) };
        let source =
            self.sources.add(format!("<{}>", path.display()), text, true).map_err(|cause| error(cause.to_string()))?;
        let dependency = Dependency { path, is_system: false };
        if !self.includes.dependencies.contains(&dependency) {
            self.includes.dependencies.push(dependency);
        }
        self.end_directive();
        self.enter_text(source);
        Ok(())
    }

    /// `(` header-name parameter* `)`. The answers are those of `__STDC_EMBED_NOT_FOUND__` and its like.
    pub(super) fn has_embed(&mut self) -> Result<u8, Diagnostic> {
        self.expect(TokenKind::LeftParen)?;
        let name = self.header_name()?;
        let parameters = self.embed_parameters(TokenKind::RightParen)?;
        let Some(path) = self.find_resource(&name).filter(|_| parameters.unknown.is_none()) else { return Ok(0) };
        let first = read(
            &self.sources.disk,
            &path,
            &Parameters { limit: Some(parameters.limit.unwrap_or(1).min(1)), ..parameters },
        );
        Ok(first.map_or(0, |first| if first.is_empty() { 2 } else { 1 }))
    }

    /// parameter: (identifier `::`)? identifier (`(` balanced-tokens `)`)?
    fn embed_parameters(&mut self, end: TokenKind) -> Result<Parameters, Diagnostic> {
        let mut parameters = Parameters::default();
        let mut token = self.next_expanded();
        while token.kind != end {
            let (first, mut name) = (self.require(token, TokenKind::Identifier)?, self.spelling(token).to_vec());
            token = self.next_expanded();
            while token.kind == TokenKind::Colon || name.ends_with(b"::") {
                name.extend_from_slice(self.spelling(token));
                token = self.next_expanded();
                if token.kind == TokenKind::End {
                    break;
                }
            }
            if token.kind != TokenKind::LeftParen {
                parameters.unknown = Some(first);
                continue;
            }
            match &*String::from_utf8_lossy(&name).replace("__", "") {
                "limit" => parameters.limit = Some(self.count_in_parentheses()?),
                "gnu::offset" | "clang::offset" => parameters.offset = self.count_in_parentheses()?,
                "prefix" => parameters.prefix = self.text_in_parentheses()?,
                "suffix" => parameters.suffix = self.text_in_parentheses()?,
                "if_empty" => parameters.if_empty = self.text_in_parentheses()?,
                _ => parameters.unknown = self.text_in_parentheses().map(|_| Some(first))?,
            }
            token = self.next_expanded();
        }
        Ok(parameters)
    }

    /// The tokens up to the `)` that matches a `(` already taken.
    fn text_in_parentheses(&mut self) -> Result<Vec<u8>, Diagnostic> {
        let (mut text, mut depth) = (Vec::new(), 0);
        loop {
            let token = self.next_unexpanded();
            match token.kind {
                TokenKind::End => return Err(self.expected("`)`", token)),
                TokenKind::RightParen if depth == 0 => return Ok(text),
                TokenKind::RightParen => depth -= 1,
                TokenKind::LeftParen => depth += 1,
                _ => {}
            }
            text.extend_from_slice(self.spelling(token));
            text.push(b' ');
        }
    }

    /// Looks beside the current file for a name in quotes, and then in `--embed-dir` and `-I`.
    fn find_resource(&self, name: &HeaderName) -> Option<PathBuf> {
        let beside = self.file.path.parent().filter(|_| name.is_quoted || name.path.is_absolute());
        let listed = self.options.embed_directories.iter().chain(&self.options.include_directories);
        let mut paths =
            beside.into_iter().chain(listed.map(PathBuf::as_path)).map(|directory| directory.join(&name.path));
        paths.find(|path| self.sources.disk.has(path))
    }
}

fn read(disk: &Disk, path: &std::path::Path, parameters: &Parameters) -> std::io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (disk.contents(path)?, Vec::new());
    std::io::copy(&mut (&mut file).take(parameters.offset), &mut std::io::sink())?;
    file.take(parameters.limit.unwrap_or(u64::MAX).min(MAX_EMBEDDED_BYTES + 1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_EMBEDDED_BYTES {
        return Err(std::io::Error::other(format!("it is past the limit of {MAX_EMBEDDED_BYTES} bytes")));
    }
    Ok(bytes)
}

fn spelt(bytes: &[u8], parameters: Parameters) -> Vec<u8> {
    let mut text = parameters.prefix;
    let spellings: Vec<String> = (0..=u8::MAX).map(|byte| format!("{byte},")).collect();
    for &byte in bytes {
        text.extend_from_slice(spellings[usize::from(byte)].as_bytes());
    }
    text.pop();
    text.push(b' ');
    text.extend(parameters.suffix);
    text
}
