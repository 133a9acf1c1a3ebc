//! Evaluating expressions: for a value, into memory, for their effects, or as the function's result.

use super::defer::Departure;
use super::*;
use crate::kl::constant;
use crate::kl::pool::Run;
use crate::kl::program::GlobalId;

/// Where the value of an expression goes.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Discard,
    /// Memory that nothing reads or writes meanwhile.
    Into(Memory),
    Return,
}

impl Lowerer<'_, '_, '_> {
    /// Evaluates an expression. A small value comes in scalars.
    #[inline]
    pub(super) fn value(&mut self, id: NodeId) -> Value {
        let value = self.locate(id);
        self.load(value, self.ty(id))
    }

    #[inline]
    pub(super) fn scalar(&mut self, id: NodeId) -> Operand {
        self.value(id).first()
    }

    /// Evaluates an expression whose value must outlast `writes`.
    #[inline]
    pub(super) fn lasting(&mut self, id: NodeId, writes: Writes) -> Value {
        let value = self.locate(id);
        self.snapshot(value, self.ty(id), writes)
    }

    /// Evaluates an expression, but if it is a place, only as far as finding it.
    pub(super) fn locate(&mut self, id: NodeId) -> Value {
        let node = &self.tree[id];
        let ty = node.ty;
        match node.kind {
            Kind::Int(bits) if ty.is_wide() => self.wide(bits.into()),
            Kind::Wide(halves) => self.wide(halves.bits().cast_signed()),
            Kind::Int(bits) => Value::one(self.builder.int(ty.scalar().unwrap_or(Type::I64), bits)),
            Kind::Float(value) => Value::one(self.float(ty, value)),
            Kind::Str(text) => Value::Scalars(self.string(text)),
            Kind::Local(local) => {
                self.builder.pos = node.pos;
                self.family.locals[local].expect("a variable is bound before it is used")
            }
            Kind::Global(global) => self.global(global, ty),
            Kind::Field(base, number) => {
                let whole = self.locate(base);
                self.builder.pos = node.pos;
                self.field(whole, self.ty(base), 0, number)
            }
            Kind::Header(..) | Kind::Dereference(_) | Kind::Index(..) | Kind::Entry(..) => self.indirect_place(node),
            Kind::Binary(op, ..) if op.is_logical() => self.truth(id),
            Kind::Binary(..) => self.chain(id),
            Kind::Negate(operand) | Kind::Complement(operand) if ty.is_wide() => self.wide_unary(node, operand),
            Kind::Negate(operand) | Kind::Not(operand) | Kind::Complement(operand) => {
                Value::one(self.unary(node, operand))
            }
            Kind::Convert(operand) => self.conversion(operand, node),
            Kind::Construct(variant, fields) if self.is_small(ty) => {
                let tree = self.tree;
                let fields: SmallVec<[_; 4]> =
                    tree[fields].iter().map(|&(number, field)| (number, self.value(field))).collect();
                self.assemble(ty, variant, &fields)
            }
            Kind::Elements(_) | Kind::Repeat(..) if self.shape(ty) == Shape::List => Value::one(self.new_list(node)),
            Kind::Slice(text, start, end) => self.slice(text, start, end, node.pos),
            Kind::New(value) => Value::one(self.new_object(value, node.pos)),
            Kind::Format(sink, pieces) => self.format(sink, pieces, node),
            Kind::Call(..) | Kind::CallValue(_) => self.call(node, None),
            Kind::Intrinsic(intrinsic, arguments) => self.intrinsic(intrinsic, arguments, node),
            Kind::Function(instance) => {
                Value::two(self.emitter.symbol(self.program, Work::Adapter(instance)).into(), Operand::ZERO)
            }
            Kind::Code(instance) => Value::one(self.emitter.symbol(self.program, Work::Function(instance)).into()),
            Kind::Callback(instance) => {
                let work = if self.is_foreign(instance) { Work::Function(instance) } else { Work::Callback(instance) };
                Value::one(self.emitter.symbol(self.program, work).into())
            }
            Kind::Closure(closure) => self.closure(closure),
            Kind::AddressOf(place) => Value::one(self.address_of(place)),
            Kind::Uninitialised => self.arbitrary(ty),
            Kind::Block(statements, Some(value)) if !self.has_defers(statements) => {
                self.statements(statements, node.writes);
                self.locate(value)
            }
            Kind::Error | Kind::Ignored | Kind::Lend(_) | Kind::Matches(..) => unreachable!("it is not a value"),
            _ if ty == Ty::UNIT || ty == Ty::NEVER => {
                self.deliver(id, Target::Discard);
                Value::NOTHING
            }
            _ => {
                let memory = self.temporary(ty);
                self.deliver(id, Target::Into(memory));
                Value::Memory(memory)
            }
        }
    }

    pub(super) fn float(&mut self, ty: Ty, value: f64) -> Operand {
        self.builder.function.constant(match ty {
            Ty::F32 => Constant::F32((value as f32).to_bits()),
            _ => Constant::F64(value.to_bits()),
        })
    }

    fn global(&mut self, global: GlobalId, ty: Ty) -> Value {
        let is_constant = self.program.globals[global].is_constant;
        match is_constant.then(|| self.program.global_value(global)).and_then(|value| self.small_constant(&value, ty)) {
            Some(value) => value,
            None => {
                let address = self.address_of_global(global);
                let memory = Memory::at(address, if is_constant { Writes::NOTHING } else { Writes::of_static(global) });
                // C tells memory apart by types of its own.
                let global = &self.program.globals[global];
                let is_shared_with_c = global.is_extern() && !self.program.is_library(global.module);
                Value::Memory(Memory { alias: is_shared_with_c.then_some(ir::AliasClass::ANY), ..memory })
            }
        }
    }

    fn small_constant(&mut self, value: &constant::Value, ty: Ty) -> Option<Value> {
        Some(match *value {
            constant::Value::Int(value) if ty.is_wide() => self.wide(value),
            constant::Value::Int(value) => {
                Value::one(self.builder.int(ty.scalar().unwrap_or(Type::POINTER), value as i64))
            }
            constant::Value::Float(value) => Value::one(self.float(ty, value)),
            constant::Value::Str(text) => Value::Scalars(self.string(text)),
            constant::Value::Record(variant, ref fields) if self.is_small(ty) => {
                let types = self.program.field_types(ty, variant);
                let field = |((number, field), ty)| Some((number, self.small_constant(field, ty)?));
                let fields: Vec<_> = (0..).zip(fields.iter()).zip(types).map(field).collect::<Option<_>>()?;
                self.assemble(ty, variant, &fields)
            }
            _ => return None,
        })
    }

    /// Evaluates an expression and sends its value to `target`. Branches each do that for themselves.
    pub(super) fn deliver(&mut self, id: NodeId, target: Target) {
        let node = &self.tree[id];
        self.builder.pos = node.pos;
        match (node.kind, target, self.exit) {
            (Kind::Block(statements, value), ..) if self.has_defers(statements) => {
                self.deferring_block(node, statements, value, target)
            }
            (Kind::While(id, None, body), ..) if node.ty != Ty::UNIT && node.ty != Ty::NEVER => {
                let result = self.temporary(node.ty);
                self.while_loop(id, None, body, Target::Into(result));
                self.send(Value::Memory(result), node.ty, target);
            }
            (Kind::Block(statements, value), ..) => {
                self.statements(statements, node.writes);
                if let Target::Return = target {
                    self.builder.pos = Pos(node.span.end.0.saturating_sub(1).max(node.span.start.0));
                }
                match value {
                    Some(value) => self.deliver(value, target),
                    None if node.ty == Ty::UNIT => self.deliver_unit(target),
                    None => {}
                }
            }
            (Kind::If(branches, otherwise), ..) => self.if_chain(branches, otherwise, target),
            (Kind::Match(subject, arms), ..) => self.match_arms(subject, arms, target),
            (Kind::Convert(operand), ..) if self.ty(operand) == Ty::NEVER => self.deliver(operand, Target::Discard),
            _ if self.statement(node) => self.deliver_unit(if node.ty == Ty::NEVER { Target::Discard } else { target }),
            (_, Target::Discard, _) => self.discard(id),
            (_, Target::Into(memory), _) => self.build_in(id, memory),
            (_, Target::Return, Exit::Memory(memory)) => {
                self.build_in(id, memory);
                self.builder.ret(&[]);
            }
            (_, Target::Return, _) => {
                let value = self.value(id);
                self.return_value(value, node.ty);
            }
        }
        if node.ty == Ty::NEVER {
            self.unreachable();
        }
    }

    /// Sends a value that has been worked out to `target`.
    pub(super) fn send(&mut self, value: Value, ty: Ty, target: Target) {
        match (target, self.exit) {
            (Target::Discard, _) => {}
            (Target::Into(memory), _) => self.store(value, ty, memory),
            (Target::Return, Exit::Memory(memory)) => {
                self.store(value, ty, memory);
                self.builder.ret(&[]);
            }
            (Target::Return, _) => {
                let value = self.load(value, ty);
                self.return_value(value, ty);
            }
        }
    }

    pub(super) fn deliver_unit(&mut self, target: Target) {
        if let Target::Return = target {
            self.return_value(Value::NOTHING, Ty::UNIT);
        }
    }

    fn discard(&mut self, id: NodeId) {
        let tree = self.tree;
        match tree[id].kind {
            Kind::Construct(_, fields) => tree[fields].iter().for_each(|field| self.deliver(field.1, Target::Discard)),
            _ => _ = self.locate(id),
        }
    }

    pub(super) fn statements(&mut self, statements: Run<NodeId>, writes: Writes) {
        let tree = self.tree;
        for &statement in &tree[statements] {
            self.block_writes = writes;
            self.deliver(statement, Target::Discard);
        }
    }

    /// Lowers `node` if it is one that never has a value, and says whether it was.
    fn statement(&mut self, node: &Node) -> bool {
        match node.kind {
            Kind::Let(pattern, value, otherwise) => self.let_statement(pattern, value, otherwise),
            Kind::Assign(target, value) => self.assign(target, value, node),
            Kind::Update(op, target, value) => self.update(op, target, value, node),
            Kind::While(id, condition, body) => self.while_loop(id, condition, body, Target::Discard),
            Kind::Count(id, count, body) => self.range_loop(id, &self.tree[count], body),
            Kind::Each { id, pattern, subject, body, is_numbered } => {
                self.sequence_loop(id, pattern, subject, body, is_numbered)
            }
            Kind::Break(id, value) => {
                let targets = self.targets_of(id);
                if let Some(value) = value {
                    self.deliver(value, targets.result);
                }
                self.depart(Departure::Jump { block: targets.exit, depth: targets.depth });
            }
            Kind::Continue(id) => {
                let targets = self.targets_of(id);
                self.depart(Departure::Jump { block: targets.next, depth: targets.depth });
            }
            Kind::Return(value) => self.return_statement(value),
            Kind::Defer(body) => self.defer(body),
            _ => return false,
        }
        true
    }

    /// Makes a large value directly in `memory` if it is a literal or a call, and otherwise copies it there.
    fn build_in(&mut self, id: NodeId, memory: Memory) {
        let (tree, node) = (self.tree, &self.tree[id]);
        match node.kind {
            Kind::Uninitialised => {}
            Kind::Construct(variant, fields) if !self.is_small(node.ty) => {
                for &(number, field) in &tree[fields] {
                    let part = self.field(Value::Memory(memory), node.ty, variant, number);
                    let part = self.in_memory(part, tree[field].ty);
                    self.deliver(field, Target::Into(part));
                }
                self.store_tag(memory, node.ty, variant);
            }
            Kind::Elements(_) | Kind::Repeat(..) if let Shape::Array(length) = self.shape(node.ty) => {
                let length = self.word(length);
                self.fill_elements(node, length, memory);
            }
            Kind::Call(..) | Kind::CallValue(_) if !self.is_small(node.ty) => _ = self.call(node, Some(memory)),
            _ => {
                let value = self.value(id);
                self.store(value, node.ty, memory);
            }
        }
    }

    /// `new value`
    fn new_object(&mut self, value: NodeId, pos: Pos) -> Operand {
        let (ty, layout) = (self.ty(value), self.layout(self.ty(value)));
        // The collector does not mind memory that is not filled yet, so a large value is made in place.
        let small = layout.pieces.is_some().then(|| self.value(value));
        self.builder.pos = pos;
        let object = Memory::at(self.allocate(&layout), Writes::NOTHING);
        match small {
            Some(small) => self.store(small, ty, object),
            None => self.deliver(value, Target::Into(object)),
        }
        object.base
    }
}
