//! GNU's `asm` statement (GCC's manual, "Extended Asm").
//!
//! Assembly in quads has operands in registers, in memory and in the instruction, and nothing else. Whatever more C
//! offers is spelt out here, with variables of the compiler's own and a few instructions around the template:
//!
//! | written | the template gains | and C does |
//! |---|---|---|
//! | `"+r"(x)` | | passes `x` as a second operand, tied to the first |
//! | `"=@ccz"(x)` | `setz %0` | `x = byte` |
//! | `"t"(x)` | `fldt %0` | `copy = x`, and passes `copy` in memory |
//! | `"r"(a_double)` | | `copy = a_double`, and passes `*(long *)&copy` |
//! | `jc %l[out]` | `jc .L1 ... .L1: mov $1, %0` | `if (taken == 1) goto out` |

mod file;
mod functions;
mod location;
mod macros;
mod template;
mod versions;

pub use file::FileText;
use location::{Access, Location, Request};

use super::*;
use crate::ir::Op;
use crate::ir::assembly::{Assembly, Constraint, Dialect, Registers};

/// GCC's limit, which counts each operand with a `+` twice.
const MAX_OPERANDS: usize = 30;

/// A statement as it is written.
#[derive(Debug, Default)]
pub struct AssemblyStatement {
    pub keyword: Span,
    pub is_volatile: bool,
    /// It has no colon, so its text is no template, and a `%` in it is only that.
    pub is_basic: bool,
    pub template: String,
    pub template_span: Span,
    /// The outputs, and then the inputs.
    pub operands: Vec<AssemblyOperand>,
    pub output_count: usize,
    pub clobbers: Vec<(String, Span)>,
    pub labels: Vec<Name>,
}

#[derive(Debug)]
pub struct AssemblyOperand {
    pub name: Option<Name>,
    pub constraint: String,
    /// Of the constraint.
    pub span: Span,
    pub value: ExprId,
}

pub struct CheckedAssembly {
    pub effect: ExprId,
    /// For each label, what says afterwards that the statement has jumped there.
    pub jump_conditions: Vec<ExprId>,
}

#[derive(Default)]
struct Clobbers {
    registers: Registers,
    memory: bool,
    /// The places on the x87 stack, counted from its top.
    x87: Vec<usize>,
}

/// An operand as quads will have it. An output is an lvalue, and memory is its address.
struct Passed {
    constraint: String,
    value: ExprId,
}

/// What a statement is being turned into.
#[derive(Default)]
struct Translation {
    /// One for each written operand, so that those keep their numbers.
    operands: Vec<Passed>,
    /// Those that the source does not show.
    hidden: Vec<Passed>,
    /// Assignments to make around the statement.
    before: Vec<ExprId>,
    after: Vec<ExprId>,
}

impl Checker<'_> {
    pub fn assembly(&mut self, statement: &AssemblyStatement) -> Option<CheckedAssembly> {
        if statement.operands.iter().any(|operand| self.ty(operand.value).is_error()) {
            return None;
        }
        // Headers have inline functions for every processor, most of them unused.
        self.translate_assembly(statement).map_err(|error| self.refuse_if_needed(error)).ok()
    }

    fn assembly_dialect(&self) -> Dialect {
        if self.options.dialect().has_intel_assembly { Dialect::Intel } else { Dialect::Att }
    }

    fn translate_assembly(&mut self, statement: &AssemblyStatement) -> Result<CheckedAssembly, Diagnostic> {
        let span = statement.keyword;
        let clobbers = read_clobbers(&statement.clobbers)?;
        if statement.operands.len() > MAX_OPERANDS {
            return Err(Diagnostic::error(span, format!("an `asm` is limited to {MAX_OPERANDS} operands")));
        }
        let is_only_a_barrier = statement.template.trim().is_empty()
            && statement.operands.is_empty()
            && statement.labels.is_empty()
            && clobbers.registers.is_empty();
        if is_only_a_barrier {
            return Ok(CheckedAssembly { effect: self.quad(Op::Fence, &[], Ty::VOID, span), jump_conditions: vec![] });
        }

        if statement.template.contains(".symver") {
            return Err(Diagnostic::error(span, "`.symver` is supported only in `asm` at file scope"));
        }
        let requests = self.locate_operands(statement, &clobbers)?;
        let mut translation = Translation::default();
        for (operand, request) in statement.operands.iter().zip(&requests) {
            self.pass_operand(operand.value, request, &mut translation);
        }
        let jump_conditions = self.pass_label_number(statement, &mut translation);
        let Translation { mut operands, hidden, mut before, after } = translation;
        operands.extend(hidden);
        let mut template = self.full_template(statement, &requests, &clobbers, operands.len())?;
        let macros = &mut self.file_assembly.macros;
        template.insert_str(0, &macros.needed_by(&statement.template));
        if statement.is_basic {
            macros.learn(&statement.template);
        } else if statement.template.contains('.') {
            macros.learn(&statement.template.replace("%%", "%"));
        }

        let mut arguments = vec![self.int(self.tree.assemblies.len() as i64, Ty::INT, span)];
        let mut constraints = Vec::new();
        for Passed { constraint, value } in operands {
            constraints.push(Constraint::parse(&constraint).map_err(|message| Diagnostic::error(span, message))?);
            arguments.push(value);
        }
        let is_pure = !statement.is_volatile
            && statement.output_count > 0
            && statement.labels.is_empty()
            && !clobbers.memory
            && !constraints.iter().any(Constraint::is_memory);
        let (dialect, clobbers) = (self.assembly_dialect(), clobbers.registers);
        let assembly = Assembly { template, dialect, operands: constraints, clobbers, names: Vec::new() };
        self.tree.assemblies.push(InlineAssembly { assembly, is_pure });

        before.push(self.intrinsic(Intrinsic::Assembly, &arguments, Ty::VOID, span));
        before.extend(after);
        let last = before.pop().expect("the statement itself is there");
        Ok(CheckedAssembly { effect: self.after(before, last), jump_conditions })
    }

    fn pass_operand(&mut self, value: ExprId, request: &Request, translation: &mut Translation) {
        let (number, access) = (translation.operands.len(), request.access);
        let output_prefix = if request.is_early { "=&" } else { "=" };
        let prefix = if access == Access::Read { "" } else { output_prefix };
        let passed = match request.location {
            Location::Memory => self.in_memory(value, self.types.size(self.ty(value))),
            Location::Frame => {
                let value = self.value(value);
                let copy = self.copy_for_assembly(value, self.ty(value), access, translation);
                self.in_memory(copy, self.types.size(self.ty(copy)))
            }
            Location::Register { ref letters, carrier } => {
                let value = match carrier {
                    Some(carrier) => {
                        let copy = self.copy_for_assembly(value, self.ty(value), access, translation);
                        self.part_of(copy, carrier, 0)
                    }
                    None if access == Access::Read => self.constant_or_value(value),
                    None => value,
                };
                if access == Access::Update {
                    translation.hidden.push(Passed { constraint: number.to_string(), value });
                }
                Passed { constraint: format!("{prefix}{letters}"), value }
            }
            Location::Constant(ref letters) => {
                Passed { constraint: letters.clone(), value: self.constant_or_value(value) }
            }
            Location::Pair => {
                let copy = self.copy_for_assembly(value, self.ty(value), access, translation);
                let [low, high] = [0, 1].map(|index| self.part_of(copy, Ty::SIZE, index));
                // Inputs in the same registers keep all others out of them, which is all that `&` asks.
                let prefix = if access == Access::Update { "=" } else { prefix };
                translation.hidden.push(Passed { constraint: format!("{prefix}d"), value: high });
                if access == Access::Update {
                    translation.hidden.push(Passed { constraint: "a".into(), value: low });
                    translation.hidden.push(Passed { constraint: "d".into(), value: high });
                }
                Passed { constraint: format!("{prefix}a"), value: low }
            }
            Location::Flag(_) => {
                Passed { constraint: "=r".into(), value: self.copy_for_assembly(value, Ty::BOOL, access, translation) }
            }
            Location::X87 { .. } => {
                let copy = self.copy_for_assembly(value, Ty::LONG_DOUBLE, access, translation);
                self.in_memory(copy, 10)
            }
        };
        translation.operands.push(passed);
    }

    fn in_memory(&mut self, object: ExprId, size: u64) -> Passed {
        Passed { constraint: format!("m:{size}"), value: self.address(object, self.span(object)) }
    }

    fn constant_or_value(&mut self, value: ExprId) -> ExprId {
        let value = self.value(value);
        self.as_literal(value, true).unwrap_or(value)
    }

    /// A variable of type `ty` that stands for an operand while the statement runs.
    fn copy_for_assembly(
        &mut self,
        mut value: ExprId,
        ty: Ty,
        access: Access,
        translation: &mut Translation,
    ) -> ExprId {
        let (span, own_type) = (self.span(value), self.ty(value));
        let is_variable = matches!(self.tree[value].kind, ExprKind::Local(_) | ExprKind::Global(_));
        if access != Access::Read && !is_variable && self.bit_width(value).is_none() {
            // Where an output goes is worked out once, and before the statement.
            let address = self.address(value, span);
            let address = self.hold(address, &mut translation.before);
            let any_object = self.types.with_may_alias(own_type);
            value = self.leaf(ExprKind::Deref(address), any_object, span);
        }
        let copy = self.hidden_variable(ty.unqualified(), span);
        if access != Access::Write {
            let assignment = self.assign(span, copy, value);
            translation.before.push(assignment);
        }
        if access != Access::Read {
            let assignment = self.assign(span, value, copy);
            translation.after.push(assignment);
        }
        copy
    }

    fn hidden_variable(&mut self, ty: Ty, span: Span) -> ExprId {
        let local = self.new_local(None, ty, span, LocalFlags::USED);
        self.leaf(ExprKind::Local(local), ty, span)
    }

    /// `((part *)&variable)[index]`
    fn part_of(&mut self, variable: ExprId, part: Ty, index: i64) -> ExprId {
        let (span, part) = (self.span(variable), self.types.with_may_alias(part));
        let (address, pointer) = (self.address(variable, span), self.types.pointer_to(part));
        let (first, index) = (self.cast(pointer, address, span), self.int(index, Ty::LONG, span));
        self.index(span, first, index)
    }

    /// Adds the last output of an `asm goto`, which numbers the label that was taken, from 1.
    fn pass_label_number(&mut self, statement: &AssemblyStatement, translation: &mut Translation) -> Vec<ExprId> {
        let (span, mut conditions) = (statement.keyword, Vec::new());
        if !statement.labels.is_empty() {
            let taken = self.hidden_variable(Ty::INT, span);
            translation.hidden.push(Passed { constraint: "=r".into(), value: taken });
            for number in 1..=statement.labels.len() {
                let number = self.int(number as i64, Ty::INT, span);
                conditions.push(self.binary(BinaryOp::Eq, span, taken, number));
            }
        }
        conditions
    }

    /// GNU's `register long x asm("r10")`, which says where `x` is whenever it is an operand of assembly.
    #[cold]
    pub(super) fn name_register(&mut self, local: LocalId, name: Name) {
        let Local { span, flags, .. } = self.tree.locals[local];
        if !flags.contains(LocalFlags::REGISTER) {
            return self.warn(span, "only a `register` variable can be given a register, so this `asm` is ignored");
        }
        let name = self.text(name).trim_start_matches(['%', '#']).to_owned();
        let error = match Registers::named(&name) {
            Some(Registers::STACK_POINTER) => Diagnostic::error(span, "a variable in `rsp` is not supported")
                .help("read the stack pointer with `asm(\"mov %%rsp, %0\" : \"=r\"(variable))`"),
            Some(_) => return self.tree.named_registers.push((local, name)),
            None => Diagnostic::error(span, format!("`{name}` is not a register that can hold a variable")),
        };
        self.refuse_if_needed(error);
    }
}

fn read_clobbers(names: &[(String, Span)]) -> Result<Clobbers, Diagnostic> {
    let mut clobbers = Clobbers::default();
    for (name, span) in names {
        match name.trim_start_matches(['%', '#']).as_bytes() {
            b"memory" => clobbers.memory = true,
            b"st" => clobbers.x87.push(0),
            [b's', b't', b'(', digit @ b'0'..=b'7', b')'] => clobbers.x87.push(usize::from(digit - b'0')),
            // gcc's own numbers, which some programs write in the belief that they name operands.
            [digit @ b'0'..=b'5'] => {
                let name = ["rax", "rdx", "rcx", "rbx", "rsi", "rdi"][usize::from(digit - b'0')];
                clobbers.registers.0 |= Registers::named(name).expect("this is a register").0;
            }
            // The compiler keeps nothing in these across a statement.
            b"" | b"cc" | b"flags" | b"fpsr" | b"fpcr" | b"dirflag" | b"redzone" => {}
            [b'm', b'm', b'0'..=b'7'] | [b'k', b'0'..=b'7'] => {}
            _ => match Registers::named(name.trim_start_matches(['%', '#'])) {
                // Whatever a statement says, it has to leave the stack pointer as it was.
                Some(Registers::STACK_POINTER) => {}
                Some(register) => clobbers.registers.0 |= register.0,
                None => return Err(Diagnostic::error(*span, format!("`{name}` is not a register that klc knows"))),
            },
        }
    }
    Ok(clobbers)
}
