//! Adds to the program the AVX2 kernels that `dispatch` has made, and the code that asks the processor for AVX2.
//!
//! A pass over one function cannot add a symbol, since other threads are reading the table. So three are set aside
//! beforehand, and a function calls its kernel number `n` as `kernels + n` until the kernels get symbols of their own.

use super::Program;
use crate::ir::*;
use crate::opt::analysis::Facts;
use crate::source::Pos;

/// The state is 0 until the processor has been asked, and then 1 or this.
pub const HAS_AVX2: i64 = 2;

/// Intel SDM volume 1, 14.7.1. It needs no library, since an object may be linked with any.
/// Threads that race here all store the same byte.
const DETECT: &str = "quads 1
    function @detect local cold never-inline
        slot &registers size 16 align 4
    entry:
        (load, @state, 0, known)                        i8
        (branch, known, done, ask)                      i8
    ask:
        (x86-effect, cpuid, [&registers, 1, 0], )
        (load, &registers, 8, ecx)                      i32
        (and, ecx, 0x18000000, osxsave_and_avx)         i32
        (eq, osxsave_and_avx, 0x18000000, has_avx)      i32
        (branch, has_avx, ask_kernel, answer)           i8
    ask_kernel:
        (x86-effect, xgetbv, [0], saved)                i64
        (and, saved, 6, xmm_and_ymm)                    i64
        (eq, xmm_and_ymm, 6, is_saved)                  i64
        (branch, is_saved, ask_more, answer)            i8
    ask_more:
        (x86-effect, cpuid, [&registers, 7, 0], )
        (load, &registers, 4, ebx)                      i32
        (and, ebx, 32, avx2_bit)                        i32
        (ne, avx2_bit, 0, has_avx2)                     i32
        (jump, answer, , )
    answer:
        (phi, [ask: 0, ask_kernel: 0, ask_more: has_avx2], , found) i8
        (add, found, 1, new)                            i8
        (store, new, 0, @state)                         i8
        (jump, done, , )
    done:
        (phi, [entry: known, answer: new], , state)     i8
        (eq, state, 2, result)                          i8
        (return, result, , )                            i8";

/// The symbols that are set aside.
#[derive(Clone, Copy, Debug)]
pub struct Dispatch {
    /// A byte.
    pub state: SymbolId,
    /// A function that sets the state, and tells whether it is [`HAS_AVX2`].
    pub detect: SymbolId,
    pub kernels: SymbolId,
}

impl Dispatch {
    pub fn new(facts: &mut Facts) -> Dispatch {
        let [state, detect, kernels] =
            ["avx2.state", "avx2.detect", "avx2.kernels"].map(|name| facts.add_local_symbol(name.into(), Pos::NONE));
        Dispatch { state, detect, kernels }
    }

    /// What `caller` calls for its kernel with this number.
    pub fn kernel(self, caller: &mut Function, number: usize) -> Operand {
        // With no offset it would be a plain symbol, whose effects are taken to be known.
        caller.address(self.kernels, number as i32 + 1)
    }
}

impl Program<'_> {
    /// Gives the waiting kernels their symbols and has their callers use those. Gives all the new functions.
    pub fn name_kernels(&mut self) -> Vec<Function> {
        let (mut new_functions, places) = (Vec::new(), self.places());
        let Some(dispatch) = self.facts.dispatch.filter(|_| !self.kernels.is_empty()) else { return new_functions };
        // The threads delivered them in any order.
        self.kernels.sort_by_key(|&(caller, _)| caller);
        for (caller, kernels) in std::mem::take(&mut self.kernels) {
            let first = new_functions.len();
            for kernel in kernels {
                let name = format!("{}.avx2.{}", self.facts.symbols[caller].name, new_functions.len() - first);
                new_functions.push(Function { symbol: self.facts.add_local_symbol(name.into(), kernel.pos), ..kernel });
            }
            let function = &mut self.functions[places[caller].expect("the caller is in the program")];
            for index in 0..function.quads.len() {
                if let Some((symbol, offset)) = function.as_address(function.quads[index].arg1)
                    && symbol == dispatch.kernels
                {
                    function.quads[index].arg1 = new_functions[first + offset as usize - 1].symbol.into();
                }
            }
            self.set_references(caller, None);
        }
        self.add_detection(dispatch, &mut new_functions);
        new_functions
    }

    fn add_detection(&mut self, dispatch: Dispatch, functions: &mut Vec<Function>) {
        let mut unit = text::parse_str(DETECT).expect("the text is valid");
        let mut detect = unit.functions.remove(0);
        detect.map_symbols(|symbol| if &*unit.symbols[symbol].name == "state" { dispatch.state } else { symbol });
        detect.positions.fill(Pos::NONE);
        let attributes = detect.attributes | Attributes::LIBRARY;
        functions.push(Function { symbol: dispatch.detect, pos: Pos::NONE, attributes, ..detect });
        let (bytes, addresses) = Default::default();
        self.facts.add_data(Data {
            symbol: dispatch.state,
            size: 1,
            align: 1,
            is_read_only: false,
            bytes,
            addresses,
            debug: None,
        });
    }
}
