//! Tree pruning: delete a vertex with its subtree; whoever deletes the root loses.

use grundy_core::{Budget, Error, Literal, Nimber, Question, Result, Solution, Source};
use num_bigint::BigUint;

use crate::answer::Answer;
use crate::contest::input::judge_tests;
use crate::graph::{Labelled, Tree};
use crate::input::literals::setting;
use crate::sum::{self, Part};
use crate::tally::{Exact, Modular, Tally};
use crate::theorem::{Theorem, listed};
use crate::{Entry, Judge, Settings};

pub(crate) static ENTRY: Entry = Entry {
    solve: Some(answer),
    judge: Some(Judge { format: "T; then for each test n, and n - 1 edges `u v`", run: judge }),
    ..Entry::on_graph("tree-pruning", "Delete a subtree; whoever deletes the root loses", "1-2,1-3,3-4", RULES)
};

const RULES: &str = include_str!("tree_pruning.py");

const THEOREM: Theorem = Theorem {
    name: "the colon principle",
    statement: "A branch is worth 1 more than the XOR of the branches below it, and the tree the XOR of the root's.",
};

/// The largest Fibonacci tree whose moves are counted.
const MAX_ORDER: usize = 1 << 20;

/// Solves the tree on the vertices 0 to `edges.len()` that hangs from vertex 0, in O(n). It lists every vertex
/// whose deletion wins, in ascending order. Fails if the edges are not such a tree.
pub fn solve(edges: &[(usize, usize)]) -> Result<Answer<usize>> {
    let tree = Pruning::new(Tree::checked(edges)?);
    Ok(Answer::of_value(Nimber(tree.below[0]), tree.cuts_to(0), usize::MAX))
}

/// Counts the winning first moves on the Fibonacci tree T(`k`), exactly or by a `modulus`, without building it.
/// T(0) is empty, T(1) is one vertex, and T(k) is a root above T(k − 1) and T(k − 2).
///
/// It takes O(k²) additions and O(k) counts of memory. Fails if `k` passes 2²⁰ or the modulus is 0.
pub fn fibonacci_winning_moves(k: usize, modulus: Option<u64>, budget: &Budget) -> Result<BigUint> {
    if k > MAX_ORDER {
        return Err(Error::input(format!("the order of a Fibonacci tree may be at most {MAX_ORDER}, not {k}")));
    }
    match modulus {
        Some(modulus) => count_fibonacci(k, &Modular::new(modulus)?, budget),
        None => count_fibonacci(k, &Exact, budget),
    }
}

/// For each order, counts the cuts that leave the tree, taken as a branch, with each value. Those that leave
/// it worth 1 win.
fn count_fibonacci<T: Tally>(k: usize, tally: &T, budget: &Budget) -> Result<BigUint> {
    let (mut older, mut newer) = ((0_usize, Vec::new()), (1_usize, vec![tally.one()]));
    for _ in 1..k {
        budget.check()?;
        let halves = [(&older.1, newer.0), (&newer.1, older.0)];
        let bound = older.1.len().max(newer.1.len()).max(older.0.max(newer.0) + 1).next_power_of_two();
        let mut cuts = vec![T::Count::default(); bound + 1];
        cuts[0] = tally.one();
        for (inside, beside) in halves {
            inside.iter().enumerate().for_each(|(value, count)| tally.add(&mut cuts[(value ^ beside) + 1], count));
        }
        cuts.truncate(cuts.iter().rposition(|count| *count != T::Count::default()).map_or(0, |last| last + 1));
        let value = (older.0 ^ newer.0) + 1;
        older = std::mem::replace(&mut newer, (value, cuts));
    }
    Ok(newer.1.get(1).cloned().unwrap_or_default().into())
}

struct Pruning {
    tree: Tree,
    /// The XOR of the branches below each vertex. A branch is worth 1 more than this at its top.
    below: Vec<u64>,
}

impl Pruning {
    fn new(tree: Tree) -> Self {
        let mut below = vec![0; tree.len()];
        tree.upwards().for_each(|(child, parent)| below[parent] ^= below[child] + 1);
        Self { tree, below }
    }

    /// The vertices whose deletion leaves the tree worth `value`.
    fn cuts_to(&self, value: u64) -> impl Iterator<Item = usize> + use<> {
        // What each vertex's branch must become. Only deleting it whole makes that 0.
        let mut needs = vec![None; self.tree.len()];
        needs[0] = value.checked_add(1);
        for (child, parent) in self.tree.upwards().rev() {
            let needed_below = needs[parent].and_then(|need: u64| need.checked_sub(1));
            needs[child] = needed_below.map(|need| need ^ self.below[parent] ^ (self.below[child] + 1));
        }
        needs.into_iter().enumerate().filter_map(|(vertex, need)| (need == Some(0)).then_some(vertex))
    }
}

struct Position<'a> {
    graph: Labelled<'a>,
    pruning: Pruning,
}

impl Part for Position<'_> {
    type Value = u64;
    type Move = usize;

    fn value(&self) -> u64 {
        self.pruning.below[0]
    }

    fn moves_to(&self, value: u64) -> impl Iterator<Item = usize> {
        self.pruning.cuts_to(value)
    }

    fn show(&self, cut: usize) -> (Vec<Literal>, String) {
        let mut stays = vec![true; self.graph.labels.len()];
        self.pruning.tree.upwards().rev().for_each(|(child, parent)| stays[child] = child != cut && stays[parent]);
        (
            vec![self.graph.position(|_, (u, v)| stays[u] && stays[v])],
            format!("delete vertex {}", self.graph.labels[cut]),
        )
    }

    fn explain(&self) -> String {
        let (Pruning { tree, below }, labels) = (&self.pruning, &self.graph.labels);
        let children = (1..tree.len()).filter(|&child| tree.parent[child] == 0);
        let branches = listed(children.map(|child| format!("{} (worth {})", labels[child], below[child] + 1)), ", ");
        format!("Branches of the root {}: {branches}. Their XOR is {}.", labels[0], self.value())
    }
}

fn answer(question: &Question, settings: &Settings, budget: &Budget) -> Result<Option<Solution>> {
    let chosen = setting(settings, "ROOT");
    sum::solve(&THEOREM, question, budget, |input| {
        let graph = Labelled::new(input, Some(chosen.unwrap_or(&Literal::Int(1))))?;
        if chosen.is_none() && graph.number(&Literal::Int(0)).is_some() {
            let error = Error::input("the tree has a vertex 0, so its root may be 0 or 1");
            return Err(error.with_note("say which, with --set ROOT=0 or --set ROOT=1"));
        }
        graph.check_first("ROOT")?;
        Ok(Position { pruning: Pruning::new(graph.tree()?), graph })
    })
}

fn judge(source: &Source, budget: &Budget) -> Result<String> {
    judge_tests(source, budget, |input| {
        let vertices = input.count("the number of vertices", 1)?;
        Ok(match Pruning::new(input.tree(vertices)?).cuts_to(0).count() {
            0 => "Second 0".into(),
            moves => format!("First {moves}"),
        })
    })
}
