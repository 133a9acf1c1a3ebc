//! Rewrites every way of reaching a thread-local variable into the quickest (Drepper, "ELF Handling For Thread-Local
//! Storage", 5.5).
//!
//! Code that might be part of a shared library looks its variables up at run time. An executable's own lie at a
//! known distance below the thread pointer, so an immediate operand will do: the local-exec model. Those of the
//! libraries that it starts with lie at a fixed distance too, which it loads from the global offset table: the
//! initial-exec model.

use crate::RelocationKind::*;
use crate::read::unsupported;
use crate::*;

/// `mov rax, fs:[0]`: the first word at the thread pointer is the pointer itself.
const LOAD_THREAD_POINTER: [u8; 9] = [0x64, 0x48, 0x8b, 0x04, 0x25, 0, 0, 0, 0];
/// `lea rax, [rax + offset]`
const ADD_OFFSET: [u8; 7] = [0x48, 0x8d, 0x80, 0, 0, 0, 0];
/// `add rax, [rip + entry]`
const ADD_ENTRY: [u8; 7] = [0x48, 0x03, 0x05, 0, 0, 0, 0];
const NOP: u8 = 0x90;

pub fn needs_relaxing(kind: RelocationKind) -> bool {
    matches!(kind, GotThreadOffset32 | GeneralDynamic32 | LocalDynamic32 | Descriptor32 | DescriptorCall)
}

/// A copy of an executable's section, with the quickest code for each variable.
pub fn relax(section: &Section<'_>, is_imported: impl Fn(Target) -> bool) -> Result<Section<'static>, ReadError> {
    let mut sorted = section.relocations.clone();
    sorted.sort_by_key(|relocation| relocation.offset);
    let mut unread = sorted.into_iter();
    let (mut code, mut relocations) = (section.bytes.to_vec(), Vec::new());
    while let Some(relocation) = unread.next() {
        let field = relocation.offset as usize;
        // The old field was relative to its own end, which the addend allowed for.
        let immediate = |field: usize| Relocation {
            offset: field as u32,
            kind: ThreadOffset32,
            addend: relocation.addend.wrapping_add(4),
            ..relocation
        };
        let from_table = |field: usize| Relocation { offset: field as u32, kind: GotThreadOffset32, ..relocation };
        match relocation.kind {
            GotThreadOffset32 if is_imported(relocation.target) => relocations.push(relocation),
            Descriptor32 if is_imported(relocation.target) => {
                // `lea` becomes `mov`.
                let [.., opcode @ 0x8d, _] = &mut code[..field] else { return unknown_sequence() };
                *opcode = 0x8b;
                relocations.push(from_table(field));
            }
            GeneralDynamic32 if is_imported(relocation.target) => {
                let new = [&LOAD_THREAD_POINTER[..], &ADD_ENTRY].concat();
                relocations.push(from_table(replace_call(&mut code, field, unread.next(), &new)? - 4));
            }
            GotThreadOffset32 | Descriptor32 => {
                use_immediate(&mut code[..field])?;
                relocations.push(immediate(field));
            }
            GeneralDynamic32 => {
                let end =
                    replace_call(&mut code, field, unread.next(), &[&LOAD_THREAD_POINTER[..], &ADD_OFFSET].concat())?;
                relocations.push(immediate(end - 4));
            }
            LocalDynamic32 => _ = replace_call(&mut code, field, unread.next(), &LOAD_THREAD_POINTER)?,
            DescriptorCall => code[field..field + 2].copy_from_slice(&[0x66, NOP]),
            _ => relocations.push(relocation),
        }
    }
    let name = section.name.as_deref().map(|name| name.to_owned().into());
    Ok(Section { name, bytes: code.into(), relocations, ..*section })
}

/// Makes the instruction that ends `code` take an immediate operand in place of one relative to `rip`.
fn use_immediate(code: &mut [u8]) -> Result<(), ReadError> {
    let Some([rex @ (0x48 | 0x4c), opcode, modrm]) = code.last_chunk_mut() else { return unknown_sequence() };
    *opcode = match *opcode {
        // `mov` and `lea` become `mov`, and `add` stays `add`.
        0x8b | 0x8d => 0xc7,
        0x03 => 0x81,
        _ => return unknown_sequence(),
    };
    // The register moves from ModRM's `reg` field to its `rm` field, and its fourth bit from REX.R to REX.B.
    *rex = 0x48 | (*rex >> 2 & 1);
    *modrm = 0xc0 | (*modrm >> 3 & 7);
    Ok(())
}

/// Writes `new` over `lea rdi, [field]` and the call of `__tls_get_addr` that follows, and returns where `new` ends.
fn replace_call(code: &mut [u8], field: usize, call: Option<Relocation>, new: &[u8]) -> Result<usize, ReadError> {
    let Some(call) = call else { return unknown_sequence() };
    let is_large_model = call.kind == CallFromGot64;
    // The large code model goes on with `add rax, got` and `call rax`.
    let end = call.offset as usize + call.kind.width() + if is_large_model { 5 } else { 0 };
    let start = match code[..field] {
        // Compilers pad the sequence with prefixes where the replacement would not fit.
        [.., 0x66, 0x48, 0x8d, 0x3d] if end + 3 - field < new.len() => field - 4,
        [.., 0x48, 0x8d, 0x3d] => field - 3,
        _ => return unknown_sequence(),
    };
    match code.get_mut(start..end) {
        Some(old) if old.len() >= new.len() => {
            old.fill(NOP);
            old[..new.len()].copy_from_slice(new);
            Ok(start + new.len())
        }
        _ => unknown_sequence(),
    }
}

fn unknown_sequence<T>() -> Result<T, ReadError> {
    unsupported("reaching a thread-local variable with other instructions than the psABI's")
}
