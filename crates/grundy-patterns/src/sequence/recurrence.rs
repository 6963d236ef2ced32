//! Digit recurrences: on each class of remainders, `g(n)` is linear in `n` and in `g(n / base)`.

use std::collections::BTreeMap;

use super::{Terms, after_head, filled};
use crate::fit::Fit;
use crate::formula::{Branch, Expr, N, Tally};

/// The largest modulus that classes are split to.
const MOST_CLASSES: usize = 100;

/// The fewest terms that a class's law must hold for.
const LEAST_SUPPORT: usize = 5;

/// The integers that leave `remainder` by `modulus`.
#[derive(Clone, Copy)]
struct Class {
    modulus: usize,
    remainder: usize,
}

/// How the terms of a class follow from earlier ones.
struct Law {
    class: Class,
    value: Expr,
    /// It holds from here on.
    from: usize,
    /// The same law, if it is one that can be counted.
    branch: Option<Branch>,
}

struct Search<'a> {
    terms: &'a Terms,
    base: usize,
    /// The most terms that may be listed as they are.
    longest_head: usize,
}

pub fn fits(terms: &Terms) -> Vec<Fit> {
    (2..=16).filter_map(|base| Search { terms, base, longest_head: (terms.len() / 6).min(100) }.fit()).collect()
}

impl Search<'_> {
    fn fit(&self) -> Option<Fit> {
        let mut laws = Vec::new();
        self.split(Class { modulus: 1, remainder: 0 }, &mut laws)?;
        laws.iter().find(|law| law.value.contains(|part| matches!(part, Expr::Recur(_))))?;
        let head = &self.terms[..laws.iter().map(|law| law.from).max()?];
        let branches: Option<Vec<Branch>> = laws.iter().map(|law| law.branch).collect();
        let tally =
            branches.map(|branches| Tally::Recurrence { head: filled(&self.terms[..head.len().max(1)]), branches });
        let mut cases: Vec<(usize, Vec<i128>, Expr)> = Vec::new();
        for Law { class, value, .. } in laws {
            match cases.iter_mut().find(|(modulus, _, own)| *modulus == class.modulus && *own == value) {
                Some((_, remainders, _)) => remainders.push(class.remainder as i128),
                None => cases.push((class.modulus, vec![class.remainder as i128], value)),
            }
        }
        cases.iter_mut().for_each(|(_, remainders, _)| remainders.sort_unstable());
        cases.sort_by_key(|(modulus, remainders, _)| (*modulus, remainders.len()));
        let (_, _, last) = cases.pop()?;
        let case = |rest, (modulus, remainders, value): (usize, Vec<i128>, Expr)| {
            (N % modulus as i128).among(&remainders).select(value, rest)
        };
        let body = after_head(head, cases.into_iter().rev().fold(last, case));
        Some(Fit::new(body, format!("a recurrence on the digits in base {}", self.base)).counted_by(tally))
    }

    /// Finds laws for the classes that one more digit splits `class` into.
    fn split(&self, class: Class, laws: &mut Vec<Law>) -> Option<()> {
        let modulus = Some(class.modulus * self.base).filter(|&modulus| modulus <= MOST_CLASSES)?;
        for remainder in (class.remainder..modulus).step_by(class.modulus) {
            let class = Class { modulus, remainder };
            match self.law(class) {
                Some(law) => laws.push(law),
                None => self.split(class, laws)?,
            }
        }
        Some(())
    }

    fn law(&self, class: Class) -> Option<Law> {
        if self.members(class).take_while(|&(at, _)| at >= self.longest_head).take(LEAST_SUPPORT).count()
            < LEAST_SUPPORT
        {
            return None;
        }
        let base = self.base as i128;
        let factors = [1, 2, -1, 3, 4, -2].into_iter().chain((base > 4).then_some(base));
        let recurring = factors.flat_map(|factor| [0, 1, -1].map(|shift| (factor, shift)));
        let mut linear = [(0, 0)].into_iter().chain(recurring);
        linear.find_map(|(factor, shift)| self.linear(class, factor, shift)).or_else(|| self.mapped(class))
    }

    /// The known terms of a class, from the last.
    fn members(&self, class: Class) -> impl Iterator<Item = (usize, i128)> {
        let places = (class.remainder..self.terms.len()).step_by(class.modulus).rev();
        places.filter_map(|at| Some((at, self.terms[at]?.into())))
    }

    /// The term at `at / base + shift`, if that comes before `at`.
    fn earlier(&self, at: usize, shift: isize) -> Option<i128> {
        let place = (at / self.base).checked_add_signed(shift).filter(|&place| place < at)?;
        self.terms[place].map(i128::from)
    }

    /// From where on the members pass the test, if few enough fail it.
    fn holds_from(&self, class: Class, mut test: impl FnMut(usize, i128) -> bool) -> Option<usize> {
        let from = self.members(class).find(|&(at, value)| !test(at, value)).map_or(0, |(at, _)| at + 1);
        (from <= self.longest_head).then_some(from)
    }

    /// Tries `g(n) = factor * g(n / base + shift) + slope * (n / modulus) + offset`.
    fn linear(&self, class: Class, factor: i128, shift: isize) -> Option<Law> {
        let rest = |at, value| Some(value - if factor == 0 { 0 } else { factor * self.earlier(at, shift)? });
        let step = |at: usize| (at / class.modulus) as i128;
        let mut last = self.members(class).map(|(at, value)| Some((step(at), rest(at, value)?)));
        let (high, low) = (last.next()??, last.next()??);
        let slope = (high.1 - low.1) / (high.0 - low.0);
        let offset = high.1 - slope * high.0;
        let from = self.holds_from(class, |at, value| rest(at, value) == Some(slope * step(at) + offset))?;
        let earlier = Expr::Recur(vec![N / self.base as i128 + shift as i128]);
        let mut parts = [(factor, earlier), (slope, N / class.modulus as i128), (offset, Expr::Int(1))];
        parts.sort_by_key(|&(times, _)| times < 0);
        let add =
            |sum: Expr, (times, part): (i128, Expr)| if times < 0 { sum - part * -times } else { sum + part * times };
        let value = parts.into_iter().fold(Expr::Int(0), add);
        let countable = slope == 0 && shift == 0 && class.modulus == self.base;
        let least = if factor == 0 { 0 } else { 1 + 2 * usize::from(shift > 0) };
        Some(Law {
            class,
            value,
            from: if class.remainder >= least { from } else { from.max(least) },
            branch: countable.then_some(Branch { factor, offset }),
        })
    }

    /// Tries `g(n) = table[g(n / base)]`.
    fn mapped(&self, class: Class) -> Option<Law> {
        let mut images = BTreeMap::new();
        let from = self.holds_from(class, |at, value| {
            let earlier = self.earlier(at, 0).filter(|earlier| (0..8).contains(earlier));
            earlier.is_some_and(|earlier| *images.entry(earlier).or_insert(value) == value)
        })?;
        let table: Vec<i128> = (0..=*images.keys().last()?).map(|key| images.get(&key).copied().unwrap_or(0)).collect();
        let value = Expr::Recur(vec![N / self.base as i128]).index_into(&table);
        Some(Law { class, value, from: from.max(1), branch: None })
    }
}
