//! Rule files on one heap whose large heaps all have the same moves: a short table proves their period.

use std::ops::RangeInclusive;

use grundy_core::{Question, Regularity, Want, Work};
use grundy_heaps::Period;
use grundy_patterns::{Pattern, proved_period};
use num_bigint::BigUint;
use num_integer::Integer;

use crate::engine::context::Context;
use crate::engine::oracle::{Oracle, Role};
use crate::engine::rows::Rows;
use crate::engine::tally::Tally;
use crate::engine::terms::Terms;
use crate::{Budget, Destination, Evidence, Literal, Result, Solution, Worth};

/// What is spent on a period before a formula is guessed, and the longest that is shown with no search for a shorter one.
const FIRST_LOOK: Work = Work::millis(50);
const SHORT: u64 = 200;

#[derive(Default)]
pub struct Regular {
    regularity: Option<Regularity>,
    /// The worth of the first heaps, valid or not.
    terms: Option<Terms>,
    proof: Option<Proof>,
}

struct Proof {
    regularity: Regularity,
    period: Period,
    evidence: Evidence,
    /// Whether it is the Grundy values that repeat. If only the outcomes do, they say nothing about sums.
    of_grundy_values: bool,
}

impl Regular {
    /// Extends the table until it proves a period; `None` if the rules are not regular.
    fn proved(&mut self, context: &mut Context, budget: &Budget) -> Result<Option<(&Proof, &Terms)>> {
        while self.proof.is_none() {
            let solver = context.solver(budget)?;
            self.regularity = self.regularity.or_else(|| solver.rules().regularity(budget));
            let Some(regularity) = self.regularity else { return budget.check().map(|()| None) };
            let terms = self.terms.get_or_insert_with(|| Terms::new(budget));
            if !terms.is_empty() && !terms.could_prove(regularity) {
                return Ok(None);
            }
            let (first, end) = (terms.len(), terms.next_length());
            budget.check_fits(regularity.heaps_needed(0, 1))?;
            solver.prepare(&0.into(), &(end - 1).into())?;
            for heap in first..end {
                terms.push(Some(solver.verdict(&heap.into(), Want::Value)?), budget)?;
            }
            let of_grundy_values = terms.target() == "grundy";
            let proof = |(period, evidence)| Proof { regularity, period, evidence, of_grundy_values };
            self.proof = terms.proved(regularity, budget)?.map(proof);
        }
        Ok(self.proof.as_ref().zip(self.terms.as_ref()))
    }
}

/// The Grundy values of regular rules as a formula, if a short period is soon proved. That needs no testing.
pub fn short_period(context: &mut Context, budget: &Budget) -> Result<Option<Pattern>> {
    let mut regular = Regular::default();
    let found = budget.attempt(FIRST_LOOK, |budget| {
        let [parameter] = &context.solver(budget)?.rules().parameters()[..] else { return Ok(None) };
        let Some((proof, terms)) = regular.proved(context, budget)? else { return Ok(None) };
        let Period { preperiod, period, .. } = proof.period;
        if !proof.of_grundy_values || preperiod + period > SHORT {
            return Ok(None);
        }
        let value = |heap| terms.worth(proof.period.first_like(heap))?.number()?.try_into().ok();
        let values = Vec::from_iter((0..preperiod + 2 * period).map(value));
        Ok(Some(proved_period(&parameter.name, &values, period as usize, proof.evidence.clone())))
    });
    // Whatever went wrong is met again by the search for a pattern, which knows what to make of it.
    budget.check().map(|()| found.ok().flatten().flatten())
}

impl Proof {
    fn evidence(&self) -> Evidence {
        grundy_heaps::with_period(self.evidence.clone(), Some(self.period))
    }

    /// The least heap that has kept the period, and has the moves of all larger ones.
    fn settled(&self) -> u64 {
        self.period.preperiod.max(self.regularity.from)
    }

    /// A small heap whose options pair off with those of `heap`, and what it lacks.
    ///
    /// Each option of the small heap has at most two heaps of [`Proof::settled`] tokens or more, and at least one
    /// unless it is the same for all large heaps. Adding what is lacking to the largest gives an option of `heap`.
    fn stand_in(&self, heap: &BigUint) -> (BigUint, BigUint) {
        let shift = self.period.period.lcm(&self.regularity.cycle);
        let least = (BigUint::from(self.settled()) + shift) * 2_u8 + self.regularity.reach;
        let small = if *heap <= least { heap.clone() } else { (heap - &least) % shift + least };
        (small.clone(), heap - small)
    }
}

impl Oracle for Regular {
    fn name(&self) -> &'static str {
        "a proved period"
    }

    fn role(&self, _: Want) -> Role {
        if self.proof.is_some() { Role::Direct } else { Role::Proof }
    }

    fn solve(&mut self, context: &mut Context, question: &Question, budget: &Budget) -> Result<Option<Solution>> {
        let Ok(heaps) = grundy_heaps::heaps_of(&question.inputs) else { return Ok(None) };
        let Some((proof, _)) = self.proved(context, budget)? else { return Ok(None) };
        let (small, lacking): (Vec<_>, Vec<_>) = heaps.iter().map(|heap| proof.stand_in(heap)).unzip();
        let is_shortened = lacking.iter().any(|lacking| *lacking != BigUint::ZERO);
        let lists_all = !proof.regularity.splits || !is_shortened;
        if heaps.len() > 1 && !proof.of_grundy_values || question.all_moves && !lists_all {
            return Ok(None);
        }
        super::search::warn_about_invalid(context, &question.inputs, budget)?;
        let inputs = small.iter().cloned().map(Literal::from).collect();
        let mut solution = context.solver(budget)?.solve(&Question { inputs, explain: false, ..question.clone() })?;
        for found in &mut solution.winning_moves {
            if let Destination::Parts(parts) = &mut found.to
                && let Some(largest) = parts.iter_mut().max_by_key(|part| part.to_big())
                && let Some(tokens) = largest.to_int::<u64>().filter(|&tokens| tokens >= proof.settled())
            {
                *largest = (&lacking[found.part] + tokens).into();
            }
        }
        if !lists_all && !solution.winning_moves.is_empty() {
            (solution.winning_moves_complete, solution.winning_move_count) = (false, None);
        }
        if question.explain {
            let alike = heaps.iter().zip(&small).map(|(heap, small)| format!("Heap {heap} is worth what {small} is."));
            solution.explanation = [format!("The heaps have {}.", proof.period)].into_iter().chain(alike).collect();
        }
        (solution.parts, solution.evidence) = (question.inputs.clone(), proof.evidence());
        Ok(Some(solution))
    }

    fn worth(
        &mut self,
        context: &mut Context,
        inputs: &[Literal],
        want: Want,
        budget: &Budget,
    ) -> Result<Option<(Worth, Evidence)>> {
        let Ok(heaps) = grundy_heaps::heaps_of(inputs) else { return Ok(None) };
        let Some((proof, terms)) = self.proved(context, budget)? else { return Ok(None) };
        let worth = |heap: &BigUint| {
            let small = u64::try_from(heap).or_else(|_| proof.stand_in(heap).0.try_into()).ok()?;
            terms.worth(proof.period.first_like(small))
        };
        let grundy = |heap| if let Some(Worth::Grundy(value)) = worth(heap) { Some(*value) } else { None };
        let total = match &heaps[..] {
            [heap] if want == Want::Outcome || proof.of_grundy_values => worth(heap).cloned(),
            _ if proof.of_grundy_values => {
                heaps.iter().try_fold(0, |total, heap| Some(total ^ grundy(heap)?)).map(Worth::Grundy)
            }
            [heap] => worth(heap).map(|worth| worth.clone().only(Want::Outcome)),
            _ => None,
        };
        Ok(total.map(|total| (total.only(want), proof.evidence())))
    }

    fn values(&mut self, context: &mut Context, rows: &mut Rows, budget: &Budget) -> Result<Option<Evidence>> {
        let Some((proof, terms)) = self.proved(context, budget)? else { return Ok(None) };
        let want = rows.want;
        let worth = |heap| terms.worth(proof.period.first_like(heap)).map(|worth| worth.clone().only(want));
        Ok(rows.value_each(context, budget, |_, input| Ok(input.to_int().and_then(worth)))?.then(|| proof.evidence()))
    }

    fn tally(
        &mut self,
        context: &mut Context,
        heaps: RangeInclusive<u64>,
        _: Want,
        budget: &Budget,
    ) -> Result<Option<(Tally, Evidence)>> {
        // Nothing is known about where `valid` holds.
        if context.game.defines("valid")? {
            return Ok(None);
        }
        let Some((proof, terms)) = self.proved(context, budget)? else { return Ok(None) };
        let mut tally = Tally::default();
        for (heap, times) in proof.period.classes(heaps) {
            terms.worth(heap).into_iter().for_each(|worth| tally.add(worth, times));
        }
        Ok(Some((tally, proof.evidence())))
    }
}
