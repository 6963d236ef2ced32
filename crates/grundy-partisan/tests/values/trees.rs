//! Games as unsimplified trees that are simply played out: the slow twin of canonical forms.

use std::cmp::Ordering;
use std::collections::HashMap;

use fastrand::Rng;

use crate::value;

/// Game trees; each is its index, and holds Left's options and Right's.
#[derive(Default)]
pub struct Trees {
    options: Vec<[Vec<usize>; 2]>,
    wins: HashMap<(Vec<(usize, bool)>, usize), bool>,
}

impl Trees {
    fn add(&mut self, left: Vec<usize>, right: Vec<usize>) -> usize {
        self.options.push([left, right]);
        self.options.len() - 1
    }

    /// A random tree. In an all-small one, either both sides can move or neither can.
    pub fn random(&mut self, random: &mut Rng, depth: u32, all_small: bool) -> usize {
        if depth == 0 {
            return self.add(vec![], vec![]);
        }
        let [left, right] = [(); 2].map(|()| {
            let count = if random.u8(..5) == 0 { usize::from(all_small) } else { random.usize(1..3) };
            let option = |_| {
                let drop = if random.bool() { 1 } else { random.u32(1..=depth) };
                self.random(random, depth - drop, all_small)
            };
            (0..count).map(option).collect()
        });
        self.add(left, right)
    }

    pub fn text(&self, tree: usize) -> String {
        let side = |side: usize| self.options[tree][side].iter().map(|&option| self.text(option)).collect::<Vec<_>>();
        format!("{{{}|{}}}", side(0).join(","), side(1).join(","))
    }

    fn ordinal_sum(&mut self, base: usize, branch: usize) -> usize {
        let [left, right] = [0, 1].map(|side| {
            let moved = self.options[branch][side].clone().into_iter().map(|option| self.ordinal_sum(base, option));
            [moved.collect(), self.options[base][side].clone()].concat()
        });
        self.add(left, right)
    }

    /// Whether `mover` wins a sum of trees, some of them negated, by starting.
    fn starter_wins(&mut self, sum: &[(usize, bool)], mover: usize) -> bool {
        if let Some(&known) = self.wins.get(&(sum.to_vec(), mover)) {
            return known;
        }
        let wins = sum.iter().enumerate().any(|(at, &(tree, negated))| {
            self.options[tree][mover ^ usize::from(negated)].clone().into_iter().any(|option| {
                let mut after = sum.to_vec();
                after[at].0 = option;
                !self.starter_wins(&after, 1 - mover)
            })
        });
        self.wins.insert((sum.to_vec(), mover), wins);
        wins
    }

    fn sign(&mut self, sum: &[(usize, bool)]) -> Option<Ordering> {
        match (self.starter_wins(sum, 0), self.starter_wins(sum, 1)) {
            (true, true) => None,
            (left, right) => Some(left.cmp(&right)),
        }
    }

    /// The tree of a number, from its signs.
    fn stalk(&mut self, signs: &[bool]) -> usize {
        let zero = self.add(vec![], vec![]);
        signs.iter().rev().fold(zero, |above, &up| {
            let edge = if up { self.add(vec![zero], vec![]) } else { self.add(vec![], vec![zero]) };
            self.ordinal_sum(edge, above)
        })
    }
}

#[test]
fn comparison_agrees_with_playing_the_difference() {
    let mut random = Rng::with_seed(1);
    for round in 0..1500 {
        let mut trees = Trees::default();
        let [first, second, third] = [4, 3, 3].map(|depth| trees.random(&mut random, depth, round % 3 == 0));
        let [g, h, k] = [first, second, third].map(|tree| value(&trees.text(tree)));
        assert_eq!(g.partial_cmp(&h), trees.sign(&[(first, false), (second, true)]), "{g} and {h}");
        let played = trees.sign(&[(first, false), (second, false), (third, true)]);
        assert_eq!((&g + &h).partial_cmp(&k), played, "{g} + {h} and {k}");
    }
}

#[test]
fn ordinal_sums_of_numbers_join_their_signs() {
    let mut random = Rng::with_seed(2);
    for _ in 0..300 {
        let mut trees = Trees::default();
        let [low, high] = [(); 2].map(|()| (0..random.usize(..6)).map(|_| random.bool()).collect::<Vec<_>>());
        let [base, branch, both] = [&low, &high, &[low.clone(), high.clone()].concat()].map(|signs| {
            let tree = trees.stalk(signs);
            value(&trees.text(tree))
        });
        assert_eq!(value(&format!("({base}):({branch})")), both);
    }
}

#[test]
fn atoms_are_the_games_that_their_options_spell() {
    let spelled = |ups: usize, star: u32| {
        let nimber = (0..star).fold(vec!["{|}".to_string()], |mut all, _| {
            all.push(format!("{{{0}|{0}}}", all.join(",")));
            all
        });
        format!("{}{}", "{0|*}+".repeat(ups), nimber[star as usize])
    };
    // Adding and removing a switch takes the sum through the general code.
    for (ups, star) in (0..5).flat_map(|ups| (0..5).map(move |star| (ups, star))) {
        let atom = value(&format!("1/2^{ups}*{star}"));
        assert_eq!(value(&format!("{{3|1}} + 1/2 + {} - {{3|1}}", spelled(ups, star))), atom);
        assert_eq!(value(&format!("{{3|1}} - ({atom}) - {{3|1}}")), -&atom);
    }
}
