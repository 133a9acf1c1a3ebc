//! The attributes `naked` and `ifunc`. Either function has no frame, and so becomes assembly at file scope.

use super::*;
use crate::c::attributes::Marks;
use crate::c::globals::GlobalFlags;

impl Checker<'_> {
    pub fn is_naked(&self, name: Name, declarator: &Declarator) -> bool {
        let was_naked = self.linked.get(&name).is_some_and(|&id| self.globals[id].attributes.has(Marks::NAKED));
        was_naked || declarator.attributes.has(Marks::NAKED)
    }

    /// Defines a declared function as exactly these instructions.
    pub fn define_in_assembly(&mut self, id: GlobalId, instructions: &str) {
        let global = &self.globals[id];
        let Some(name) = global.attributes.symbol_name.or(global.name) else { return };
        let name = self.text(name);
        let section = global.attributes.section.map_or(".text", |section| self.text(section));
        let align = global.attributes.align.max(16);
        let binding = if global.has(GlobalFlags::STATIC) {
            String::new()
        } else if global.attributes.has(Marks::WEAK) {
            format!(".weak {name}")
        } else {
            format!(".globl {name}")
        };
        let text = format!(
            ".pushsection {section}, \"ax\"\n.balign {align}\n{binding}\n.type {name}, @function\n\
             {name}:\n{instructions}\n.size {name}, . - {name}\n.popsection"
        );
        self.file_assembly(&text, global.span);
    }

    /// An `ifunc` jumps through a pointer, which its resolver fills before any of the program's constructors runs.
    pub fn define_indirect_functions(&mut self) {
        for id in self.globals.all.indices() {
            let global = &mut self.globals[id];
            if !global.attributes.has(Marks::INDIRECT) {
                continue;
            }
            let (span, ty) = (global.span, global.ty);
            let Some(resolver) = global.attributes.alias.take().filter(|_| self.types.is_function(ty)) else {
                self.error(span, "`ifunc` is for a function, and takes the name of its resolver");
                continue;
            };
            let (resolver, number) = (self.text(resolver), id.index());
            let own_syntax = if self.assembly_dialect() == Dialect::Intel { ".intel_syntax noprefix" } else { "" };
            let instructions = format!(
                ".att_syntax
                    jmp *.Lchosen{number}(%rip)
                .Lchoose{number}:
                    push %rax
                    call {resolver}@PLT
                    mov %rax, .Lchosen{number}(%rip)
                    pop %rax
                    ret
                .pushsection .data; .balign 8; .Lchosen{number}: .quad 0; .popsection
                .pushsection .init_array.00000, \"aw\"; .balign 8; .quad .Lchoose{number}; .popsection
                {own_syntax}"
            );
            self.define_in_assembly(id, &instructions);
        }
    }
}
