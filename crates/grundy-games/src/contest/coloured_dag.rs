//! Coloured DAG: Left moves a token along an edge out of a white vertex, and Right out of a black one.

use grundy_core::{Attachment, Budget, Error, Literal, Outcome, Question, Result, Side, Solution, Source, WinningMove};
use grundy_data::GraphKind;
use grundy_partisan::Forms;
use num_bigint::BigUint;

use crate::answer::{Answer, MOVE_LIMIT, TokenMove};
use crate::contest::input::{self, MODULUS};
use crate::graph::{Dag, Numbering, check_vertices, ends};
use crate::input::literals::{expected, setting, spread};
use crate::moves::{self, Counting};
use crate::tally::{Exact, Modular, Narrow, Tally};
use crate::theorem::{Theorem, covers, listed};
use crate::{Entry, Judge, Settings, sides};

pub(crate) static ENTRY: Entry = Entry {
    graph: GraphKind::Directed,
    arrange: Some(spread),
    solve: Some(answer),
    judge: Some(Judge { format: "`n m`, n letters W or B, and m edges `u v`", run: judge }),
    ..Entry::on_graph(
        "coloured-dag",
        "Move tokens out of the vertices of your own colour",
        "1 3 --edges 1-2,2-3,3-4 --set COLOURS=WWBW",
        include_str!("coloured_dag.py"),
    )
};

const THEOREM: Theorem = Theorem {
    name: "the simplicity rule",
    statement: "A token is worth an integer: on white, 1 more than its best successor but at least 0; on black, \
                1 less but at most 0. Left wins a positive total, Right a negative one, and the mover loses at 0.",
};

const LETTERS: [char; 2] = ['W', 'B'];

/// A DAG whose vertices belong to Left (white) or Right (black), with the value of a token on each.
#[derive(Clone, Debug)]
pub struct ColouredDag {
    owners: Vec<Side>,
    dag: Dag,
    values: Vec<i64>,
}

/// The sign of the values that favour `side`.
fn sign(side: Side) -> i64 {
    if side == Side::Left { 1 } else { -1 }
}

impl ColouredDag {
    /// Values the graph whose vertex `v` belongs to `owners[v]`, in O(n + m). The vertices may be numbered in
    /// any order. Fails on a vertex out of range or a cycle.
    pub fn new(owners: &[Side], edges: &[(usize, usize)]) -> Result<Self> {
        check_vertices(owners.len(), ends(edges))?;
        let dag = Dag::new(owners.len(), edges).map_err(|at| Dag::cycle_error(edges[at].0, edges[at].1))?;
        Ok(Self::valued(owners.to_vec(), dag))
    }

    fn valued(owners: Vec<Side>, dag: Dag) -> Self {
        let mut values = vec![0; owners.len()];
        for &vertex in &dag.0.sinks_first {
            let sign = sign(owners[vertex]);
            values[vertex] = sign * dag.0.successors[vertex].iter().map(|&to| sign * values[to] + 1).fold(0, i64::max);
        }
        Self { owners, dag, values }
    }

    /// The value of a token on each vertex; positive values favour Left.
    pub fn values(&self) -> &[i64] {
        &self.values
    }

    /// Solves the placement of `tokens`, which may share vertices, with `mover` to move. It takes one pass
    /// over the tokens' edges. Fails on a vertex out of range.
    pub fn solve(&self, tokens: &[usize], mover: Side) -> Result<Answer<TokenMove>> {
        check_vertices(self.owners.len(), tokens.iter().copied())?;
        Ok(Answer::new(Outcome::for_mover(self.wins(tokens, mover)), self.winning_moves(tokens, mover), MOVE_LIMIT))
    }

    fn total(&self, tokens: &[usize]) -> i64 {
        tokens.iter().map(|&vertex| self.values[vertex]).sum()
    }

    fn wins(&self, tokens: &[usize], mover: Side) -> bool {
        sign(mover) * self.total(tokens) > 0
    }

    fn winning_moves(&self, tokens: &[usize], mover: Side) -> impl Iterator<Item = TokenMove> {
        let total = self.total(tokens);
        tokens.iter().enumerate().filter(move |&(_, &from)| self.owners[from] == mover).flat_map(
            move |(token, &from)| {
                let wins = |to: usize| sign(mover) * (total - self.values[from] + self.values[to]) >= 0;
                self.dag.0.options(from, wins).into_iter().map(move |to| TokenMove { token, to })
            },
        )
    }

    /// Counts the placements of at most one token a vertex that Left wins by starting, exactly or by a `modulus`.
    /// It takes O(n³) additions and O(n²) counts of memory at worst. Fails if the modulus is 0.
    pub fn winning_placements(&self, modulus: Option<u64>, budget: &Budget) -> Result<BigUint> {
        let total = |side| self.values.iter().map(|value| (sign(side) * value).max(0).unsigned_abs()).sum::<u64>();
        // Leaving out a positive token and placing a negative one both lower the total from its largest, by |value|.
        // Counted from the smallest total instead, the same subsets give the losses; the shorter count is made.
        let (wins_below, losses_below) = (total(Side::Left), total(Side::Right) + 1);
        let bound = wins_below.min(losses_below);
        let count = match modulus {
            Some(modulus) if let Some(narrow) = Narrow::new(modulus) => {
                self.subsets_below(bound, &narrow, 4, budget)?
            }
            Some(modulus) => self.subsets_below(bound, &Modular::new(modulus)?, 8, budget)?,
            None => self.subsets_below(bound, &Exact, 48 + self.values.len() / 4, budget)?,
        };
        let all = BigUint::from(1_u8) << self.values.len();
        let wins = if bound == wins_below { count } else { all + modulus.unwrap_or(0) - count };
        Ok(modulus.map_or(wins.clone(), |modulus| wins % modulus))
    }

    /// Counts the sets of vertices whose absolute values sum to less than `bound`, by a knapsack.
    fn subsets_below<T: Tally>(&self, bound: u64, tally: &T, bytes_each: usize, budget: &Budget) -> Result<BigUint> {
        let _reserved = budget.reserve(u128::from(bound) * bytes_each as u128)?;
        let mut weights: Vec<usize> = self.values.iter().map(|value| value.unsigned_abs() as usize).collect();
        // With the light ones first, the row stays short for longest.
        weights.sort_unstable();
        let mut counts = Vec::with_capacity(bound as usize);
        counts.extend((bound > 0).then(|| tally.one()));
        for weight in weights {
            budget.check()?;
            counts.resize((counts.len() + weight).min(bound as usize), T::Count::default());
            if weight == 0 {
                counts.iter_mut().for_each(|count| tally.add(count, &count.clone()));
                continue;
            }
            let mut end = counts.len();
            while end > weight {
                let start = (end - weight).max(weight);
                let (without, with) = counts[start - weight..end].split_at_mut(weight);
                with.iter_mut().zip(without).for_each(|(count, more)| tally.add(count, more));
                end = start;
            }
        }
        Ok(tally.sum(&counts))
    }
}

/// The graph that the parameters describe.
fn board(settings: &Settings) -> Result<(ColouredDag, Numbering)> {
    let example = (Literal::from("WWB"), Literal::tuple([[1, 2], [2, 3]].map(Literal::tuple)));
    let (colours, edges) = match (setting(settings, "COLOURS"), setting(settings, "EDGES")) {
        (Some(colours), Some(edges)) => (colours, edges),
        (None, None) => (&example.0, &example.1),
        _ => return Err(Error::input("give both the colours and the edges, as in --set COLOURS=WWB --edges 1-2,2-3")),
    };
    let owners = if let Literal::Str(letters) = colours { crate::input::sides(letters, LETTERS) } else { None };
    let owners = owners.ok_or_else(|| expected("a letter W or B for each vertex as COLOURS", colours))?;
    let numbering = Numbering::new(settings, owners.len())?;
    let edges = numbering.edges(edges)?;
    let cycle = |at: usize| Dag::cycle_error(numbering.label(edges[at].0), numbering.label(edges[at].1));
    let dag = Dag::new(owners.len(), &edges).map_err(cycle)?;
    Ok((ColouredDag::valued(owners, dag), numbering))
}

fn answer(question: &Question, settings: &Settings, budget: &Budget) -> Result<Option<Solution>> {
    let (graph, numbering) = board(settings)?;
    let tokens: Vec<usize> = question.inputs.iter().map(|token| numbering.index(token)).collect::<Result<_>>()?;
    if !covers(question) {
        return Ok(None);
    }
    let wins = |side| graph.wins(&tokens, side);
    let mut solution = sides::solution(&THEOREM, question, wins, || {
        let values = listed(tokens.iter().map(|&vertex| graph.values[vertex]), ", ");
        vec![
            format!("From vertex {} on, tokens are worth {}.", numbering.label(0), listed(&graph.values, ", ")),
            format!("The placed tokens are worth {values}, which total {}.", graph.total(&tokens)),
        ]
    });
    solution.value = Some(graph.total(&tokens).to_string());
    let mut forms = Forms::new(budget);
    let total = forms.integer(graph.total(&tokens))?;
    solution.form = Attachment::new(forms.export(total)?);
    let winning = sides::starters(question).into_iter();
    let winning = winning.flat_map(|side| graph.winning_moves(&tokens, side).map(move |made| (side, made)));
    moves::list(&mut solution, winning, Counting::Costly, question, budget, |(side, TokenMove { token, to })| {
        let (from, to) = (numbering.label(tokens[token]), numbering.label(to));
        WinningMove::new(token, vec![to.into()]).by(side).described(format!("move a token from {from} to {to}"))
    })?;
    Ok(Some(solution))
}

fn judge(source: &Source, budget: &Budget) -> Result<String> {
    input::judge(source, budget, |input, output| {
        let (vertices, edges) = (input.count("the number of vertices", 1)?, input.count("the number of edges", 0)?);
        let graph = ColouredDag::valued(input.sides(vertices, LETTERS)?, input.dag(vertices, edges)?);
        input.end()?;
        *output = format!("{}\n", graph.winning_placements(Some(MODULUS.into()), budget)?);
        Ok(())
    })
}
