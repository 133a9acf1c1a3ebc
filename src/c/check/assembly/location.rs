//! Decides, from its constraint and its type, in what kind of place each operand will be.

use super::*;
use crate::ir::Type;

/// The integer registers but for the stack pointer and the frame pointer.
const USABLE_REGISTERS: u32 = 14;

/// What may follow `=@cc`.
const CONDITIONS: &str = "a ae b be c e g ge l le na nae nb nbe nc ne ng nge nl nle no np ns nz o p pe po s z";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// `=`
    Write,
    /// `+`
    Update,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    /// Or in the instruction, if the letters allow that too.
    Register {
        letters: String,
        /// The type as which its bytes travel, if its own does not suit the registers.
        carrier: Option<Ty>,
    },
    /// In the instruction, even if only inlining shows what it is.
    Constant(String),
    Memory,
    /// In a copy in the frame, whose address takes no register.
    Frame,
    /// 16 bytes in `rdx:rax`.
    Pair,
    /// Whether a condition holds when the statement ends.
    Flag(String),
    X87 {
        /// Its distance from the top of the stack.
        depth: usize,
        /// For an input, whether an output takes its place.
        is_replaced: bool,
    },
}

#[derive(Clone, Debug)]
pub struct Request {
    pub access: Access,
    pub is_early: bool,
    pub location: Location,
    /// The registers of which it takes one.
    registers: Registers,
    /// Whether it is in a register, but could as well be in memory.
    may_give_way: bool,
}

impl Checker<'_> {
    /// Constraints may list alternatives, as in `"r,m"`. This takes the first that suits every operand.
    pub(super) fn locate_operands(
        &mut self,
        statement: &AssemblyStatement,
        clobbers: &Clobbers,
    ) -> Result<Vec<Request>, Diagnostic> {
        let count_of = |operand: &AssemblyOperand| operand.constraint.split(',').count();
        let count = statement.operands.first().map_or(1, count_of);
        if let Some(odd) = statement.operands.iter().find(|operand| count_of(operand) != count) {
            return Err(Diagnostic::error(odd.span, "each operand must have as many alternatives as the first"));
        }
        let mut requests = self.try_alternative(statement, 0);
        for alternative in 1..count {
            // A constant that may yet appear is worse than a place that is sure to do.
            if requests.as_ref().is_ok_and(|requests| self.has_its_constants(statement, requests)) {
                break;
            }
            if let Ok(later) = self.try_alternative(statement, alternative) {
                requests = Ok(later);
            }
        }
        let mut requests = requests?;
        for (operand, request) in statement.operands.iter().zip(&requests) {
            self.check_operand(operand, request, clobbers)?;
        }
        self.share_out_registers(statement, &mut requests, clobbers);
        stack_x87_inputs(&mut requests);
        Ok(requests)
    }

    fn has_its_constants(&self, statement: &AssemblyStatement, requests: &[Request]) -> bool {
        for (operand, request) in statement.operands.iter().zip(requests) {
            if let Location::Constant(letters) = &request.location
                && !Constraint::parse(letters).is_ok_and(|constraint| self.is_immediate(operand.value, &constraint))
            {
                return false;
            }
        }
        true
    }

    fn is_immediate(&self, value: ExprId, constraint: &Constraint) -> bool {
        match self.evaluate(value, true) {
            Ok(constant::Value::Int(number)) => constraint.immediates.allow_number(number as i64),
            Ok(constant::Value::Address(..)) => constraint.immediates.allow_address(),
            _ => false,
        }
    }

    fn try_alternative(&mut self, statement: &AssemblyStatement, number: usize) -> Result<Vec<Request>, Diagnostic> {
        let mut requests: Vec<Request> = Vec::new();
        for operand in &statement.operands {
            let request = self.request(statement, operand, number, &requests);
            let request = request.map_err(|message| Diagnostic::error(operand.span, message))?;
            if let Location::Register { letters, .. } = &request.location
                && let Ok(output) = letters.parse::<usize>()
            {
                requests[output].may_give_way = false;
            }
            requests.push(request);
        }
        Ok(requests)
    }

    /// `earlier` are those of the operands before this one. An error is a whole message.
    fn request(
        &mut self,
        statement: &AssemblyStatement,
        operand: &AssemblyOperand,
        alternative: usize,
        earlier: &[Request],
    ) -> Result<Request, String> {
        let access = match operand.constraint.chars().find(|letter| matches!(letter, '=' | '+')) {
            None => Access::Read,
            Some('=') => Access::Write,
            Some(_) => Access::Update,
        };
        match (earlier.len() < statement.output_count, access) {
            (true, Access::Read) => return Err("the constraint of an output starts with `=` or `+`".into()),
            (false, Access::Write | Access::Update) => return Err("`=` and `+` are only for outputs".into()),
            _ => {}
        }
        let text = operand.constraint.split(',').nth(alternative).unwrap_or_default();
        let letters = text.replace(['=', '+', '&', '%', '?', '!', '*', ' ', '\t'], "");
        let mut request = Request {
            access,
            is_early: text.contains('&'),
            location: Location::Memory,
            registers: Registers::NONE,
            may_give_way: false,
        };
        if let Some(condition) = letters.strip_prefix("@cc") {
            if access != Access::Write || !CONDITIONS.split(' ').any(|known| known == condition) {
                return Err(format!("`{}` is not a condition, such as `=@ccz`", operand.constraint));
            }
            request.location = Location::Flag(condition.into());
        } else if access == Access::Read
            && let Some(output) = self.tied_output(statement, &letters)?
        {
            request.location = self.tied_location(operand.value, output, statement, &earlier[output])?;
        } else if !letters.is_empty() && letters.chars().all(is_x87_letter) {
            let depth = if letters.contains('f') { ANY_DEPTH } else { usize::from(!letters.contains('t')) };
            request.location = Location::X87 { depth, is_replaced: access == Access::Update };
        } else {
            self.place_by_letters(operand.value, letters.replace(is_x87_letter, ""), &mut request)?;
        }
        Ok(request)
    }

    /// The output that the letters name, as `0` or `[sum]`.
    fn tied_output(&self, statement: &AssemblyStatement, letters: &str) -> Result<Option<usize>, String> {
        let digits = letters.trim_matches(|letter: char| !letter.is_ascii_digit());
        let number = if let Some((_, name)) = letters.split_once('[') {
            self.operand_named(statement, name.split(']').next().unwrap_or_default())
        } else if digits.is_empty() {
            return Ok(None);
        } else {
            digits.parse().ok()
        };
        match number {
            Some(number) if number < statement.output_count => Ok(Some(number)),
            _ => Err(format!("`{letters}` names no output")),
        }
    }

    pub(super) fn operand_named(&self, statement: &AssemblyStatement, wanted: &str) -> Option<usize> {
        statement.operands.iter().position(|operand| operand.name.is_some_and(|name| self.text(name) == wanted))
    }

    fn tied_location(
        &mut self,
        value: ExprId,
        number: usize,
        statement: &AssemblyStatement,
        output: &Request,
    ) -> Result<Location, String> {
        Ok(match output.location {
            _ if output.access == Access::Update => return Err("an output with `+` is its own input already".into()),
            Location::Register { carrier, .. } => {
                let output_type = self.types.ir(carrier.unwrap_or(self.ty(statement.operands[number].value)));
                let class = if output_type.is_integer() { Registers::INTEGER } else { Registers::VECTOR };
                let value = self.value(value);
                Location::Register { letters: number.to_string(), carrier: self.carrier(self.ty(value), class)? }
            }
            Location::X87 { depth, .. } => Location::X87 { depth, is_replaced: true },
            Location::Pair if self.types.size(self.ty(value)) == 16 => Location::Pair,
            Location::Memory => Location::Memory,
            _ => return Err(format!("this input cannot share the place of operand {number}")),
        })
    }

    fn place_by_letters(&mut self, value: ExprId, mut letters: String, request: &mut Request) -> Result<(), String> {
        let mut constraint = Constraint::parse(&letters)?;
        if !constraint.registers.is_empty()
            && let ExprKind::Local(local) = self.tree[value].kind
            && let Some((_, name)) = self.tree.named_registers.iter().find(|named| named.0 == local)
        {
            letters = format!("{{{name}}}");
            constraint = Constraint::parse(&letters)?;
        }
        let is_input = request.access == Access::Read;
        let value = if is_input { self.value(value) } else { value };
        let (ty, registers) = (self.ty(value), constraint.registers);
        request.location = if self.carrier(ty, registers) == Ok(None) {
            request.may_give_way = constraint.allows_memory;
            Location::Register { letters, carrier: None }
        } else if is_input && self.is_immediate(value, &constraint) {
            Location::Constant("i".into())
        } else if constraint.allows_memory {
            Location::Memory
        } else if letters == "A" && self.types.size(ty) == 16 {
            Location::Pair
        } else if !registers.is_empty() {
            Location::Register { letters, carrier: self.carrier(ty, registers)? }
        } else if !is_input {
            return Err("the constraint of an output must allow a register or memory".into());
        } else if self.types.ir(ty).is_integer() {
            Location::Constant(letters)
        } else {
            return Err(format!("a constant in an instruction cannot be {}", self.show(ty)));
        };
        let is_short_constant =
            matches!(self.evaluate(value, true), Ok(constant::Value::Int(number)) if i32::try_from(number).is_ok());
        let is_in_instruction = is_input && is_short_constant && self.is_immediate(value, &constraint);
        if matches!(request.location, Location::Register { .. } | Location::Pair) && !is_in_instruction {
            request.registers = registers;
        }
        Ok(())
    }

    /// The type as which a value of type `ty` goes into one of `registers`, unless it can go as itself.
    fn carrier(&mut self, ty: Ty, registers: Registers) -> Result<Option<Ty>, String> {
        let own = self.types.ir(ty);
        let own_class = if own.is_integer() { Registers::INTEGER } else { Registers::VECTOR };
        if !matches!(own, Type::Void | Type::F80) && registers.meets(own_class) {
            return Ok(None);
        }
        let has_integers = registers.meets(Registers::INTEGER);
        let carrier = match self.types.size(ty) {
            _ if !self.types.is_complete(ty) || self.types.is_array(ty) || own == Type::F80 => None,
            1 if has_integers => Some(Ty::of(Arithmetic::UnsignedChar)),
            2 if has_integers => Some(Ty::of(Arithmetic::UnsignedShort)),
            4 if has_integers => Some(Ty::UNSIGNED),
            8 if has_integers => Some(Ty::SIZE),
            _ if !registers.meets(Registers::VECTOR) => None,
            4 => Some(Ty::FLOAT),
            8 => Some(Ty::DOUBLE),
            16 => self.types.vector_of(Arithmetic::Long, 16),
            _ => None,
        };
        match carrier {
            Some(_) => Ok(carrier),
            None => Err(format!("{} does not fit a register that this constraint allows", self.show(ty))),
        }
    }

    /// An `"rm"` keeps its register unless the statement would run out of them.
    fn share_out_registers(&self, statement: &AssemblyStatement, requests: &mut [Request], clobbers: &Clobbers) {
        let mut wanted = (clobbers.registers.0 & Registers::INTEGER.0).count_ones();
        wanted += u32::from(!statement.labels.is_empty());
        for (operand, request) in statement.operands.iter().zip(requests.iter()) {
            wanted += match request.location {
                Location::Memory if matches!(self.tree[operand.value].kind, ExprKind::Local(_)) => 0,
                // A base and an index, at most.
                Location::Memory | Location::Pair => 2,
                Location::Flag(_) => 1,
                _ => u32::from(request.registers.meets(Registers::INTEGER)),
            };
        }
        for request in requests.iter_mut().rev() {
            if wanted > USABLE_REGISTERS && request.may_give_way && request.registers.meets(Registers::INTEGER) {
                request.location = Location::Frame;
                wanted -= 1;
            }
        }
        // Programs forget the `&`, and work because of what gcc happens to choose. It does no harm to assume it.
        let has_several_instructions = statement.template.trim().trim_end_matches(';').contains(['\n', ';']);
        if has_several_instructions && wanted <= USABLE_REGISTERS {
            for request in &mut requests[..statement.output_count] {
                request.is_early |= request.registers == Registers::INTEGER;
            }
        }
    }

    fn check_operand(
        &mut self,
        operand: &AssemblyOperand,
        request: &Request,
        clobbers: &Clobbers,
    ) -> Result<(), Diagnostic> {
        let (value, ty) = (operand.value, self.ty(operand.value));
        let is_output = request.access != Access::Read;
        let is_float = self.types.arithmetic(ty).is_some_and(|number| !number.is_integer());
        let problem = match request.location {
            _ if is_output && !self.is_lvalue(value) => "an output must be an lvalue, such as a variable",
            _ if request.registers.is_single() && request.registers.meets(clobbers.registers) => {
                "the register of this operand is also among the clobbers"
            }
            Location::Memory if self.bit_width(value).is_some() => "a bit-field cannot be an operand in memory",
            Location::Memory if !self.is_lvalue(value) && !self.types.is_complete(ty) => "this operand has no value",
            Location::Memory => return Ok(()),
            _ if is_output && self.types.has_const_part(ty) => "an output cannot be `const`",
            Location::Flag(_) if self.types.integer(ty).is_none() => "a condition needs an integer to go to",
            Location::X87 { .. } if !is_float => "only a floating-point number can be on the x87 stack",
            Location::X87 { depth: ANY_DEPTH, .. } if is_output => "an output on the x87 stack is `=t` or `=u`",
            _ => return Ok(()),
        };
        Err(Diagnostic::error(operand.span.to(self.span(value)), problem))
    }
}

/// The depth of an `f` until [`stack_x87_inputs`] has given it one.
const ANY_DEPTH: usize = usize::MAX;

fn is_x87_letter(letter: char) -> bool {
    matches!(letter, 't' | 'u' | 'f')
}

/// Puts each `f` in the highest place on the stack that no other input has.
fn stack_x87_inputs(requests: &mut [Request]) {
    let mut taken = Vec::new();
    for request in requests.iter() {
        if let Location::X87 { depth, .. } = request.location
            && request.access != Access::Write
        {
            taken.push(depth);
        }
    }
    let mut free = (0..).filter(|depth| !taken.contains(depth));
    for request in requests {
        if let Location::X87 { depth: depth @ ANY_DEPTH, .. } = &mut request.location {
            *depth = free.next().expect("there is no end of numbers");
        }
    }
}
