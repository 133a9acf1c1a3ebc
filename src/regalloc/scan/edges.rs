//! Resolution: the moves that take the registers from how one block leaves them to how the next expects them.
//!
//! ```text
//!        end of the source    start of the target    on the edge
//! x      rsi                  rbx                    move
//! y      rdi, dirty           in memory              store
//! z      in memory            r12                    load
//! phi    argument in rax      rcx                    move
//! ```
//!
//! The stores go first, while their registers are untouched. The rest happen at once, as parallel moves.

use super::*;

impl Scan<'_> {
    /// Makes the moves for every edge, once all blocks are scanned.
    pub(super) fn resolve_edges(&mut self) {
        self.output.edge_moves.resize(self.code.edges.len(), 0..0);
        if self.boundaries.are_empty() && self.code.phis.is_empty() {
            return;
        }
        for block in self.code.block_numbers() {
            // A block that continues its sole predecessor took over the registers as they were.
            if self.sole_predecessor(block).is_none() && self.has_global_values(block) {
                self.mark_live(block);
                for index in self.code.block(block).incoming.clone() {
                    self.resolve_edge(self.code.incoming[index as usize]);
                }
            }
        }
    }

    fn resolve_edge(&mut self, number: EdgeNumber) {
        let edge = *self.code.edge(number);
        let first_move = self.output.path_moves.len() as u32;

        // For the while, values are told where they are at the end of the source.
        let mut in_use = RegSet::EMPTY;
        let mut dirty_at_source = RegSet::EMPTY;
        for holding in self.boundaries.exit(edge.from) {
            self.values[holding.value].reg = Some(holding.reg);
            in_use |= holding.reg.into();
            if holding.is_dirty {
                dirty_at_source |= holding.reg.into();
            }
        }

        let mut unsaved = dirty_at_source;
        let mut clean_at_target = RegSet::EMPTY;
        for holding in self.boundaries.entry(edge.to) {
            in_use |= holding.reg.into();
            if !holding.is_dirty {
                clean_at_target |= holding.reg.into();
            }
            if self.is_live_in(holding.value, edge.to) {
                let state = &self.values[holding.value];
                self.parallel_moves.add(self.location(holding.value), Location::Register(holding.reg), state.class);
                // If the target takes it as dirty, the duty to store it passes on.
                if holding.is_dirty {
                    unsaved -= state.reg.into();
                }
            }
        }
        for holding in self.boundaries.exit(edge.from) {
            if unsaved.contains(holding.reg) && self.is_live_in(holding.value, edge.to) {
                self.output.path_moves.push(self.spill(holding.value, holding.reg));
            }
        }
        in_use |= self.pass_phi_arguments(&edge, dirty_at_source, clean_at_target);

        for holding in self.boundaries.exit(edge.from) {
            self.values[holding.value].reg = None;
        }
        let moves = &mut self.output.path_moves;
        let spare = self.code.allocatable - self.code.callee_saved - in_use;
        self.parallel_moves.sequence(spare, |step| moves.push(step));
        self.output.edge_moves[number as usize] = first_move..moves.len() as u32;
    }

    /// Takes each phi's argument to the phi's register, its slot, or both. Gives those registers.
    #[inline]
    fn pass_phi_arguments(&mut self, edge: &Edge, dirty_at_source: RegSet, clean_at_target: RegSet) -> RegSet {
        let mut written = RegSet::EMPTY;
        for (phi, argument) in self.code.phi_arguments(edge) {
            let state = &self.values[phi];
            if state.life == Life::Global && state.current_block != edge.to {
                continue; // Nothing reads it.
            }
            if let Some(reg) = state.first_reg {
                written |= reg.into();
                self.parallel_moves.add(self.location(argument), Location::Register(reg), state.class);
                // The target stores a dirty phi if it has to, and an untraced one in any case.
                if !clean_at_target.contains(reg) || state.life == Life::Untraced {
                    continue;
                }
            }
            if self.backing(phi) != self.backing(argument) {
                self.parallel_moves.add(self.location(argument), self.backing(phi), state.class);
            } else if let Some(reg) = self.values[argument].reg
                && dirty_at_source.contains(reg)
            {
                // The two share a slot, which lacks the value only if the argument is dirty.
                self.output.path_moves.push(self.spill(argument, reg));
            }
        }
        written
    }
}
