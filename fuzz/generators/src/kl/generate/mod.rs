//! Builds a well-typed module from the top down: each expression is made for the type that is wanted.
//!
//! Each module uses only a few types, so that variables often fit (Groce and others, "Swarm Testing", 2012). Where
//! the language leaves the order of evaluation open, expressions have no effects.

mod expressions;
mod hazards;
mod places;
mod statements;
mod types;

use std::rc::Rc;

use super::tree::*;
use crate::Choices;
use crate::choices::Chooser;

/// Calls are left out of loops where they would evaluate more expressions than this.
const MAX_CALL_COST: usize = 6000;

#[derive(Clone, Debug)]
struct Local {
    variable: Variable,
    key: u64,
    ty: Type,
    is_mutable: bool,
    /// It counts a loop, and so makes a good index.
    is_counter: bool,
}

/// What a call needs to know of a function.
#[derive(Clone, Debug)]
struct Callee {
    number: usize,
    key: u64,
    is_generic: bool,
    /// Its first parameter bounds the depth of its recursion.
    is_recursive: bool,
    parameters: Vec<Parameter>,
    result: Type,
    cost: usize,
}

/// What is allowed at the place being generated.
#[derive(Clone, Debug, Default)]
struct Context {
    locals: Vec<Local>,
    /// The loops that can be left from here.
    loops: Vec<Variable>,
    /// The loops that can be left from here with a value, each with its type.
    value_loops: Vec<(Variable, Type)>,
    /// The type that `return` takes, outside `main`.
    result: Option<Type>,
    /// The function being generated, if it may call itself.
    recursion: Option<Callee>,
    is_pure: bool,
    /// How often this place runs for each call, roughly.
    trips: usize,
}

struct Generator<'c, 'a> {
    choices: &'c mut Choices<'a>,
    module: Module,
    /// The types in use, numbers first.
    palette: Vec<Type>,
    callees: Vec<Callee>,
    context: Context,
    variables: usize,
    /// How many expressions a call of the current function evaluates, roughly.
    cost: usize,
    /// In how many sites of a hundred a panic is let happen.
    fatal_percent: usize,
}

impl<'a> Chooser<'a> for Generator<'_, 'a> {
    fn choices(&mut self) -> &mut Choices<'a> {
        self.choices
    }
}

pub fn module(choices: &mut Choices) -> Module {
    let mut generator = Generator {
        fatal_percent: choices.pick(&[0, 0, 3, 20]),
        choices,
        module: Module::default(),
        palette: Vec::new(),
        callees: Vec::new(),
        context: Context { trips: 1, ..Context::default() },
        variables: 0,
        cost: 0,
    };
    generator.part(Generator::choose_palette);
    generator.parts(4, Generator::add_static);
    let functions = generator.choices.below(6);
    generator.parts(functions, Generator::add_function);
    generator.part(Generator::add_main);
    generator.module
}

impl Generator<'_, '_> {
    /// Generates in a copy of the context, so that what is declared goes out of scope.
    fn scoped<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.context.clone();
        let built = build(self);
        self.context = outer;
        built
    }

    fn without_effects<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context.is_pure, true);
        let built = build(self);
        self.context.is_pure = outer;
        built
    }

    fn declare(&mut self, ty: &Type, is_mutable: bool) -> Variable {
        self.variables += 1;
        let (variable, key) = (self.variables, self.choices.key());
        self.context.locals.push(Local { variable, key, ty: ty.clone(), is_mutable, is_counter: false });
        variable
    }

    fn site(&mut self) -> Site {
        self.module.sites += 1;
        Site { number: self.module.sites - 1, is_fatal: self.choices.percent(self.fatal_percent) }
    }

    fn add_static(&mut self) {
        let ty = self.any_type();
        if let Some(value) = self.part(|this| this.constant(&ty)) {
            let variable = self.declare(&ty, true);
            self.module.statics.push((variable, ty, value));
        }
    }

    fn parameter(&mut self, ty: Type, is_inout: bool) -> Parameter {
        Parameter { variable: self.declare(&ty, is_inout), ty, is_inout }
    }

    fn add_function(&mut self) {
        let (key, palette) = (self.choices.key(), self.palette.len());
        let [is_generic, is_recursive] = [self.choices.percent(20), self.choices.percent(25)];
        self.cost = 0;
        self.scoped(|this| {
            let mut parameters = Vec::new();
            parameters.extend(is_recursive.then(|| this.parameter(Type::I64, false)));
            // Only this parameter can supply the first value of the type `T`.
            parameters.extend(is_generic.then(|| this.parameter(Type::Parameter, false)));
            if is_generic {
                this.part(Generator::add_generic_types);
            }
            let count = this.choices.pick(&[1, 2, 3, 4, 10]);
            parameters.extend(this.parts(count, |this| {
                let (ty, is_inout) = (this.any_type(), this.choices.percent(25));
                this.parameter(ty, is_inout)
            }));
            let result = this.any_type();
            let number = this.module.functions.len();
            let mut callee = Callee { number, key, is_generic, is_recursive, parameters, result, cost: 0 };
            this.context.result = Some(callee.result.clone());
            this.context.recursion = is_recursive.then(|| callee.clone());
            let statements = this.choices.pick(&[0, 2, 4, 8]);
            let body = this.block(&callee.result, statements, 3);
            callee.cost = this.cost * if is_recursive { 8 } else { 1 };
            let (parameters, result) = (callee.parameters.clone(), callee.result.clone());
            this.module.functions.push(Function { is_generic, parameters, result, body });
            this.callees.push(callee);
        });
        self.palette.truncate(palette);
    }

    fn add_main(&mut self) {
        let mut statements = self.parts(6, |this| this.declaration(2));
        statements.extend(self.parts(8, |this| this.statement(3)));
        for callee in self.callees.clone() {
            statements.extend(self.parts(1, |this| {
                let argument = this.plain_type();
                let call = this.call(&callee, &argument, 2);
                this.observe(call, &callee.result.instance(&argument))
            }));
        }
        statements.extend(self.observe_locals(0, 95));
        if self.choices.percent(15) {
            statements.extend(self.part(Generator::change_while_lent));
        }
        let body = Expr::Block(statements, Box::new(Expr::UNIT));
        self.module.functions.push(Function { is_generic: false, parameters: Vec::new(), result: Type::Unit, body });
    }

    /// A closure, whose body has no effects if `is_pure`.
    fn closure(&mut self, parameters: &[Type], result: &Type, is_pure: bool, depth: usize) -> Expr {
        let statics = self.module.statics.len();
        self.scoped(|this| {
            this.context.locals[statics..].iter_mut().for_each(|captured| captured.is_mutable = false);
            let locals = std::mem::take(&mut this.context.locals);
            this.context = Context { locals, result: Some(result.clone()), is_pure, trips: 4, ..Context::default() };
            let parameters = parameters.iter().map(|ty| this.parameter(ty.clone(), false)).collect();
            let body =
                if depth == 0 || is_pure { this.expression(result, depth) } else { this.block(result, 2, depth) };
            Expr::Closure(Rc::new(Function { is_generic: false, parameters, result: result.clone(), body }))
        })
    }

    /// A call of some function that gives `ty`, if there is one.
    fn call_giving(&mut self, ty: &Type, depth: usize) -> Option<Expr> {
        if let Some(callee) =
            self.context.recursion.clone().filter(|callee| callee.result == *ty && self.context.trips == 1)
        {
            return Some(self.recursive_call(&callee, depth));
        }
        let argument = if self.is_plain(ty) && self.choices.percent(60) { ty.clone() } else { self.plain_type() };
        let trips = self.context.trips;
        let fits = |callee: &&Callee| callee.result.instance(&argument) == *ty && callee.cost * trips <= MAX_CALL_COST;
        let callee = self.choices.pick_by_key(self.callees.iter().filter(fits), |callee| callee.key)?.clone();
        Some(self.call(&callee, &argument, depth))
    }

    /// `if depth > 0 { f(depth - 1, …) } else { … }`
    fn recursive_call(&mut self, callee: &Callee, depth: usize) -> Expr {
        let fuel = Expr::variable(callee.parameters[0].variable);
        let condition = self.binary(Operator::Gt, &Type::I64, fuel.clone(), Expr::int(0, Int::I64));
        let less = self.binary(Operator::Sub, &Type::I64, fuel, Expr::int(1, Int::I64));
        let call = self.call_with(callee, &Type::Parameter, vec![less], depth);
        Expr::If(Box::new([condition, call, self.expression(&callee.result, 0)]))
    }

    fn call(&mut self, callee: &Callee, type_argument: &Type, depth: usize) -> Expr {
        let fuel = callee.is_recursive.then(|| Expr::int(self.choices.below(4) as i128, Int::I64));
        self.call_with(callee, type_argument, fuel.into_iter().collect(), depth)
    }

    fn call_with(&mut self, callee: &Callee, type_argument: &Type, mut arguments: Vec<Expr>, depth: usize) -> Expr {
        self.cost += callee.cost * self.context.trips;
        let mut temporaries = Vec::new();
        for parameter in &callee.parameters[arguments.len()..] {
            let ty = if callee.is_generic { parameter.ty.instance(type_argument) } else { parameter.ty.clone() };
            arguments.push(self.part(|this| {
                if !parameter.is_inout {
                    return this.expression(&ty, depth);
                }
                // The callee might resize a list, which panics while one of its items is held.
                Expr::Inout(this.place(&ty, places::Use::Hold, depth).unwrap_or_else(|| {
                    let value = Box::new(this.expression(&ty, 0));
                    let root = this.scoped(|this| this.declare(&ty, true));
                    temporaries.push(Expr::Let { variable: root, ty, is_mutable: true, value });
                    Place { root, steps: Vec::new() }
                }))
            }));
        }
        let call = Expr::Call(callee.number, arguments);
        if temporaries.is_empty() { call } else { Expr::Block(temporaries, Box::new(call)) }
    }
}
