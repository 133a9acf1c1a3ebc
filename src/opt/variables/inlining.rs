//! Brings a callee's moments into its caller. Each then has the caller's variables too, as they are during the call.

use rustc_hash::FxHashMap;

use super::*;

pub struct Inlining {
    /// The moment of the call itself.
    pub site: Moment,
    /// What the callee's own code belongs to. The library's code counts as a part of the line that called it.
    own_call: Option<CallId>,
    first_call: usize,
    first_binding: usize,
    states: FxHashMap<State, State>,
}

impl Inlining {
    /// Starts for a call at `pos`, before the callee's temporaries, slots and variables are added to the caller's.
    pub fn new(function: &mut Function, callee: &Function, pos: Pos) -> Option<Inlining> {
        if function.tracking.is_none() && callee.tracking.is_none() {
            return None;
        }
        // The library's functions start without tracking, but a function of the program's may come to be inlined in one.
        let mut tracking = function.tracking.take().unwrap_or_default();
        let site = tracking.moment_at(function, pos);
        let mut own_call = None;
        if let Some(name) = callee.debug.as_ref().filter(|_| !callee.attributes.contains(Attributes::LIBRARY)) {
            own_call = Some(tracking.calls.push(InlinedCall {
                parent: site.call,
                source: site.source,
                callee: callee.symbol,
                callee_pos: callee.pos,
                callee_name: name.clone(),
            }));
        }
        let (first_call, first_binding) = (tracking.calls.len(), tracking.bindings.len());
        let inlining = Inlining { site, own_call, first_call, first_binding, states: FxHashMap::default() };
        if let Some(inner) = &callee.tracking {
            for call in &inner.calls {
                let (parent, source) = inlining.place(call.parent, call.source);
                tracking.calls.push(InlinedCall { parent, source, ..call.clone() });
            }
            tracking.owners.resize(function.variables.len(), None);
            tracking.owners.extend(callee.variables.indices().map(|id| inlining.place(inner.owner(id), Pos::NONE).0));
            tracking.bindings.extend(inner.bindings.iter().map(|&binding| {
                let held = match binding.held {
                    Held::Temp(temp) => Held::Temp(temp + function.temps.len()),
                    Held::Slot(slot) => Held::Slot(slot + function.slots.len()),
                    other => other,
                };
                Binding { variable: binding.variable + function.variables.len(), held, ..binding }
            }));
        }
        function.tracking = Some(tracking);
        Some(inlining)
    }

    /// What a call of the callee's, and a place in it, become.
    fn place(&self, call: Option<CallId>, source: Pos) -> (Option<CallId>, Pos) {
        match (call, self.own_call) {
            (Some(call), _) => (Some(call + self.first_call), source),
            (None, Some(own)) => (Some(own), source),
            (None, None) => (self.site.call, self.site.source),
        }
    }

    /// The callee's moment at one of its positions.
    pub fn moment_in(callee: &Function, pos: Pos) -> Moment {
        callee.tracking.as_deref().unwrap_or(&Tracking::default()).moment_at(callee, pos)
    }

    /// The caller's position for a moment of the callee's, given what that would be if nothing were tracked.
    pub fn position(&mut self, function: &mut Function, callee: &Function, inner: Moment, pos: Pos) -> Pos {
        let tracking = function.tracking.as_mut().expect("the caller has been given tracking");
        let state = match &callee.tracking {
            Some(from) if !inner.state.range().is_empty() => *self.states.entry(inner.state).or_insert_with(|| {
                let mut members = tracking.members(self.site.state).to_vec();
                let room = MAX_BINDINGS.saturating_sub(members.len());
                // No mark of stale memory is lost here, since stores are dropped only once all calls have been inlined.
                members.extend(from.members(inner.state).iter().take(room).map(|&id| id + self.first_binding));
                tracking.new_state(&members)
            }),
            _ => self.site.state,
        };
        let (call, source) = self.place(inner.call, inner.source);
        tracking.new_moment(Moment { pos, source, call, state, is_moved: self.site.is_moved })
    }
}
