//! The evidence on each criterion: confirmed, contradicted by a witness, or unknown.
//!
//! A criterion is lost only through a [`Charge`], and a charge holds a [`Witness`]. The fields of both
//! are private, so only this file can accuse.

use std::fmt;

use arbitro_base::{Criterion, Text};
use arbitro_games::{Draws, FaultKind, FaultSpec, Hypothesis, Variant};

use super::diagnosis::explained;
use super::{Fit, Judge, Record};
use crate::bind::{Ground, Lapse, Slip};

/// Something that a correct program cannot have done, in whatever words.
#[derive(Clone, Debug)]
struct Witness(Testimony);

#[derive(Clone, Debug)]
enum Testimony {
    /// Lapses that each have a ground, or that a listed fault explains exactly. Never empty.
    Lapses(Vec<Lapse>),
    /// What the games show only when taken together.
    Whole(Text),
}

impl Witness {
    fn among(lapses: &[Lapse], is_sound: impl Fn(&Lapse) -> bool) -> Option<Witness> {
        let sound: Vec<Lapse> = lapses
            .iter()
            .copied()
            .filter(|lapse| lapse.is_in_step && is_sound(lapse))
            .collect();
        (!sound.is_empty()).then_some(Witness(Testimony::Lapses(sound)))
    }
}

/// What is said against a program.
#[derive(Clone, Debug)]
pub struct Claim {
    pub criterion: &'static Criterion,
    /// Its name, if exactly one listed fault fits.
    pub fault: Option<&'static FaultSpec>,
    /// The rules that it departs from: the right ones, with the program's other faults.
    pub against: Hypothesis,
    /// The rules that it follows instead, if any listed ones do.
    pub follows: Option<Hypothesis>,
}

/// A claim with a witness.
#[derive(Clone, Debug)]
pub struct Charge<C = Claim> {
    claim: C,
    witness: Witness,
}

impl<C> Charge<C> {
    pub fn claim(&self) -> &C {
        &self.claim
    }

    pub fn lapses(&self) -> &[Lapse] {
        if let Testimony::Lapses(lapses) = &self.witness.0 {
            lapses
        } else {
            &[]
        }
    }
}

/// What kind of input an exercise's lapse is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// An example or a fixture.
    Given,
    Ordinary,
    /// One on which the solution may have settled what the statement leaves open.
    Edge,
}

impl<'a> Charge<&'a Criterion> {
    /// A charge on an exercise needs a witness on one of the teacher's inputs, or on more than one ordinary one.
    pub fn of_runs(
        criterion: &'a Criterion,
        lapses: &[Lapse],
        standing: impl Fn(&Lapse) -> Standing,
    ) -> Option<Self> {
        let witness = Witness::among(lapses, |lapse| {
            has_ground(lapse) && standing(lapse) != Standing::Edge
        })?;
        let charge = Charge {
            claim: criterion,
            witness,
        };
        let first = charge.lapses()[0].game;
        let stands = charge
            .lapses()
            .iter()
            .any(|lapse| standing(lapse) == Standing::Given || lapse.game != first);
        stands.then_some(charge)
    }
}

impl Charge {
    /// What the games show as a whole, if no single lapse shows it.
    pub fn account(&self) -> Option<&Text> {
        if let Testimony::Whole(account) = &self.witness.0 {
            Some(account)
        } else {
            None
        }
    }

    /// What is left of it when it cannot be shown again.
    pub fn withdrawn(self) -> Doubt {
        Doubt {
            reason: Reason::Unrepeatable,
            lapses: self.lapses().to_vec(),
            claim: self.claim,
        }
    }
}

/// Why a claim is for a person to judge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    NeverShown,
    /// The data would be right if the words beside it meant something else.
    Words,
    Unclear,
    Unrepeatable,
    ShowsSecret,
    Untested,
}

impl Reason {
    /// Why lapses with no witness among them are doubted.
    pub fn of(lapses: &[Lapse]) -> Reason {
        let all = |slip: Slip| lapses.iter().all(|lapse| lapse.slip == slip);
        match () {
            () if all(Slip::Crossed) => Reason::Words,
            () if all(Slip::Unbound) => Reason::NeverShown,
            () => Reason::Unclear,
        }
    }
}

/// A claim without a witness.
#[derive(Clone, Debug)]
pub struct Doubt {
    pub claim: Claim,
    pub reason: Reason,
    pub lapses: Vec<Lapse>,
}

#[derive(Clone, Copy, Debug)]
pub enum Evidence<'a> {
    Confirmed,
    Contradicted(&'a Charge),
    /// With no doubt, no game reached it.
    Unknown(Option<&'a Doubt>),
}

impl fmt::Display for Evidence<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Evidence::Confirmed => write!(formatter, "confirmed"),
            Evidence::Contradicted(charge) => {
                write!(
                    formatter,
                    "contradicted by {}",
                    charge
                        .claim
                        .fault
                        .map_or("an unlisted mistake", |fault| fault.id)
                )?;
                charge.lapses().iter().take(1).try_for_each(|lapse| {
                    write!(
                        formatter,
                        " in game {}, step {}",
                        lapse.game + 1,
                        lapse.step
                    )
                })
            }
            Evidence::Unknown(Some(doubt)) => write!(formatter, "unknown: {:?}", doubt.reason),
            Evidence::Unknown(None) => write!(formatter, "unknown: not reached"),
        }
    }
}

/// Everything that a program's games show.
pub struct Findings {
    /// Under the rules that the program follows, faults included.
    pub fit: Fit,
    pub charges: Vec<Charge>,
    pub doubts: Vec<Doubt>,
    pub confirmed: Vec<&'static Criterion>,
}

impl Findings {
    pub fn evidence(&self, criterion: &Criterion) -> Evidence<'_> {
        let doubt = self
            .doubts
            .iter()
            .find(|doubt| doubt.claim.criterion == criterion);
        match self
            .charges
            .iter()
            .find(|charge| charge.claim.criterion == criterion)
        {
            Some(charge) => Evidence::Contradicted(charge),
            None if doubt.is_none() && self.confirmed.contains(&criterion) => Evidence::Confirmed,
            None => Evidence::Unknown(doubt),
        }
    }

    fn claim(&self, criterion: &'static Criterion, fault: Option<&'static FaultSpec>) -> Claim {
        Claim {
            criterion,
            fault,
            against: self.fit.hypothesis.clone(),
            follows: None,
        }
    }

    pub fn doubt(&mut self, criterion: &'static Criterion, reason: Reason, lapses: Vec<Lapse>) {
        self.doubts.push(Doubt {
            claim: self.claim(criterion, None),
            reason,
            lapses,
        });
    }

    /// Takes in what the secrets that the program drew show about `criterion`.
    pub fn weigh_draws(&mut self, criterion: &'static Criterion, draws: Draws) {
        match draws {
            Draws::Fair => self.confirmed.push(criterion),
            Draws::TooFew => {}
            Draws::Faulty { fault, why } => self.charge_whole(fault, why),
        }
    }

    /// Takes in that the games fit only at another size. If one of our own answers may have chosen
    /// that size, it is no witness.
    pub fn weigh_variant(&mut self, variant: &Variant, was_offered: bool) {
        match was_offered {
            true => self.doubts.push(Doubt {
                claim: self.claim(variant.fault.criterion, Some(variant.fault)),
                reason: Reason::Unclear,
                lapses: Vec::new(),
            }),
            false => self.charge_whole(variant.fault, variant.why.clone()),
        }
    }

    fn charge_whole(&mut self, fault: &'static FaultSpec, account: Text) {
        self.charges.push(Charge {
            claim: self.claim(fault.criterion, Some(fault)),
            witness: Witness(Testimony::Whole(account)),
        });
    }

    fn file(&mut self, claim: Claim, witness: Option<Witness>, lapses: Vec<Lapse>) {
        let is_lookalike = claim
            .fault
            .is_some_and(|fault| fault.kind == FaultKind::Lookalike);
        let reason = if is_lookalike {
            Reason::Words
        } else {
            Reason::of(&lapses)
        };
        match witness {
            Some(witness) => self.charges.push(Charge { claim, witness }),
            None => self.doubts.push(Doubt {
                claim,
                reason,
                lapses,
            }),
        }
    }
}

fn has_ground(lapse: &Lapse) -> bool {
    lapse.ground.is_some() && !lapse.is_excused
}

impl Judge {
    /// The evidence in some games of one program.
    pub fn weigh(&self, records: &[&Record]) -> Findings {
        let (fit, tied) = self.diagnose(records, self.fairest_fit(records));
        let model = self.model();
        let is_moot = |criterion: &&Criterion| {
            !model.testable.contains(criterion) && self.game.info().drawing != Some(*criterion)
        };
        let confirmed = fit
            .binding
            .proven
            .iter()
            .copied()
            .chain(self.game.info().criteria.iter().copied().filter(is_moot));
        let mut findings = Findings {
            confirmed: confirmed.collect(),
            fit,
            charges: Vec::new(),
            doubts: Vec::new(),
        };
        let hypothesis = findings.fit.hypothesis.clone();
        for fault in hypothesis.faults.iter() {
            let against = Hypothesis {
                faults: hypothesis.faults.without(fault),
                ..hypothesis.clone()
            };
            let lapses = explained(&self.fit(records, &against), &findings.fit).unwrap_or_default();
            let is_left = |left: &Lapse| {
                !left.is_excused
                    && left.slip != Slip::Crossed
                    && left.stake.criterion == fault.criterion
                    && lapses.iter().any(|lapse| lapse.fact == left.fact)
            };
            let is_exact = findings.fit.binding.is_understood
                && !findings.fit.binding.lapses.iter().any(is_left);
            let needs_own_words =
                fault.kind == FaultKind::Lookalike && hypothesis.faults.form(fault) == Some(0);
            let witness = Witness::among(&lapses, |lapse| match lapse.ground {
                ground if needs_own_words => ground == Some(Ground::OwnLine),
                // A recording tells that a game ended only in words.
                None => is_exact && records.len() > 1 && lapse.slip != Slip::Crossed,
                Some(_) => is_exact || has_ground(lapse),
            });
            let name = Some(fault).filter(|fault| is_exact && !tied.contains(fault));
            if !lapses.is_empty() {
                findings.file(
                    Claim {
                        criterion: fault.criterion,
                        fault: name,
                        against,
                        follows: Some(hypothesis.clone()),
                    },
                    witness,
                    lapses,
                );
            }
        }
        self.weigh_unlisted(&mut findings);
        if !findings.fit.binding.is_understood {
            // Where the game itself was never seen, only breaking off at the assignment's own prompts tells.
            let is_ours = |lapse: &Lapse| {
                lapse.step == 0
                    || model
                        .house
                        .prompts
                        .contains(&records[lapse.game].replies[0].prompt)
            };
            let breaks_off = |lapse: &Lapse| {
                lapse.fact.is_none()
                    && lapse.slip != Slip::GoesOn
                    && lapse.ground.is_some()
                    && is_ours(lapse)
            };
            findings
                .charges
                .retain(|charge| charge.lapses().iter().any(breaks_off));
            findings.confirmed.clear();
        }
        findings
    }

    /// One slip costs one criterion, so a lapse does not count if a more basic one would explain it.
    fn weigh_unlisted(&self, findings: &mut Findings) {
        let fit = &findings.fit;
        // In a program that plays on after a win, a guess with no answer may have been the secret.
        let plays_on = fit
            .binding
            .lapses
            .iter()
            .any(|lapse| lapse.slip == Slip::GoesOn && has_ground(lapse));
        let may_have_won = |lapse: &Lapse| {
            plays_on && lapse.slip == Slip::Absent && !fit.starts[lapse.game].hidden.is_empty()
        };
        let lapses: Vec<Lapse> = fit
            .binding
            .lapses
            .iter()
            .copied()
            .filter(|lapse| !lapse.is_excused && !may_have_won(lapse))
            .collect();
        let follows_on = |lapse: &Lapse| {
            let is_cause = |cause: &Lapse| {
                Some(cause.stake.criterion) == lapse.stake.base
                    && cause.stake.base != Some(lapse.stake.criterion)
            };
            lapses.iter().any(|cause| {
                is_cause(cause)
                    && (has_ground(cause) && cause.is_in_step
                        || !has_ground(lapse)
                        || !lapse.is_in_step)
            })
        };
        for criterion in self.game.info().criteria {
            let own: Vec<Lapse> = lapses
                .iter()
                .copied()
                .filter(|lapse| lapse.stake.criterion == *criterion && !follows_on(lapse))
                .collect();
            let witness = Witness::among(&own, has_ground);
            let is_shown_by = |fault: &&FaultSpec| match fault.kind {
                FaultKind::Any(fact) => own
                    .iter()
                    .all(|lapse| lapse.fact.is_some_and(|spec| spec.id == fact)),
                FaultKind::Misordered => own.iter().all(|lapse| lapse.slip == Slip::Misordered),
                _ => false,
            };
            let is_settled = findings.charges.iter().any(|charge| {
                charge.claim.criterion == *criterion
                    && (witness.is_none() || charge.claim.fault.is_none())
            });
            if !own.is_empty() && !is_settled {
                findings.file(
                    findings.claim(
                        criterion,
                        self.game.info().faults.iter().copied().find(is_shown_by),
                    ),
                    witness,
                    own,
                );
            }
        }
    }
}
