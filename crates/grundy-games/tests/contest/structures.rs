use fastrand::Rng;
use grundy_core::{Budget, Nimber, Outcome, Side};
use grundy_games::typed::coloured_dag::ColouredDag;
use grundy_games::typed::fragile_tree::FragileTree;
use grundy_games::typed::graph_tokens::TokenGraph;
use grundy_games::typed::largest_heap::{self, RandomHeaps};
use grundy_games::typed::{bash, clashmas, coin_turning, green_hackenbush, lasker, northcott, range_take, simple_nim};
use grundy_games::typed::{stripes, tree_pruning, wythoff};
use num_bigint::BigUint;

type Edges = Vec<(usize, usize)>;

fn subsets<T: Copy>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    (0..1_u32 << items.len())
        .map(|mask| (0..items.len()).filter(|at| mask >> at & 1 == 1).map(|at| items[at]).collect())
}

/// How far each vertex is from `from`, if a path joins them.
fn distances(vertices: usize, edges: &[(usize, usize)], from: usize) -> Vec<Option<usize>> {
    let (mut distances, mut queue) = (vec![None; vertices], std::collections::VecDeque::from([(from, 0)]));
    while let Some((vertex, distance)) = queue.pop_front() {
        if distances[vertex].is_none() {
            distances[vertex] = Some(distance);
            let touching = edges.iter().filter(|&&(u, v)| u == vertex || v == vertex);
            queue.extend(touching.map(|(u, v)| (u ^ v ^ vertex, distance + 1)));
        }
    }
    distances
}

/// A tree, often a long thin one, whose vertices are shuffled.
fn random_tree(random: &mut Rng, vertices: usize) -> Edges {
    let (mut names, reach): (Vec<usize>, _) = ((0..vertices).collect(), random.usize(1..=vertices));
    random.shuffle(&mut names);
    (1..vertices).map(|child| (names[random.usize(child.saturating_sub(reach)..child)], names[child])).collect()
}

#[test]
fn fragile_queries_match_the_diameter_of_the_subtree() {
    let mut random = Rng::with_seed(1);
    for vertices in (1..12).cycle().take(150) {
        let edges = random_tree(&mut random, vertices);
        let tree = FragileTree::new(&edges).unwrap();
        let apart: Vec<Vec<usize>> =
            (0..vertices).map(|from| distances(vertices, &edges, from).into_iter().flatten().collect()).collect();
        let diameter = |kept: &[usize]| {
            kept.iter().flat_map(|&u| kept.iter().map(move |&v| (u, v))).map(|(u, v)| apart[u][v] + 1).max()
        };
        for (root, top) in (0..vertices).flat_map(|root| (0..vertices).map(move |top| (root, top))) {
            let subtree: Vec<usize> =
                (0..vertices).filter(|&at| apart[root][at] == apart[root][top] + apart[top][at]).collect();
            let answer = tree.solve(root, top).unwrap();
            assert_eq!(answer.grundy, Some(Nimber(2 - diameter(&subtree).unwrap() as u64 % 3)));
            assert_eq!(answer.winning_moves.len(), usize::from(answer.outcome == Outcome::Next));
            for chosen in answer.winning_moves {
                let has_child = |&at: &usize| {
                    subtree.iter().any(|&next| apart[at][next] == 1 && apart[chosen][next] > apart[chosen][at])
                };
                let rest: Vec<usize> = subtree.iter().copied().filter(has_child).collect();
                assert!(subtree.contains(&chosen) && diameter(&rest).is_none_or(|length| length % 3 == 2));
            }
        }
    }
}

#[test]
fn chances_match_every_toss() {
    let mut random = Rng::with_seed(2);
    for modulus in [3, 998_244_353, u32::MAX].into_iter().cycle().take(60) {
        let pool: Vec<u64> = (0..6).map(|_| (random.u64(..) >> random.u32(..64)).max(1)).chain([1, u64::MAX]).collect();
        let (mut heaps, mut inserted) = (RandomHeaps::new(modulus).unwrap(), Vec::new());
        for _ in 0..9 {
            let range = random.choice(&pool).unwrap() - random.u64(..2)..=*random.choice(&pool).unwrap();
            let within: Vec<u64> = inserted.iter().copied().filter(|size| range.contains(size)).collect();
            let wins =
                subsets(&within).filter(|picked| largest_heap::solve(picked).unwrap().outcome == Outcome::Next).count();
            let (numerator, denominator) = heaps.exact_chance(range.clone());
            assert!(numerator.bit(0) || denominator == 1_u8.into());
            assert_eq!(numerator << within.len(), denominator * wins);
            assert_eq!(
                (u64::from(heaps.chance(range)) << within.len()) % u64::from(modulus),
                wins as u64 % u64::from(modulus)
            );
            inserted.push(*random.choice(&pool).unwrap());
            heaps.insert(inserted[inserted.len() - 1]).unwrap();
        }
    }
}

#[test]
fn placements_are_counted_as_they_are_solved() {
    let (mut random, budget) = (Rng::with_seed(3), Budget::default());
    for vertices in (0..9).cycle().take(300) {
        let owners: Vec<Side> = (0..vertices).map(|_| if random.bool() { Side::Left } else { Side::Right }).collect();
        let edges: Edges = (0..vertices).flat_map(|u| (0..u).map(move |v| (u, v))).filter(|_| random.bool()).collect();
        let graph = ColouredDag::new(&owners, &edges).unwrap();
        let all: Vec<usize> = (0..vertices).collect();
        let wins = subsets(&all)
            .filter(|tokens| graph.solve(tokens, Side::Left).unwrap().outcome == Outcome::Next)
            .count() as u64;
        assert_eq!(graph.winning_placements(None, &budget).unwrap(), wins.into());
        for modulus in [1, 7, (1 << 31) - 1, 1 << 31, u64::MAX] {
            assert_eq!(graph.winning_placements(Some(modulus), &budget).unwrap(), (wins % modulus).into());
        }
    }
}

#[test]
fn fibonacci_trees_are_counted_without_being_built() {
    fn grow(order: usize, top: usize, edges: &mut Edges) {
        for below in (order.saturating_sub(2)..order).filter(|&below| below > 0) {
            edges.push((top, edges.len() + 1));
            grow(below, edges.len(), edges);
        }
    }
    let count = |order, modulus| tree_pruning::fibonacci_winning_moves(order, modulus, &Budget::default()).unwrap();
    for order in 0..20 {
        let mut edges = Vec::new();
        grow(order, 0, &mut edges);
        let built = BigUint::from(tree_pruning::solve(&edges).unwrap().winning_moves.len());
        assert_eq!((count(order, None), count(order, Some(5))), (built.clone(), built % 5_u8));
    }
    // Project Euler, problem 400.
    assert_eq!(count(10_000, Some(10_u64.pow(18))), 438_505_383_468_410_633_u64.into());
}

#[test]
fn hackenbush_cuts_match_valuing_each_cut_afresh() {
    let (mut random, budget) = (Rng::with_seed(4), Budget::default());
    for vertices in (1..25).cycle().take(1500) {
        let mut edges = random_tree(&mut random, vertices);
        edges.extend((0..random.usize(..6)).map(|_| (random.usize(..vertices), random.usize(..vertices))));
        random.shuffle(&mut edges);
        let wins = |&cut: &usize| {
            let mut rest = edges.clone();
            rest.remove(cut);
            let distances = distances(vertices, &rest, 0);
            rest.retain(|&(u, _)| distances[u].is_some());
            green_hackenbush::solve(vertices, &rest, &budget).unwrap().outcome == Outcome::Previous
        };
        let answer = green_hackenbush::solve(vertices, &edges, &budget).unwrap();
        assert_eq!(answer.winning_moves, (0..edges.len()).filter(wins).collect::<Vec<_>>(), "{edges:?}");
        assert_eq!(answer.winning_moves.is_empty(), answer.outcome == Outcome::Previous);
    }
}

#[test]
fn the_first_winning_move_ends_a_game_with_cycles() {
    /// Whether the winner, who is to move, wins against every defence without meeting a placement twice.
    fn ends(graph: &TokenGraph, edges: &Edges, line: &mut Vec<[usize; 3]>, mut tokens: [usize; 3]) -> bool {
        if line.contains(&tokens) {
            return false;
        }
        line.push(tokens);
        let made = graph.solve(&tokens).unwrap().winning_moves[0];
        tokens[made.token] = made.to;
        let replies = (0..3).flat_map(|token| {
            edges.iter().filter(move |edge| edge.0 == tokens[token]).map(move |edge| (token, edge.1))
        });
        let ends = replies.collect::<Vec<_>>().into_iter().all(|(token, to)| {
            ends(graph, edges, line, std::array::from_fn(|at| if at == token { to } else { tokens[at] }))
        });
        line.pop();
        ends
    }
    let (mut random, budget) = (Rng::with_seed(5), Budget::default());
    for _ in 0..3000 {
        let edges: Edges = (0..random.usize(..11)).map(|_| (random.usize(1..6), random.usize(..6))).collect();
        let (graph, tokens) = (TokenGraph::new(6, &edges, &budget).unwrap(), [(); 3].map(|()| random.usize(..6)));
        if graph.solve(&tokens).unwrap().outcome == Outcome::Next {
            assert!(ends(&graph, &edges, &mut Vec::new(), tokens), "{edges:?} {tokens:?}");
        }
    }
}

#[test]
fn winning_moves_in_huge_positions_leave_lost_ones() {
    let mut random = Rng::with_seed(6);
    for _ in 0..60 {
        let heaps = [(); 3].map(|()| random.u64(1..1 << 63) >> random.u32(..20));
        let least = random.u64(1..1 << 30);
        let games: [&dyn Fn(&[u64]) -> _; 4] =
            [&simple_nim::solve, &lasker::solve, &|heaps| bash::solve(heaps, least), &|heaps| {
                range_take::solve(heaps, least, 9 * least)
            }];
        for solve in games {
            let answer = solve(&heaps).unwrap();
            assert_eq!(answer.winning_moves.is_empty(), answer.outcome == Outcome::Previous);
            for made in answer.winning_moves.iter().step_by(37) {
                assert!(made.to.len() == 1 || made.to.iter().sum::<u64>() == heaps[made.heap]);
                let after = [&heaps[..made.heap], &made.to, &heaps[made.heap + 1..]].concat();
                assert_eq!(solve(&after).unwrap().outcome, Outcome::Previous);
            }
        }
        let left = wythoff::solve((heaps[0], heaps[1])).unwrap().winning_moves[0];
        assert_eq!(wythoff::solve(left).unwrap().outcome, Outcome::Previous);
        let heads = vec![(heaps[0], heaps[1]), (heaps[2], least)];
        let made = coin_turning::solve(&heads).unwrap().winning_moves[0];
        let ((a, b), (x, y)) = (made.corner, heads[made.head]);
        assert!(a < x && b < y);
        assert_eq!(
            coin_turning::solve(&[heads[1 - made.head], (a, b), (a, y), (x, b)]).unwrap().outcome,
            Outcome::Previous
        );
    }
}

#[test]
fn wythoff_is_exact_where_floating_point_fails() {
    // The pairs (F(2k - 1), F(2k)) of 1, 2, 3, 5, ... are lost, and come closest to the golden ratio.
    let (mut low, mut high) = (1_u64, 2_u64);
    while high < 1 << 62 {
        assert_eq!(wythoff::solve((low, high)).unwrap().outcome, Outcome::Previous);
        assert_eq!(wythoff::solve((low + 1, high + 1)).unwrap().outcome, Outcome::Next);
        (low, high) = (low + high, low + 2 * high);
    }
}

#[test]
fn bad_arguments_are_errors() {
    let budget = Budget::default();
    for (error, cause) in [
        (tree_pruning::solve(&[(0, 5)]).unwrap_err(), "out of range"),
        (FragileTree::new(&[(0, 1), (1, 0)]).unwrap_err(), "cycle"),
        (FragileTree::new(&[]).unwrap().solve(0, 1).unwrap_err(), "out of range"),
        (clashmas::solve(&[], &[], Side::Left).unwrap_err(), "one more owner"),
        (ColouredDag::new(&[Side::Left], &[(0, 0)]).unwrap_err(), "not a DAG"),
        (green_hackenbush::solve(3, &[(1, 2)], &budget).unwrap_err(), "ground"),
        (TokenGraph::new(usize::MAX, &[], &budget).unwrap_err(), "at most"),
        (northcott::solve(&[(2, 2)], 5).unwrap_err(), "different columns"),
        (range_take::solve(&[1], 3, 2).unwrap_err(), "A <= B"),
        (simple_nim::solve(&[u64::MAX]).unwrap_err(), "64 bits"),
        (stripes::solve(&[5], &[0], &budget).unwrap_err(), "at least 1"),
        (RandomHeaps::new(10).unwrap_err(), "odd"),
        (tree_pruning::fibonacci_winning_moves(5, Some(0), &budget).unwrap_err(), "modulus"),
    ] {
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn modular_counts_are_the_exact_one_reduced() {
    let (mut random, budget) = (Rng::with_seed(7), Budget::default());
    let owners: Vec<Side> = (0..150).map(|vertex| if vertex < 80 { Side::Left } else { Side::Right }).collect();
    let edges: Edges = (1..150).map(|to| (to - random.usize(1..=to.min(2)), to)).collect();
    let graph = ColouredDag::new(&owners, &edges).unwrap();
    let exact = graph.winning_placements(None, &budget).unwrap();
    assert!(exact.bits() > 128);
    for modulus in [998_244_353, (1 << 31) - 1, 1 << 31, u64::MAX] {
        assert_eq!(graph.winning_placements(Some(modulus), &budget).unwrap(), &exact % modulus);
    }
}
