//! Fragile tree: choose any vertex as the root, and delete every vertex that then has no child.

use grundy_core::{Budget, Literal, Nimber, Question, Result, Solution, Source};

use crate::answer::Answer;
use crate::contest::input;
use crate::graph::{Labelled, Lists, Tree, check_vertices};
use crate::sum::{self, Part};
use crate::theorem::Theorem;
use crate::{Entry, Judge, Settings};

pub(crate) static ENTRY: Entry = Entry {
    solve: Some(answer),
    judge: Some(Judge { format: "`n q`, n - 1 edges `u v`, and q queries `root vertex`", run: judge }),
    ..Entry::on_graph("fragile-tree", "Pick a root, and delete every childless vertex", "1-2,2-3,2-4", RULES)
};

const RULES: &str = include_str!("fragile_tree.py");

const THEOREM: Theorem = Theorem {
    name: "the reduction to the tree's diameter",
    statement: "A move shortens the longest path by 1 or 2 vertices; with D on it, D mod 3 = 0, 1, 2 is worth 2, 1, 0.",
};

/// A tree, prepared for questions about the subtree of any vertex under any root.
#[derive(Clone, Debug)]
pub struct FragileTree {
    parent: Vec<usize>,
    /// With the tree hanging from vertex 0, the subtree of v is the vertices whose entry is in `entry[v]..exit[v]`.
    entry: Vec<usize>,
    exit: Vec<usize>,
    /// In order of entry.
    children: Lists,
    /// The subtree of each vertex, and the rest of the tree as it hangs from that vertex's parent.
    below: Vec<Branches>,
    above: Vec<Branches>,
}

/// A path: how many vertices it has, and a far end. Trees are small enough for 32 bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Path {
    length: u32,
    end: u32,
}

/// Branches that meet at a vertex: the longest path down from the top of one, and the longest path of all.
#[derive(Clone, Copy, Debug, Default)]
struct Branches {
    deepest: Path,
    longest: Path,
}

impl Branches {
    fn beside(self, other: Self) -> Self {
        let deepest = self.deepest.max(other.deepest);
        let across = Path { length: self.deepest.length + 1 + other.deepest.length, end: deepest.end };
        let across = if deepest.length == 0 { Path::default() } else { across };
        Self { deepest, longest: self.longest.max(other.longest).max(across) }
    }

    /// The one branch that these make with the `vertex` at which they meet.
    fn under(self, vertex: usize) -> Self {
        let end = if self.deepest.length == 0 { vertex as u32 } else { self.deepest.end };
        let deepest = Path { length: self.deepest.length + 1, end };
        Self { deepest, longest: self.longest.max(deepest) }
    }
}

/// The value of a tree with `diameter` vertices on a longest path.
fn value_of(diameter: u32) -> u64 {
    if diameter == 0 { 0 } else { (2 - diameter % 3).into() }
}

impl FragileTree {
    /// Prepares the tree on the vertices 0 to `edges.len()`, in O(n). Fails if the edges are not such a tree.
    pub fn new(edges: &[(usize, usize)]) -> Result<Self> {
        Tree::checked(edges).map(Self::prepare)
    }

    fn prepare(tree: Tree) -> Self {
        let (vertices, sizes) = (tree.len(), tree.sizes());
        // Going up, `above` holds the siblings that came before each child; going down, `later` holds the others.
        let (mut below, mut above) = (vec![Branches::default(); vertices], vec![Branches::default(); vertices]);
        for (child, parent) in tree.upwards() {
            (below[child], above[child]) = (below[child].under(child), below[parent]);
            below[parent] = below[parent].beside(below[child]);
        }
        below[0] = below[0].under(0);
        let (mut later, mut entry, mut exit) =
            (vec![Branches::default(); vertices], vec![0; vertices], vec![1; vertices]);
        for (child, parent) in tree.upwards().rev() {
            above[child] = above[child].beside(later[parent]).under(parent);
            (later[parent], later[child]) = (later[parent].beside(below[child]), above[child]);
            (entry[child], exit[child]) = (exit[parent], exit[parent] + 1);
            exit[parent] += sizes[child];
        }
        let children = Lists::new(vertices, tree.upwards().rev().map(|(child, parent)| (parent, child)));
        Self { parent: tree.parent, entry, exit, children, below, above }
    }

    /// Solves the subtree of `vertex` when the tree hangs from `root`, in O(log n); `root == vertex` means the
    /// whole tree. The answer lists one vertex that wins when chosen as the root. Fails on a vertex out of range.
    pub fn solve(&self, root: usize, vertex: usize) -> Result<Answer<usize>> {
        check_vertices(self.parent.len(), [root, vertex])?;
        let (longest, towards_root) = self.subtree(root, vertex);
        let value = value_of(longest.length);
        let winning_root = match value {
            0 => None,
            1 if longest.length > 1 => Some(self.inner_vertex(vertex, towards_root)),
            _ => Some(longest.end as usize),
        };
        let answer = Answer::of_value(Nimber(value), winning_root, 1);
        Ok(Answer { winning_moves_complete: value == 0 || longest.length == 1, ..answer })
    }

    /// A longest path of the subtree, and the neighbour of `vertex` that the subtree leaves out.
    fn subtree(&self, root: usize, vertex: usize) -> (Path, Option<usize>) {
        if root == vertex {
            return (self.below[0].longest, None);
        }
        if !(self.entry[vertex]..self.exit[vertex]).contains(&self.entry[root]) {
            return (self.below[vertex].longest, Some(self.parent[vertex]));
        }
        let children = &self.children[vertex];
        let child = children[children.partition_point(|&child| self.exit[child] <= self.entry[root])];
        (self.above[child].longest, Some(child))
    }

    /// A vertex that is no leaf of a subtree with at least three vertices: its top, or the top's only child.
    fn inner_vertex(&self, top: usize, left_out: Option<usize>) -> usize {
        let neighbours = self.children[top].iter().copied().chain((top != 0).then(|| self.parent[top]));
        let mut neighbours = neighbours.filter(|&neighbour| Some(neighbour) != left_out);
        match (neighbours.next(), neighbours.next()) {
            (Some(only), None) => only,
            _ => top,
        }
    }

    /// How many vertices lie on a longest path from `leaf`.
    fn reach(&self, leaf: usize) -> u32 {
        if leaf == 0 { self.below[0].deepest.length } else { self.above[leaf].deepest.length + 1 }
    }
}

struct Position<'a> {
    graph: Labelled<'a>,
    leaves: Vec<bool>,
    tree: FragileTree,
}

impl Position<'_> {
    fn diameter(&self) -> u32 {
        self.tree.below[0].longest.length
    }
}

impl Part for Position<'_> {
    type Value = u64;
    type Move = usize;

    fn value(&self) -> u64 {
        value_of(self.diameter())
    }

    /// Every inner root leaves the same tree, and so do both ends of a lone edge.
    fn moves_to(&self, value: u64) -> impl Iterator<Item = usize> {
        let diameter = self.diameter();
        let inner = self.leaves.iter().position(|&leaf| !leaf).unwrap_or(0);
        let roots = (0..self.leaves.len()).filter(move |&root| root == inner || (diameter > 2 && self.leaves[root]));
        roots.filter(move |&root| {
            let keeps_an_end = diameter == 1 || (self.leaves[root] && self.tree.reach(root) == diameter);
            value_of(diameter - if keeps_an_end { 1 } else { 2 }) == value
        })
    }

    fn show(&self, root: usize) -> (Vec<Literal>, String) {
        let Some(label) = self.graph.labels.get(root) else { return (Vec::new(), "delete the last vertex".into()) };
        let stays = |vertex: usize| vertex == root || !self.leaves[vertex];
        let others = if self.leaves[root] { "" } else { ", or any other that is no leaf" };
        (vec![self.graph.position(|_, (u, v)| stays(u) && stays(v))], format!("choose the root {label}{others}"))
    }

    fn explain(&self) -> String {
        let end = self.graph.labels.get(self.tree.below[0].longest.end as usize);
        let end = end.map_or(String::new(), |end| format!(" from vertex {end}"));
        format!("A longest path{end} has D = {}, so the tree is worth {}.", self.diameter(), self.value())
    }
}

fn answer(question: &Question, _: &Settings, budget: &Budget) -> Result<Option<Solution>> {
    sum::solve(&THEOREM, question, budget, |input| {
        let graph = Labelled::new(input, None)?;
        let tree = graph.tree()?;
        Ok(Position { graph, leaves: tree.leaves(), tree: FragileTree::prepare(tree) })
    })
}

fn judge(source: &Source, budget: &Budget) -> Result<String> {
    input::judge(source, budget, |input, output| {
        let (vertices, queries) = (input.count("the number of vertices", 1)?, input.count("the number of queries", 0)?);
        let tree = FragileTree::prepare(input.tree(vertices)?);
        for _ in 0..queries {
            let (longest, _) = tree.subtree(input.vertex(vertices)?, input.vertex(vertices)?);
            output.push_str(if value_of(longest.length) == 0 { "Second\n" } else { "First\n" });
        }
        Ok(())
    })
}
