//! Puts names to places, for errors and the map. A link that needs neither never pays for this.

use rustc_hash::{FxHashMap, FxHashSet};

use super::program::*;
use super::{LinkError, Place};
use crate::*;

/// A [`LinkError`] in the linker's own numbers.
pub enum Fault<'a> {
    Undefined { name: &'a str, wanted_at: Option<(PieceId, Relocation)> },
    Duplicate { first: Global, second: Global },
    OutOfRange(PieceId, Relocation),
    ThreadLocalMismatch(PieceId, Relocation),
    Unloadable(PieceId, Relocation, Obstacle),
    WantedByLibrary { name: &'a str, library: &'a str },
    TooLarge { largest: PieceId },
    Unreadable { file: String, error: ReadError },
}

pub struct Names<'p, 'a> {
    program: &'p Program<'a>,
    /// Every named symbol, in order of section and offset.
    symbols: Vec<(PieceId, u64, &'a str)>,
}

impl<'p, 'a> Names<'p, 'a> {
    pub fn new(program: &'p Program<'a>) -> Names<'p, 'a> {
        let mut symbols = Vec::new();
        for file in &program.files {
            for symbol in file.object.symbols.iter().filter(|symbol| !symbol.name.is_empty()) {
                if let Definition::InSection { section, offset, .. } = symbol.definition {
                    symbols.push((file.piece(section), offset, &*symbol.name));
                }
            }
        }
        symbols.sort_by_key(|&(piece, offset, _)| (piece, offset));
        symbols.dedup_by_key(|&mut (piece, offset, _)| (piece, offset));
        Names { program, symbols }
    }

    /// The last symbol of a section that starts at or before `offset`.
    pub fn around(&self, piece: PieceId, offset: u64) -> Option<&'a str> {
        let after = self.symbols.partition_point(|symbol| (symbol.0, symbol.1) <= (piece, offset));
        self.symbols[..after].last().filter(|symbol| symbol.0 == piece).map(|symbol| symbol.2)
    }

    /// What a relocation of `piece` refers to: a symbol, or else a kind of section.
    pub fn target(&self, piece: PieceId, target: Target) -> &'a str {
        let file = self.program.file_of(piece);
        if let Target::Symbol(symbol) = target
            && !file.object.symbols[symbol].name.is_empty()
        {
            return &file.object.symbols[symbol].name;
        }
        match self.program.value(file, target) {
            Some(Value::In { piece, offset }) => {
                self.around(piece, offset).unwrap_or(self.program.pieces[piece].section.kind.name())
            }
            _ => "",
        }
    }

    /// One error for each undefined name, and one for each other fault.
    pub fn errors(&self, faults: Vec<Fault<'_>>) -> Vec<LinkError> {
        // A member that cannot be read leaves its names undefined, which is no news.
        let hides_undefined = faults.iter().any(|fault| matches!(fault, Fault::Unreadable { .. }));
        let mut errors = Vec::new();
        let mut undefined: Vec<(&str, Vec<(PieceId, Relocation)>)> = Vec::new();
        let mut positions = FxHashMap::default();
        let mut out_of_range = FxHashSet::default();
        let mut unloadable_files = FxHashSet::default();
        for fault in faults {
            match fault {
                Fault::Undefined { .. } if hides_undefined => {}
                Fault::Undefined { name, wanted_at } => {
                    let position = *positions.entry(name).or_insert_with(|| {
                        undefined.push((name, Vec::new()));
                        undefined.len() - 1
                    });
                    undefined[position].1.extend(wanted_at);
                }
                Fault::Duplicate { first, second } => {
                    let name = self.program.files[first.file].object.symbols[first.symbol].name.to_string();
                    errors.push(LinkError::Duplicate {
                        name,
                        first: self.definition(first),
                        second: self.definition(second),
                    });
                }
                Fault::OutOfRange(piece, relocation) => {
                    let name = self.target(piece, relocation.target);
                    if out_of_range.insert(name) {
                        let place = Box::new(self.reference(piece, &relocation));
                        errors.push(LinkError::OutOfRange { name: name.to_owned(), place });
                    }
                }
                Fault::ThreadLocalMismatch(piece, relocation) => {
                    let name = self.target(piece, relocation.target).to_owned();
                    errors.push(LinkError::ThreadLocalMismatch {
                        name,
                        place: Box::new(self.reference(piece, &relocation)),
                    });
                }
                // The cure is to compile the file anew, so one error for each is enough.
                Fault::Unloadable(piece, relocation, obstacle) => {
                    if unloadable_files.insert(self.program.pieces[piece].file) {
                        errors.push(LinkError::Unloadable {
                            name: self.target(piece, relocation.target).to_owned(),
                            place: Box::new(self.reference(piece, &relocation)),
                            relocation: relocation.kind,
                            obstacle,
                        });
                    }
                }
                Fault::WantedByLibrary { name, library } => {
                    errors.push(LinkError::WantedByLibrary { name: name.to_owned(), library: library.to_owned() });
                }
                Fault::TooLarge { largest } => {
                    let size = self.program.pieces[largest].section.size;
                    errors.push(LinkError::TooLarge { largest: Box::new(self.place(largest, 0)), size });
                }
                Fault::Unreadable { file, error } => errors.push(LinkError::Unreadable { file, error }),
            }
        }
        let position = |&(piece, relocation): &(PieceId, Relocation)| (piece, relocation.offset);
        undefined.iter_mut().for_each(|(_, references)| references.sort_by_key(position));
        undefined.sort_by_key(|(_, references)| references.first().map(position));
        errors.extend(undefined.into_iter().map(|(name, references)| {
            let mut wanted_by: Vec<Place> = references.iter().map(|(piece, at)| self.reference(*piece, at)).collect();
            wanted_by.dedup();
            LinkError::Undefined { name: name.to_owned(), wanted_by }
        }));
        errors
    }

    fn place(&self, piece: PieceId, offset: u64) -> Place {
        let file = self.program.file_of(piece);
        Place {
            origin: file.origin,
            file: file.object.name.to_string(),
            symbol: None,
            section: Some(SectionId::new(piece.index() - file.first_piece.index())),
            within: self.around(piece, offset).map(str::to_owned),
        }
    }

    fn reference(&self, piece: PieceId, relocation: &Relocation) -> Place {
        let symbol = if let Target::Symbol(symbol) = relocation.target { Some(symbol) } else { None };
        Place { symbol, ..self.place(piece, relocation.offset.into()) }
    }

    fn definition(&self, global: Global) -> Box<Place> {
        let File { object, origin, .. } = self.program.files[global.file];
        let section = match object.symbols[global.symbol].definition {
            Definition::InSection { section, .. } => Some(section),
            _ => None,
        };
        Box::new(Place { origin, file: object.name.to_string(), symbol: Some(global.symbol), section, within: None })
    }
}
