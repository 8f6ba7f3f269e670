//! How long a program has done nothing in one turn. Time spent waiting for a processor is left
//! out, so a busy machine changes no verdict.

use std::time::{Duration, Instant};

/// Text that appears letter by letter is made of pauses shorter than this. They count for less.
const SHORT_PAUSE: Duration = Duration::from_millis(250);
const SHORT_PAUSE_DISCOUNT: u32 = 5;

/// Nothing is known about a longer gap between two looks.
const LONGEST_STEP: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Idleness {
    last_seen_idle: Option<Instant>,
    /// Since the last output.
    silence: Duration,
    /// Before it, after discounts.
    earlier: Duration,
    /// How many timed waits have been ended early, and the length of those that listened for input.
    alarms: u32,
    skipped: Duration,
}

impl Idleness {
    pub fn observe(&mut self, idle: bool, now: Instant) {
        if let Some(before) = self.last_seen_idle.filter(|_| idle) {
            self.silence += (now - before).min(LONGEST_STEP);
        }
        self.last_seen_idle = idle.then_some(now);
    }

    pub fn note_output(&mut self) {
        let discount = if self.silence < SHORT_PAUSE {
            SHORT_PAUSE_DISCOUNT
        } else {
            1
        };
        self.earlier += std::mem::take(&mut self.silence) / discount;
        self.last_seen_idle = None;
    }

    pub fn note_alarm(&mut self, skipped: Duration) {
        (self.alarms, self.skipped) = (self.alarms + 1, self.skipped + skipped);
    }

    pub fn alarms(&self) -> u32 {
        self.alarms
    }

    pub fn has_skipped(&self, (alarms, time): (u32, Duration)) -> bool {
        self.alarms > alarms || self.skipped > time
    }

    pub fn silence(&self) -> Duration {
        self.silence
    }

    pub fn total(&self) -> Duration {
        self.earlier + self.silence
    }
}
