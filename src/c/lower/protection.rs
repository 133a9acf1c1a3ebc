//! Chooses the functions that `-fstack-protector` and its like guard.

use super::*;

/// An array of characters is taken for a buffer from this many bytes on, as in gcc.
const LEAST_BUFFER_SIZE: u64 = 8;

pub fn is_needed(context: Context, marks: Marks, function: &Function) -> bool {
    let (types, locals) = (context.types, &context.tree.locals);
    let protection = context.options.dialect().protection;
    let allocates = || function.all_quads().any(|quad| quad.op == Op::Alloca);
    let is_exposed = |local: &Local| local.flags.contains(LocalFlags::ADDRESSED) || types.is_array(local.ty);
    match protection {
        _ if marks.contains(Marks::NEVER_PROTECT_STACK) => false,
        _ if marks.contains(Marks::PROTECT_STACK) => true,
        Protection::None | Protection::Marked => false,
        Protection::CharArrays => locals.iter().any(|local| holds_buffer(types, local.ty)) || allocates(),
        Protection::Strong => locals.iter().any(is_exposed) || allocates(),
        Protection::All => true,
    }
}

fn holds_buffer(types: &Types, ty: Ty) -> bool {
    match types.kind(ty) {
        Kind::Array if types.size(types.element(ty)) == 1 => types.size(ty) >= LEAST_BUFFER_SIZE,
        Kind::Array => holds_buffer(types, types.element(ty)),
        Kind::Record(id) => types.records[id].members().any(|member| holds_buffer(types, types.members[member].ty)),
        _ => false,
    }
}
