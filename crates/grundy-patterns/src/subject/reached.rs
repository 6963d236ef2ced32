//! Values the graphs that play leaves, which need not be inputs, by a formula for inputs.

use grundy_core::schema::Scale;
use grundy_core::{Budget, Key, Literal, Result, Side, Want, Work, key};

use super::{Found, Rows, Subject};
use crate::formula::{Evaluator, Formula, Network, Reached, Tie, join_input, split_input};

/// How many positions must agree before a formula is trusted on those that play reaches.
const LEAST_REACHED: usize = 40;

/// How many small inputs are played on, to see whether a set of vertices in a position says what is left.
const TRIALS: usize = 150;

impl Rows {
    /// Finds by experiment how a formula can value them, where positions have the shape of inputs.
    pub fn reach_of(
        &mut self,
        subject: &mut Subject,
        formula: &Formula,
        work: Work,
        budget: &Budget,
    ) -> Result<Reached> {
        let (mut ways, mut tried) = (vec![Reached::AsItIs, Reached::Renumbered], 0);
        let inputs =
            self.rows.iter().rev().step_by(self.rows.len() / 200 + 1).filter(|_| formula.signature.network.is_some());
        subject.within(work, budget, |subject, slice| {
            for row in inputs {
                let Some(option) = self.draw.random.choice(subject.positions_after(&row.input, slice)?) else {
                    continue;
                };
                let position = key::unpack(&option);
                let found =
                    if subject.covers(&position) { None } else { subject.attempt(&position, work / 20, slice)? };
                let Some(found) = found else { continue };
                tried += 1;
                ways.retain(|&way| subject.agrees(formula, &position, way, found, slice) == Some(true));
            }
            Ok(())
        })?;
        Ok(ways.first().copied().filter(|_| tried >= LEAST_REACHED).unwrap_or(Reached::Unknown))
    }
}

impl Subject {
    /// Whether `start` adds a set of the vertices that are left, and the formula for the graph on those values the
    /// options of small inputs as a search does.
    pub(crate) fn induces_graphs(&mut self, formula: &Formula, budget: &Budget) -> Result<bool> {
        if self.direct || formula.signature.network.is_none() {
            return Ok(false);
        }
        let (mut draw, mut tried) = (self.draw(29), 0);
        for length in (2..10).cycle().take(TRIALS) {
            let Some(input) = self.domain.draw(Scale { value: 4, length }, &mut draw) else { continue };
            let Ok(Some((position, found))) = self.searched_option(&input, &mut draw.random) else {
                budget.check()?;
                continue;
            };
            match self.agrees(formula, &position, Reached::Induced, found, budget) {
                Some(false) => return Ok(false),
                agreement => tried += usize::from(agreement.is_some()),
            }
        }
        Ok(tried >= LEAST_REACHED)
    }

    /// A random option of an input, if it is one position, and what a search finds for it.
    fn searched_option(&mut self, input: &Literal, random: &mut fastrand::Rng) -> Result<Option<(Literal, Found)>> {
        let parts =
            if self.solver.valid(input)? { self.solver.start(std::slice::from_ref(input))? } else { Vec::new() };
        let after = random.choice(self.solver.moves(&parts, Side::Left)?).and_then(|made| made.apply(&parts));
        let Some(Ok(only)) = after.map(<[Key; 1]>::try_from) else { return Ok(None) };
        let verdict = self.solver.verdict_of(&only, Want::Value)?;
        let number = verdict.number().and_then(|number| number.try_into().ok());
        Ok(Some((key::unpack(&only[0]), Found { outcome: verdict.outcome(), number })))
    }

    /// Whether the formula, given the stand-in for a position, says what was `found`. `None` if there is no stand-in.
    fn agrees(
        &mut self,
        formula: &Formula,
        position: &Literal,
        way: Reached,
        found: Found,
        budget: &Budget,
    ) -> Option<bool> {
        let arguments = self.arguments(&self.stand_in(position, way)?, budget).ok()??;
        Some(Evaluator::quick().value(&formula.body, &arguments).is_ok_and(|value| !found.contradicts(formula, value)))
    }

    /// What a formula is given for a position whose graph is not that of an input.
    pub(super) fn stand_in(&self, position: &Literal, way: Reached) -> Option<Literal> {
        let network = self.signature.network.as_ref()?;
        match way {
            Reached::AsItIs if self.direct => Some(position.clone()),
            Reached::Renumbered if self.direct => {
                let parts = split_input(position, network.ties.len())?;
                let ends = parts[network.at].items()?.iter().flat_map(|edge| edge.items().unwrap_or_default());
                let mut vertices = Vec::from_iter(ends.chain(network.tied(Tie::Vertex).map(|at| &parts[at])).cloned());
                vertices.sort();
                vertices.dedup();
                restricted(parts.to_vec(), &vertices, network)
            }
            Reached::Induced => {
                let mut parts = position.items()?.to_vec();
                let left = parts.remove(parts.iter().rposition(|part| matches!(part, Literal::Set(_)))?);
                let vertices = left.items().filter(|left| !left.is_empty() && parts.len() == network.ties.len())?;
                restricted(parts, vertices, network)
            }
            _ => None,
        }
    }
}

/// The input whose graph keeps only these sorted `vertices`, numbered without gaps.
fn restricted(mut parts: Vec<Literal>, vertices: &[Literal], network: &Network) -> Option<Literal> {
    let number = |vertex: &Literal| Some(Literal::from(vertices.binary_search(vertex).ok()? as i128 + network.first));
    let edge = |edge: &Literal| edge.items()?.iter().map(number).collect::<Option<_>>().map(Literal::Tuple);
    parts[network.at] = Literal::tuple(parts[network.at].items()?.iter().filter_map(edge));
    for at in network.tied(Tie::Vertex) {
        parts[at] = number(&parts[at])?;
    }
    Some(join_input(parts))
}
