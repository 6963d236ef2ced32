//! Clashmas: delete any leaf of a tree; when one vertex remains, its owner wins.

use grundy_core::text::counted;
use grundy_core::{
    Budget, Destination, Error, Literal, Outcome, Question, Result, Side, Solution, Source, WinningMove,
};

use crate::answer::Answer;
use crate::contest::input::judge_tests;
use crate::graph::{Edge, Numbering, Tree};
use crate::input::literals::{expected, fields};
use crate::moves::{self, Counting};
use crate::theorem::{Theorem, covers_alone, listed};
use crate::{Entry, Judge, Settings, input, sides};

pub(crate) static ENTRY: Entry = Entry {
    arrange: Some(arrange),
    solve: Some(answer),
    judge: Some(Judge { format: "T; then for each test n, n letters A or B, and n - 1 edges `u v`", run: judge }),
    ..Entry::on_graph(
        "clashmas",
        "Delete leaves; the owner of the last vertex wins",
        "AAB 1-2,2-3",
        include_str!("clashmas.py"),
    )
};

const THEOREM: Theorem = Theorem {
    name: "the centroid rule for Clashmas",
    statement: "With an odd number of vertices, the mover needs the centroid and at least half of its branches' weight; \
                with an even number, either the centroid or more than half.",
};

const LETTERS: [char; 2] = ['A', 'B'];

/// Solves the tree whose vertex `v` belongs to `owners[v]`, with `mover` to move, in O(n). It lists every leaf
/// whose deletion wins; a lone vertex has none. Fails unless the edges are a tree on those vertices.
pub fn solve(owners: &[Side], edges: &[(usize, usize)], mover: Side) -> Result<Answer<usize>> {
    if owners.len() != edges.len() + 1 {
        let (edges, owners) = (counted(edges.len(), "edge"), counted(owners.len(), "owner"));
        return Err(Error::input(format!("a tree needs one more owner than it has edges, not {owners} and {edges}")));
    }
    let game = Clash::new(Tree::checked(edges)?, owners.to_vec());
    Ok(Answer::new(Outcome::for_mover(game.wins(mover)), game.winning_leaves(mover), usize::MAX))
}

/// A centroid, whose branches belong to the owners of its neighbours.
#[derive(Clone, Copy)]
struct Centre {
    vertex: usize,
    owner: Side,
    /// How many vertices the branches of Left and of Right hold.
    weights: [usize; 2],
}

impl Centre {
    fn wins(self, mover: Side) -> bool {
        let (own, other) = (self.weights[mover as usize], self.weights[mover.opponent() as usize]);
        if (own + other).is_multiple_of(2) {
            self.owner == mover && own >= other
        } else {
            self.owner == mover || own > other
        }
    }
}

struct Clash {
    tree: Tree,
    owners: Vec<Side>,
    sizes: Vec<usize>,
    /// The centroid that is farther from the root, if there are two.
    lowest: usize,
}

impl Clash {
    fn new(tree: Tree, owners: Vec<Side>) -> Self {
        let sizes = tree.sizes();
        let lowest = tree.upwards().map(|(child, _)| child).find(|&child| 2 * sizes[child] >= tree.len()).unwrap_or(0);
        Self { tree, owners, sizes, lowest }
    }

    /// Each neighbour of `vertex`, with the size of its branch.
    fn branches(&self, vertex: usize) -> impl Iterator<Item = (usize, usize)> {
        let below = (1..self.tree.len()).filter(move |&child| self.tree.parent[child] == vertex);
        let above = (vertex != 0).then(|| (self.tree.parent[vertex], self.tree.len() - self.sizes[vertex]));
        above.into_iter().chain(below.map(|child| (child, self.sizes[child])))
    }

    fn centre(&self, vertex: usize) -> Centre {
        let mut weights = [0; 2];
        self.branches(vertex).for_each(|(head, size)| weights[self.owners[head] as usize] += size);
        Centre { vertex, owner: self.owners[vertex], weights }
    }

    fn wins(&self, mover: Side) -> bool {
        self.centre(self.lowest).wins(mover)
    }

    /// Deleting a leaf leaves a lone centroid in place, and of two it leaves the one on the far side.
    fn winning_leaves(&self, mover: Side) -> Vec<usize> {
        let (near, upper) = (self.centre(self.lowest), self.tree.parent[self.lowest]);
        let far = (2 * self.sizes[self.lowest] == self.tree.len()).then(|| self.centre(upper));
        // The neighbour of the lowest centroid on the way to each vertex.
        let mut heads = vec![upper; self.tree.len()];
        for (child, parent) in self.tree.upwards().rev() {
            heads[child] = if parent == near.vertex || child == near.vertex { child } else { heads[parent] };
        }
        let leaves = self.tree.leaves();
        let wins = |&leaf: &usize| {
            let (mut centre, head) = match far {
                Some(far) if heads[leaf] != upper => (far, near.vertex),
                _ => (near, heads[leaf]),
            };
            centre.weights[self.owners[head] as usize] -= 1;
            !centre.wins(mover.opponent())
        };
        (0..leaves.len()).filter(|&vertex| leaves[vertex]).filter(wins).collect()
    }

    fn explain(&self, label: impl Fn(usize) -> u128) -> Vec<String> {
        let (centre, name) = (self.centre(self.lowest), |side| if side == Side::Left { "Alice" } else { "Bob" });
        let (vertex, owner) = (label(centre.vertex), name(centre.owner));
        let mut lines =
            vec![format!("Of the {} vertices, {vertex} is a centroid, and {owner} owns it.", self.tree.len())];
        for side in [Side::Left, Side::Right] {
            let owned = self.branches(centre.vertex).filter(|&(head, _)| self.owners[head] == side);
            let owned = listed(owned.map(|(head, size)| format!("{size} from vertex {}", label(head))), ", ");
            lines.push(format!("{}'s branches ({side}) weigh {}: {owned}.", name(side), centre.weights[side as usize]));
        }
        lines
    }
}

/// The owners and the edges may come as two inputs, in either order.
fn arrange(mut inputs: Vec<Literal>) -> Vec<Literal> {
    if let [Literal::Tuple(both)] = &mut inputs[..]
        && matches!(both[..], [Literal::Str(_), _])
    {
        inputs = std::mem::take(both);
    }
    match &mut inputs[..] {
        [Literal::Str(_)] => inputs.push(Literal::Tuple(Vec::new())),
        [Literal::Tuple(_), Literal::Str(_)] => inputs.reverse(),
        _ => {}
    }
    let [Literal::Str(owners), _] = &mut inputs[..] else { return inputs };
    owners.make_ascii_uppercase();
    vec![Literal::Tuple(inputs)]
}

/// A position of the rule file. Its tree holds the vertices that aren't deleted.
struct Position<'a> {
    letters: &'a str,
    numbering: Numbering,
    edges: Vec<Edge>,
    /// The index among the letters of each vertex of the tree.
    alive: Vec<usize>,
    game: Clash,
}

impl<'a> Position<'a> {
    fn read(input: &'a Literal, settings: &Settings) -> Result<Self> {
        let malformed = || expected("a letter A or B for each vertex and then the edges, such as AAB 1-2,2-3", input);
        let Ok([Literal::Str(letters), edges]) = fields(input, "") else { return Err(malformed()) };
        let owners = input::sides(&letters.replace('.', ""), LETTERS).filter(|owners| !owners.is_empty());
        let (owners, numbering) = (owners.ok_or_else(malformed)?, Numbering::new(settings, letters.len())?);
        let alive: Vec<usize> = (0..letters.len()).filter(|&at| letters.as_bytes()[at] != b'.').collect();
        let rank = |at: usize| match alive.len() == letters.len() {
            true => Ok(at),
            false => alive
                .binary_search(&at)
                .map_err(|_| Error::input(format!("vertex {} is deleted, but has an edge", numbering.label(at)))),
        };
        let edges: Vec<Edge> =
            numbering.edges(edges)?.into_iter().map(|(u, v)| Ok((rank(u)?, rank(v)?))).collect::<Result<_>>()?;
        let tree =
            Tree::new(alive.len(), &edges).map_err(|fault| fault.error(&edges, |at| numbering.label(alive[at])))?;
        Ok(Self { letters, numbering, edges, alive, game: Clash::new(tree, owners) })
    }

    fn label(&self, vertex: usize) -> u128 {
        self.numbering.label(self.alive[vertex])
    }

    /// Deletes `leaf`, or claims the win if it is the last vertex.
    fn play(&self, leaf: usize) -> WinningMove {
        if self.edges.is_empty() {
            return WinningMove::towards(0, Destination::Win).described("own the last vertex");
        }
        let mut letters = self.letters.to_owned();
        letters.replace_range(self.alive[leaf]..=self.alive[leaf], ".");
        let edges = self.edges.iter().filter(|&&(u, v)| u != leaf && v != leaf);
        let edges = Literal::tuple(edges.map(|&(u, v)| Literal::tuple([self.label(u), self.label(v)])));
        WinningMove::new(0, vec![Literal::tuple([letters.into(), edges])])
            .described(format!("delete leaf {}", self.label(leaf)))
    }
}

fn answer(question: &Question, settings: &Settings, budget: &Budget) -> Result<Option<Solution>> {
    let positions: Vec<_> =
        question.inputs.iter().map(|input| Position::read(input, settings)).collect::<Result<_>>()?;
    if !covers_alone(question) {
        return Ok(None);
    }
    let (position, game) = (&positions[0], &positions[0].game);
    let mut solution =
        sides::solution(&THEOREM, question, |side| game.wins(side), || game.explain(|vertex| position.label(vertex)));
    let winning = sides::starters(question).into_iter().filter(|&side| game.wins(side)).flat_map(|side| {
        let leaves = if position.edges.is_empty() { vec![0] } else { game.winning_leaves(side) };
        leaves.into_iter().map(move |leaf| (side, leaf))
    });
    moves::list(&mut solution, winning, Counting::Cheap, question, budget, |(side, leaf)| {
        position.play(leaf).by(side)
    })?;
    Ok(Some(solution))
}

fn judge(source: &Source, budget: &Budget) -> Result<String> {
    judge_tests(source, budget, |input| {
        let vertices = input.count("the number of vertices", 1)?;
        let owners = input.sides(vertices, LETTERS)?;
        Ok(if Clash::new(input.tree(vertices)?, owners).wins(Side::Left) { "Alice" } else { "Bob" })
    })
}
