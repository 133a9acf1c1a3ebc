//! Statements and the variables that they declare.

use super::*;

/// A range of more cases than this is tested by itself, rather than listed.
const MAX_LISTED_RANGE: i128 = 128;

impl Lowerer<'_> {
    /// Lowers the whole function. Gives the block in which control falls off its end, if there is one.
    pub(super) fn body(&mut self) -> Option<BlockId> {
        self.parameters();
        for &(global, Item { offset, kind }) in &self.tree.late_items {
            let place = Place::at(self.globals.symbol(global, Pos::NONE)).plus(offset as i64);
            if let ItemKind::Value(value, _) = kind {
                self.store_into(value, place);
            }
        }
        self.sequence(self.tree.body);
        self.at(self.tree.end.start);
        let last_block = self.builder.open_block();
        self.return_value(None);
        self.computed_jumps();
        last_block
    }

    pub(super) fn sequence(&mut self, mut next: Sequence) {
        while let Some(id) = next {
            let statement = &self.tree.statements[id];
            self.statement(statement);
            next = statement.next;
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        self.at(statement.span.start);
        match statement.kind {
            StmtKind::Block(first) => {
                let outer = self.guard;
                self.sequence(first);
                self.leave_scope(outer);
            }
            StmtKind::Declare(local, initialiser) => self.declare(local, initialiser),
            StmtKind::If { .. } => self.if_chain(statement),
            StmtKind::Loop(ref iteration) => self.iteration(iteration),
            StmtKind::Switch(ref switch) => self.switch(switch),
            StmtKind::Label(label) => self.label(label),
            // The others hold no label that anything outside them can reach.
            _ if !self.builder.is_open() => {}
            StmtKind::Expr(expr) => self.effect(expr),
            StmtKind::Return(value) => self.return_value(value),
            StmtKind::Jump(label) => {
                self.unwind(self.tree.labels[label].guard, true);
                self.with_label(label, Self::jump);
            }
            StmtKind::JumpTo(address) => self.jump_to(address),
            StmtKind::DeclareGlobal(..) => {}
        }
    }

    #[inline]
    fn with_label<T>(&mut self, label: LabelId, action: impl FnOnce(&mut Self, &mut Target) -> T) -> T {
        let mut target = self.buffers.labels[label];
        let result = action(self, &mut target);
        self.buffers.labels[label] = target;
        result
    }

    fn label(&mut self, label: LabelId) {
        let Label { kind, is_used, .. } = self.tree.labels[label];
        match self.buffers.labels[label] {
            Target(Some(block)) => self.builder.start_block(block),
            _ if !is_used && matches!(kind, LabelKind::Named(_)) => {}
            _ => self.buffers.labels[label] = Target(Some(self.builder.block_here())),
        }
    }

    fn declare(&mut self, id: LocalId, initialiser: Initialiser) {
        let local = &self.tree.locals[id];
        if self.builder.is_open() && !self.types.is_void(local.ty) {
            if self.types.is_variable_length(local.ty) {
                self.allocate(id);
            }
            if let Some(filler) = self.options.dialect().variable_filler
                && matches!(initialiser, Initialiser::None)
            {
                self.fill(id, filler);
            }
            if matches!(initialiser, Initialiser::None) && self.input.may_warn(Warning::Uninitialised) {
                self.buffers.uninitialised.push(id);
            }
            match initialiser {
                // The listings know even of a variable that is never used.
                Initialiser::None if self.options.detail == Detail::Names || self.options.outline => _ = self.home(id),
                Initialiser::None => {}
                Initialiser::Value(value) => self.initialise_variable(id, value),
                Initialiser::Items(items) => _ = self.initialise_items(id, items),
            }
        }
        if local.flags.contains(LocalFlags::GUARD) {
            self.guard = Some(id);
            self.has_cleanups |= local.cleanup.is_some();
        }
    }

    /// `-ftrivial-auto-var-init`
    fn fill(&mut self, id: LocalId, byte: u8) {
        let Local { ty, flags, .. } = self.tree.locals[id];
        if !flags.contains(LocalFlags::NEVER_FILLED) && (self.types.size(ty) > 0 || self.types.is_variable_length(ty)) {
            let (byte, size) = (self.builder.int(Type::I8, byte.into()), self.size_of(ty));
            let place = self.local_place(id);
            self.builder.push(Quad::new(Op::FillBytes, Type::Void, byte, size, place.base));
        }
    }

    /// Makes room on the stack for a variable-length array.
    fn allocate(&mut self, id: LocalId) {
        let Local { ty, align, .. } = self.tree.locals[id];
        let (home, align) = (Place::at(self.home(id)), align.max(self.types.align(ty)));
        let mark = self.address_from(Op::StackSave, Operand::NONE);
        self.builder.store(Type::POINTER, mark, home.plus(8));
        let size = self.size_of(ty);
        let elements = if align <= 16 {
            self.address_from(Op::Alloca, size)
        } else {
            let padded = self.builder.binary_with(Op::Add, Type::I64, size, align.into());
            let room = self.address_from(Op::Alloca, padded);
            self.builder.align_up(room, align)
        };
        self.builder.store(Type::POINTER, elements, home);
    }

    /// What `alloca` gives lasts until the function returns, so the arrays now in scope must not free it with their own.
    pub(super) fn alloca(&mut self, size: Operand) -> Operand {
        let room = self.address_from(Op::Alloca, size);
        let mut guard = self.guard;
        while let Some(id) = guard {
            let local = &self.tree.locals[id];
            if self.types.is_variable_length(local.ty) {
                let (mark, home) = (self.address_from(Op::StackSave, Operand::NONE), Place::at(self.home(id)));
                self.builder.store(Type::POINTER, mark, home.plus(8));
            }
            guard = local.outer_guard;
        }
        room
    }

    #[inline]
    pub(super) fn leave_scope(&mut self, outer: Option<LocalId>) {
        if self.guard != outer {
            self.unwind(outer, true);
            self.guard = outer;
        }
    }

    /// Does the work of each guard from the innermost up to `outer`. A function that returns need not free its stack.
    pub(super) fn unwind(&mut self, outer: Option<LocalId>, frees_stack: bool) {
        let mut guard = self.guard.filter(|_| frees_stack || self.has_cleanups);
        while let Some(id) = guard.filter(|_| guard != outer && self.builder.is_open()) {
            let local = &self.tree.locals[id];
            if let Some(cleanup) = local.cleanup {
                self.effect(cleanup);
            }
            if frees_stack && self.types.is_variable_length(local.ty) {
                let home = Place::at(self.home(id));
                let mark = self.builder.load(Type::POINTER, home.plus(8));
                self.emit(Op::StackRestore, mark);
            }
            guard = local.outer_guard;
        }
    }

    fn if_chain(&mut self, first: &Stmt) {
        let mut done = Target::default();
        let mut statement = first;
        while let StmtKind::If { condition, then, otherwise } = statement.kind {
            let mut other = Target::default();
            self.go_on_if(condition, true, if otherwise.is_some() { &mut other } else { &mut done });
            self.sequence(then);
            let Some(next) = otherwise.map(|id| &self.tree.statements[id]) else { break };
            self.jump(&mut done);
            self.enter(other);
            if next.next.is_some() || !matches!(next.kind, StmtKind::If { .. }) {
                self.sequence(otherwise);
                break;
            }
            statement = next;
        }
        self.enter(done);
    }

    /// The test comes last, so that each turn takes one branch:
    ///
    /// ```text
    ///        jump test
    /// body:  ...
    /// next:  step
    /// test:  branch condition, body, exit
    /// ```
    fn iteration(&mut self, iteration: &Loop) {
        let Loop { keyword, condition, step, body, next, exit } = *iteration;
        let constant = condition.map_or(Some(1), |condition| self.tree.as_int(condition));
        let runs_once = keyword == LoopKeyword::Do && constant == Some(0);
        let mut test = Target::default();
        if keyword != LoopKeyword::Do && matches!(constant, None | Some(0)) {
            self.jump(&mut test);
        }
        let mut top = Target((!runs_once).then(|| self.builder.block_here()));
        self.sequence(body);
        self.enter(self.buffers.labels[next]);
        if let Some(step) = step {
            self.effect(step);
        }
        self.enter(test);
        match (condition, constant) {
            (Some(condition), None) => self.with_label(exit, |lowerer, exit| lowerer.branch(condition, &mut top, exit)),
            (_, Some(0)) => {}
            _ => self.jump(&mut top),
        }
        self.enter(self.buffers.labels[exit]);
    }

    /// The `switch` quad gets its targets after the body, by when adjacent labels have come to share a block.
    fn switch(&mut self, switch: &Switch) {
        if self.types.representation(self.tree[switch.value].ty).is_wide() {
            return self.wide_switch(switch);
        }
        let (ty, value) = (self.types.ir(self.tree[switch.value].ty), self.operand(switch.value));
        let cases = switch.cases.of(&self.tree.cases);
        let is_listed = |case: &&Case| case.last - case.first < MAX_LISTED_RANGE;
        for case in cases.iter().filter(|case| !is_listed(case)) {
            let distance = self.builder.binary_with(Op::Sub, ty, value, case.first as i64);
            let width = self.builder.int(ty, (case.last - case.first) as i64);
            let is_inside = self.builder.compare(Op::LeUnsigned, ty, distance, width);
            let (inside, outside) = (self.with_label(case.label, Self::block), self.builder.new_block());
            self.builder.branch(Type::BOOL, is_inside, inside, outside);
            self.builder.start_block(outside);
        }
        let head = self.builder.open_block();
        self.builder.end_with(Op::Switch, ty, value, Operand::NONE, Operand::NONE);
        self.sequence(switch.body);
        if let Some(head) = head {
            let mut edges = Vec::with_capacity(cases.len());
            for case in cases.iter().filter(is_listed) {
                let block = self.with_label(case.label, Self::block);
                edges.extend((case.first..=case.last).map(|value| (block, self.builder.int(ty, value as i64))));
            }
            let default = self.with_label(switch.default, Self::block);
            let function = &mut self.builder.function;
            let (edges, last) = (function.new_edges(edges), function.blocks[head].end as usize - 1);
            (function.quads[last].arg2, function.quads[last].result) = (edges, default.into());
            self.exhaustive_switches.extend(switch.is_exhaustive.then_some(head));
        }
        self.enter(self.buffers.labels[switch.exit]);
    }

    /// Quads have no integer of 128 bits, so the cases are tested in turn.
    fn wide_switch(&mut self, switch: &Switch) {
        const UNSIGNED: Arithmetic = Arithmetic::UnsignedInt128;
        let value = self.scalar(switch.value);
        for case in switch.cases.of(&self.tree.cases) {
            let [first, width] = [case.first, case.last.wrapping_sub(case.first)].map(|number| Scalar {
                low: self.builder.int(Type::I64, number as i64),
                high: self.builder.int(Type::I64, (number >> 64) as i64),
            });
            let distance = self.wide_binary(BinaryOp::Sub, UNSIGNED, value, first);
            let is_inside = self.wide_compare(BinaryOp::Le, UNSIGNED, distance, width);
            let (inside, outside) = (self.with_label(case.label, Self::block), self.builder.new_block());
            self.builder.branch(Type::BOOL, is_inside, inside, outside);
            self.builder.start_block(outside);
        }
        self.with_label(switch.default, Self::jump);
        self.sequence(switch.body);
        self.enter(self.buffers.labels[switch.exit]);
    }

    /// Every `goto *` goes through one block, which keeps the number of edges linear.
    fn jump_to(&mut self, address: ExprId) {
        let address = self.operand(address);
        let builder = &mut self.builder;
        let (block, place) =
            *self.dispatch.get_or_insert_with(|| (builder.new_block(), Place::at(builder.new_slot(8, 8))));
        builder.store(Type::POINTER, address, place);
        builder.jump(block);
    }

    fn computed_jumps(&mut self) {
        for (id, label) in self.tree.labels.iter_enumerated() {
            let Some(symbol) = label.symbol else { continue };
            // A label in an expression that is never evaluated still has an address.
            if self.buffers.labels[id].0.is_none() {
                self.label(id);
                self.stop(Op::Unreachable);
            }
            let block = self.with_label(id, Self::block);
            self.builder.function.labels.push((symbol, block));
        }
        let Some((block, place)) = self.dispatch else { return };
        self.builder.start_block(block);
        let mut targets: Vec<Operand> = self.builder.function.labels.iter().map(|&(_, block)| block.into()).collect();
        if targets.is_empty() {
            return self.stop(Op::Trap);
        }
        targets.sort();
        targets.dedup();
        let (address, targets) = (self.builder.load(Type::POINTER, place), self.builder.function.new_list(targets));
        self.builder.end_with(Op::JumpTo, Type::Void, address, targets, Operand::NONE);
    }
}
