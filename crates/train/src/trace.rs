//! Temporal-difference learning on afterstates (Szubert and Jaśkowski 2014), with the delayed TD(λ) and
//! the temporal coherence of Jaśkowski (2018). Both recipes learn this way.

use std::collections::VecDeque;

use arena2048_kernels::{SlotList, Slots};
use arena2048_ntuple::{BestPush, Reward, WeightLookup};

use crate::settings::Settings;
use crate::update::SharedWeights;

/// Games that a thread plays side by side, so that their waits for memory overlap.
pub const GAMES_AT_ONCE: usize = 3;
/// No game on 4x4 can score more, so a larger error means that the weights have diverged.
const MAX_POINTS: f32 = 4e6;
/// Likewise for survival, in horizons.
const MAX_HORIZONS: f32 = 20.0;

/// An afterstate whose update waits for the errors of the next few moves.
#[derive(Default)]
struct Pending {
    slots: Slots,
    error: f32,
}

/// The last few afterstates of an episode, the newest first.
#[derive(Default)]
pub struct Trace(VecDeque<Pending>);

/// One thread's learner.
pub struct Learner<'a> {
    pub lookup: WeightLookup,
    settings: &'a Settings,
    rate: f32,
    decays: Vec<f32>,
    shared: SharedWeights<'a>,
    largest_error: f32,
}

impl<'a> Learner<'a> {
    pub fn new(settings: &'a Settings, rate: f32, shared: SharedWeights<'a>, lookup: WeightLookup) -> Self {
        Self { lookup, settings, rate, decays: settings.decays(), shared, largest_error: 0.0 }
    }

    /// The last afterstate should have been worth the reward and the value of the best push after it, or 0
    /// if there is none. `for_survival` is the reward where that is what the network learns.
    #[inline]
    pub fn learn_from(&mut self, trace: &mut Trace, best: Option<&BestPush>, for_survival: f32) {
        let Some(last) = trace.0.front() else { return };
        let network = self.lookup.network();
        let value = network.value(last.slots.list());
        let error = match (best, self.settings.reward) {
            (None, _) => -value as f32,
            (Some(best), Reward::Points) => (best.value - value) as f32,
            (Some(best), Reward::Survival) => {
                let discount = best.value as f32 / self.settings.horizon as f32;
                (best.value - value) as f32 + for_survival * network.point() as f32 - discount
            }
        };
        self.largest_error = self.largest_error.max(error.abs());
        for (pending, decay) in trace.0.iter_mut().zip(&self.decays) {
            pending.error += decay * error;
        }
    }

    /// Adds the afterstate of the push that is played. The oldest one has had all its errors, and is updated.
    #[inline]
    pub fn advance(&self, trace: &mut Trace, played: &BestPush) {
        let mut slots = Slots::default();
        if trace.0.len() == self.decays.len()
            && let Some(oldest) = trace.0.pop_back()
        {
            self.update(oldest.slots.list(), oldest.error);
            slots = oldest.slots;
        }
        slots.copy(played.slots);
        self.shared.prefetch(played.slots);
        trace.0.push_front(Pending { slots, error: 0.0 });
    }

    /// Moves the value of a push that is not played towards `target`.
    #[inline]
    pub fn correct(&self, push: &BestPush, target: f32) {
        self.update(push.slots, target - push.value as f32);
    }

    /// No more errors will come, so all that waits is updated.
    pub fn finish(&self, trace: &mut Trace) {
        while let Some(oldest) = trace.0.pop_back() {
            self.update(oldest.slots.list(), oldest.error);
        }
    }

    pub fn has_diverged(&self) -> bool {
        let max_value = match self.settings.reward {
            Reward::Points => MAX_POINTS,
            Reward::Survival => MAX_HORIZONS * (self.settings.horizon as f32).max(1000.0),
        };
        self.largest_error >= (max_value + self.settings.init) * self.lookup.network().point() as f32
    }

    #[inline]
    fn update(&self, slots: SlotList<'_>, error: f32) {
        self.shared.update(self.lookup.backend(), slots, error, self.settings.method, self.rate);
    }
}
