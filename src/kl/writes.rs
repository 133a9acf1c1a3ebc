//! A summary of what some code may change, so that a large value is copied only if it could change while in use.
//!
//! KL passes and binds arrays and structs by value, but the lowering uses them where they lie whenever nothing that
//! runs meanwhile writes there. Variables share bits, which costs at worst a needless copy.

use super::check;
use super::program::{Contents, GlobalId, InstanceId, Program};
use super::syntax::ast::Body;
use super::tree::{LocalId, Tree};
use super::types::{Shape, Ty};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Writes: u64 {
        /// Anything but local variables: a call of a closure or of C, or a store through a pointer.
        const UNKNOWN = 1;
        /// Whatever the program's own functions that are called here write.
        const CALLS = 1 << 1;
        /// What an `inout` parameter stands for.
        const INOUT = 1 << 2;
        /// The elements of lists and maps.
        const ELEMENTS = 1 << 3;
        /// What references lead to.
        const REFERENTS = 1 << 4;
        const STATICS = 0xff_ffff << 8;
        const LOCALS = 0xffff_ffff << 32;
    }
}

impl Writes {
    pub const NOTHING: Writes = Writes::empty();

    pub fn of_static(global: GlobalId) -> Writes {
        Writes::STATICS.share(global.index())
    }

    pub fn of_local(local: LocalId) -> Writes {
        Writes::LOCALS.share(local.index())
    }

    /// One of this run of bits, which variables take in turn.
    fn share(self, number: usize) -> Writes {
        Writes::from_bits_retain(1 << (self.bits().trailing_zeros() + number as u32 % self.bits().count_ones()))
    }

    /// Everything that may change the memory which a store of this kind would.
    pub fn threats(self) -> Writes {
        if self.intersects(Writes::UNKNOWN | Writes::INOUT) {
            self | !Writes::LOCALS
        } else if Writes::LOCALS.contains(self) {
            self
        } else {
            self | Writes::UNKNOWN | Writes::CALLS | Writes::INOUT
        }
    }
}

/// The most functions that are looked into for one call.
const MOST_CALLEES: usize = 32;

impl Program<'_> {
    /// What a call may write, going by its signature. What it is lent is the arguments' concern.
    pub fn writes_of_call(&mut self, instance: InstanceId) -> Writes {
        let (function, signature) = (self.function_of(instance), self.instances[instance].signature);
        let has_body = !matches!(function.syntax.body, Body::Extern | Body::Required);
        if has_body && !self.is_library(function.module) {
            return Writes::CALLS;
        }
        // The library reaches only what it is given. Through a bound, that includes the program's methods.
        let is_opaque = !has_body || !signature.bounds.is_empty() || self.is_library_code_running();
        let mut writes = if is_opaque { Writes::UNKNOWN } else { Writes::NOTHING };
        for index in 0..signature.parameters.len() {
            let ty = self.parameters[signature.parameters][index].ty;
            writes |= match self.types.shape(ty) {
                _ if ty <= Ty::STR => Writes::NOTHING,
                Shape::Function | Shape::Pointer => Writes::UNKNOWN,
                _ if !is_opaque && self.may_run_code(ty) => Writes::UNKNOWN | Writes::ELEMENTS,
                _ => Writes::ELEMENTS,
            };
        }
        writes
    }

    /// Whether what is given a value of this type can run the program's code through it.
    fn may_run_code(&mut self, ty: Ty) -> bool {
        self.contents(ty).intersects(Contents::FUNCTIONS | Contents::PRINTS_THROUGH_CODE)
    }

    /// Within the library, any function may have pointers to anything.
    fn is_library_code_running(&self) -> bool {
        self.current.is_some_and(|caller| self.is_library(self.function_of(caller).module))
    }

    /// The same, going by the bodies of the callee and of what it calls. This costs checking them once more.
    pub fn writes_of_body(&mut self, callee: InstanceId) -> Writes {
        let mut writes = self.writes_of_call(callee);
        if writes != Writes::CALLS {
            return writes;
        }
        let mut reached = vec![callee];
        for index in 0..MOST_CALLEES {
            let Some(&instance) = reached.get(index) else { return writes - Writes::CALLS };
            let (own, callees) = self.instances[instance].effects.clone().unwrap_or_else(|| {
                let mut tree = Tree::default();
                let own = check::function(self, instance, &mut tree)
                    .map_or(Writes::UNKNOWN, |routine| tree[routine.body].writes);
                // What it writes through `inout` parameters, its caller has lent.
                self.instances[instance]
                    .effects
                    .insert((own - Writes::LOCALS - Writes::INOUT, tree.callees.into()))
                    .clone()
            });
            writes |= own;
            for &callee in callees.iter() {
                if reached.len() <= MOST_CALLEES && !reached.contains(&callee) {
                    reached.push(callee);
                }
            }
        }
        writes
    }
}
