//! A word that is put together from neighbouring bytes of memory, or from those of one value in reverse.

use super::origins::{Origin, Run, origins_of, run_in_temp};
use super::{Writer, common_class};
use crate::ir::*;
use crate::opt::Context;
use crate::opt::analysis::Defs;
use crate::opt::edit::{Insertions, Substitution};
use crate::opt::tuning::merge_bytes::MAX_DISTANCE;

pub fn run(function: &mut Function, context: &mut Context) -> bool {
    let shifts_bytes = |quad: &Quad| quad.op == Op::ShiftLeft && quad.arg2.as_small().is_some_and(|bits| bits % 8 == 0);
    if !function.all_quads().any(shifts_bytes) {
        return false;
    }
    let defs = context.defs(function);
    let mut words = Vec::new();
    for &block in &function.order {
        for (index, quad) in function.without_nops(function.blocks[block].range()) {
            if matches!(quad.op, Op::Or | Op::Xor | Op::Add) && quad.ty.is_integer() {
                words.extend(find_word(function, &defs, index));
            }
        }
    }
    // The first half of a word is a word too. It is rewritten all the same, and `dead-code` then drops it.
    let (mut insertions, mut substitution) = (Insertions::default(), Substitution::default());
    for word in &words {
        let value = write_word(function, &mut insertions, word);
        substitution.replace(function.quads[word.index].defined().expect("it is arithmetic"), value);
    }
    insertions.apply(function);
    substitution.apply(function);
    !words.is_empty()
}

/// A quad whose low bytes all come from one place, while any others are zero.
struct Word {
    index: usize,
    /// What those low bytes fill.
    ty: Type,
    source: Source,
    run: Run,
}

enum Source {
    Temp(TempId),
    /// The last of the loads, with a class that serves for all.
    Memory {
        index: usize,
        load: Quad,
    },
}

fn find_word(function: &Function, defs: &Defs, index: usize) -> Option<Word> {
    let origins = origins_of(function, defs, function.quads[index].defined()?);
    let size = origins.iter().rposition(|&origin| origin != Origin::Zero)? + 1;
    let ty = Type::integer(size as u32).filter(|_| size > 1)?;
    let (source, run) = match run_in_temp(&origins[..size]) {
        Some((temp, run)) if run.is_reversed => (Source::Temp(temp), run),
        Some(_) => return None,
        None => run_in_memory(function, defs, &origins[..size])?,
    };
    Some(Word { index, ty, source, run })
}

/// The loads must be in one block, and all see the same memory.
fn run_in_memory(function: &Function, defs: &Defs, origins: &[Origin]) -> Option<(Source, Run)> {
    let (mut places, mut offsets) = (Vec::new(), Vec::new());
    for &origin in origins {
        let Origin::Byte(temp, number) = origin else { return None };
        let load = defs.made_by(function, Op::Load, temp.into()).filter(Quad::is_plain)?;
        places.push(defs.get(temp.into())?);
        offsets.push(load.arg2.as_small()?.checked_add(number)?);
    }
    let run = Run::of(&offsets)?;
    places.sort_by_key(|place| place.index());
    let (first, last) = (places[0], places[places.len() - 1]);
    let mut load = function.quads[last.index()];
    for place in &places {
        let other = &function.quads[place.index()];
        if place.block != last.block || other.arg1 != load.arg1 || other.flags != load.flags {
            return None;
        }
        load.alias = common_class(load.alias, other.alias);
    }
    let between = &function.quads[first.index()..last.index()];
    let may_write = |quad: &Quad| quad.op.writes_memory() || !quad.is_plain();
    if between.len() > MAX_DISTANCE || between.iter().any(may_write) {
        return None;
    }
    Some((Source::Memory { index: last.index(), load }, run))
}

fn write_word(function: &mut Function, insertions: &mut Insertions, word: &Word) -> Operand {
    let to = function.quads[word.index].ty;
    let mut writer = Writer { function, insertions, index: word.index };
    let mut value = match word.source {
        Source::Temp(temp) => writer.bytes_of(temp, word.run.lowest, word.ty),
        // By the last load, the program has read every byte, so this one cannot fault where it did not.
        Source::Memory { index, load } => {
            let offset = writer.function.int(Type::I32, word.run.lowest.into());
            writer.insertions.define(writer.function, index, Quad { ty: word.ty, arg2: offset, ..load }, word.ty)
        }
    };
    if word.run.is_reversed {
        value = writer.swapped(value, word.ty);
    }
    if word.ty == to { value } else { writer.unary(Op::ZeroExtend, word.ty, value, to) }
}
