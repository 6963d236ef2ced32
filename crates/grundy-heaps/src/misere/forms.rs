//! The genus of any sum of heaps, by search.
//!
//! Each heap is first reduced to a *form*, perhaps plus a Nim heap of 1, by identities that hold in every misère
//! sum: the mex rule, `*1 + *1 = 0`, equal options, and reversible moves. The search then runs over multisets of forms. It ends at
//! sums of tame forms, and leaves out Nim heaps of 1 and 2, whose effect on a genus is known.

use foldhash::{HashMap, HashSet};
use grundy_core::{Budget, Error, ErrorKind, Flow, Nimber, Reservation, Result, Ruleset, Side, Work, for_each_option};
use smallvec::SmallVec;

use super::Genus;
use super::tame::{Tame, TameOptions};

/// The form of the Nim heap of 2, which is made first.
const TWO: u32 = 0;

/// About what an option of a form, or a searched sum, costs in memory with its table's slack.
const BYTES_PER_ENTRY: u128 = 112;

/// The work of putting one option together and looking it up.
const OPTION: Work = Work(60);

/// Numbers of forms, in ascending order.
type Multiset = SmallVec<[u32; 6]>;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Sum {
    forms: Multiset,
    /// Whether a Nim heap of 1 is added.
    one: bool,
}

struct Form {
    options: Vec<Sum>,
    tame: Option<Tame>,
    /// Whether it is the Nim heap of its Grundy value, which is then even.
    nim_heap: bool,
    /// The most moves that it can last.
    depth: u64,
}

/// The Grundy value, then the exponents of a genus.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Terms(u64, Vec<u64>);

/// A known genus, and the Nim heaps added to it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Padded {
    terms: usize,
    one: bool,
    twos: usize,
}

pub(crate) struct Forms {
    heaps: Vec<Sum>,
    forms: Vec<Form>,
    /// The forms of the Nim heaps of 2, 4, 6, ...
    even_nim_heaps: Vec<u32>,
    by_options: HashMap<Vec<Sum>, Sum>,
    terms: Vec<Terms>,
    term_numbers: HashMap<Terms, usize>,
    /// The genera of sums without a Nim heap of 1 or 2.
    searched: HashMap<Multiset, usize>,
    entries: u128,
    reservation: Reservation,
}

impl Forms {
    /// Reduces the heaps up to `largest`.
    pub fn new(game: &impl Ruleset<Position = u64>, largest: u64, budget: &Budget) -> Result<Self> {
        let mut forms = Self {
            heaps: Vec::new(),
            forms: Vec::new(),
            even_nim_heaps: Vec::new(),
            by_options: HashMap::default(),
            terms: Vec::new(),
            term_numbers: HashMap::default(),
            searched: HashMap::default(),
            entries: 0,
            reservation: budget.reserve_nothing(),
        };
        forms.account(u128::from(largest) + 1, budget)?;
        if largest >= (u32::MAX / 2).into() {
            return Err(Error::new(ErrorKind::Limit, "a misère search covers heaps below 2^31"));
        }
        forms.nim_heap(2, budget)?;
        for heap in 0..=largest {
            let mut options = HashSet::default();
            for_each_option(game, &heap, Side::Left, budget, |option| {
                options.insert(forms.sum_of(option));
                budget.spend(OPTION)
            })?;
            let reduced = forms.reduce(options.into_iter().collect(), budget)?;
            forms.heaps.push(reduced);
        }
        Ok(forms)
    }

    /// The genus of a sum of heaps.
    pub fn genus(&mut self, heaps: &[u64], budget: &Budget) -> Result<Genus> {
        let sum = self.sum_of(heaps);
        let (tame, nim_heap) = (self.tame(&sum).is_some(), self.is_nim_heap(&sum));
        let padded = self.searched_genus(&sum, budget)?;
        let length = self.terms[padded.terms].1.len();
        let exponents = shortest((0..length).map(|at| self.exponent(padded, at)).collect());
        Ok(Genus { grundy: self.grundy(padded), exponents, tame, nim_heap })
    }

    fn account(&mut self, entries: u128, budget: &Budget) -> Flow {
        self.entries += entries;
        self.reservation.resize(self.entries * BYTES_PER_ENTRY, budget)?;
        budget.check()
    }

    fn sum_of(&self, heaps: &[u64]) -> Sum {
        let parts = heaps.iter().map(|&heap| &self.heaps[heap as usize]);
        let mut forms: Multiset = parts.clone().flat_map(|part| part.forms.iter().copied()).collect();
        forms.sort_unstable();
        Sum { forms, one: parts.fold(false, |one, part| one ^ part.one) }
    }

    fn tame(&self, sum: &Sum) -> Option<Tame> {
        let one = Tame { grundy: sum.one.into(), firm: false };
        sum.forms.iter().map(|&form| self.forms[form as usize].tame).chain([Some(one)]).sum()
    }

    fn is_nim_heap(&self, sum: &Sum) -> bool {
        sum.forms.len() <= 1 && sum.forms.iter().all(|&form| self.forms[form as usize].nim_heap)
    }

    fn nim_heap(&mut self, size: u32, budget: &Budget) -> Result<Sum> {
        let made = |even: &[u32], size: u32| Sum {
            forms: (size / 2).checked_sub(1).map(|at| even[at as usize]).into_iter().collect(),
            one: size % 2 == 1,
        };
        for grundy in (2 * self.even_nim_heaps.len() as u32 + 2..=size).step_by(2) {
            self.account(grundy.into(), budget)?;
            let options = (0..grundy).map(|smaller| made(&self.even_nim_heaps, smaller)).collect();
            self.even_nim_heaps.push(self.forms.len() as u32);
            self.forms.push(Form {
                options,
                tame: Some(Tame { grundy, firm: true }),
                nim_heap: true,
                depth: grundy.into(),
            });
        }
        Ok(made(&self.even_nim_heaps, size))
    }

    /// The simplest known equal of the position with these distinct options.
    fn reduce(&mut self, mut options: Vec<Sum>, budget: &Budget) -> Result<Sum> {
        options.sort_unstable();
        let mut genera = TameOptions::default();
        let all_tame = options.iter().all(|option| self.tame(option).map(|genus| genera.add(genus)).is_some());
        let tame = genera.genus().filter(|_| all_tame);
        if let Some(genus) =
            tame.filter(|_| genera.obey_mex_rule() && options.iter().all(|option| self.is_nim_heap(option)))
        {
            return self.nim_heap(genus.grundy, budget);
        }
        if let Some(known) = self.by_options.get(&options) {
            return Ok(known.clone());
        }
        if let Some(simpler) = self.pruned(&options, budget)? {
            return Ok(simpler);
        }
        self.account(options.len() as u128 + 2, budget)?;
        let form = Sum { forms: [self.forms.len() as u32].into_iter().collect(), one: false };
        let plus_one = |sum: &Sum| Sum { one: !sum.one, ..sum.clone() };
        let mut options_plus_one: Vec<Sum> = options.iter().map(plus_one).chain([form.clone()]).collect();
        options_plus_one.sort_unstable();
        self.by_options.insert(options_plus_one, plus_one(&form));
        self.by_options.insert(options.clone(), form.clone());
        let depth = options.iter().map(|option| self.depth(option) + 1).max().unwrap_or(0);
        self.forms.push(Form { options, tame, nim_heap: false, depth });
        Ok(form)
    }

    fn depth(&self, sum: &Sum) -> u64 {
        sum.forms.iter().map(|&form| self.forms[form as usize].depth).sum::<u64>() + u64::from(sum.one)
    }

    fn options_of(&self, sum: &Sum) -> Vec<Sum> {
        let mut options = Vec::from_iter(sum.one.then(|| Sum { one: false, ..sum.clone() }));
        self.for_each_option(&sum.forms, |option| options.push(Sum { one: option.one ^ sum.one, ..option.clone() }));
        options
    }

    /// A position that has some of these sorted `options`, where each of the others can be reversed to it.
    /// The two are then equal (Conway, 1976), provided that the mover wins if it is the empty position.
    fn pruned(&mut self, options: &[Sum], budget: &Budget) -> Result<Option<Sum>> {
        // If any option is reversed, the deepest is.
        let Some(deepest) = options.iter().max_by_key(|option| self.depth(option)) else { return Ok(None) };
        for simpler in self.options_of(deepest) {
            budget.spend(OPTION * options.len() as u64)?;
            let kept = self.options_of(&simpler);
            let fits = kept.iter().all(|option| options.binary_search(option).is_ok())
                && options.iter().all(|option| kept.contains(option) || self.options_of(option).contains(&simpler));
            if fits && (!kept.is_empty() || self.any_is_lost(options, budget)?) {
                return Ok(Some(simpler));
            }
        }
        Ok(None)
    }

    fn any_is_lost(&mut self, sums: &[Sum], budget: &Budget) -> Result<bool> {
        for sum in sums {
            let genus = self.searched_genus(sum, budget)?;
            if self.exponent(genus, 0) == 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn searched_genus(&mut self, sum: &Sum, budget: &Budget) -> Result<Padded> {
        loop {
            match self.look_up(sum) {
                Ok(padded) => return Ok(padded),
                Err(forms) => self.search(forms, budget)?,
            }
        }
    }

    /// The genus of `sum`, or else the forms that must be searched for it.
    fn look_up(&self, sum: &Sum) -> Result<Padded, Multiset> {
        let twos = sum.forms.iter().take_while(|&&form| form == TWO).count();
        let forms = &sum.forms[twos..];
        self.searched.get(forms).map(|&terms| Padded { terms, one: sum.one, twos }).ok_or_else(|| forms.into())
    }

    fn search(&mut self, forms: Multiset, budget: &Budget) -> Flow {
        let mut stack = vec![forms];
        let mut options = Vec::new();
        while let Some(forms) = stack.last().cloned() {
            budget.check()?;
            let depth = stack.len();
            if !self.searched.contains_key(&forms) {
                let terms = match self.tame(&Sum { forms: forms.clone(), one: false }).map(Tame::genus) {
                    Some(genus) => Terms(genus.grundy, genus.exponents),
                    None => {
                        options.clear();
                        self.for_each_option(&forms, |option| match self.look_up(option) {
                            Ok(padded) => options.push(padded),
                            Err(unknown) => stack.push(unknown),
                        });
                        budget.spend(OPTION * (options.len() + stack.len() - depth) as u64)?;
                        if stack.len() > depth {
                            budget.check_fits(stack.len() as u128 * BYTES_PER_ENTRY)?;
                            continue;
                        }
                        self.terms_from(&mut options)
                    }
                };
                self.account(1, budget)?;
                let number = self.number_of(terms);
                self.searched.insert(forms, number);
            }
            stack.pop();
        }
        Ok(())
    }

    fn for_each_option(&self, forms: &[u32], mut visit: impl FnMut(&Sum)) {
        let mut sum = Sum::default();
        for (at, &form) in forms.iter().enumerate().filter(|&(at, form)| forms.get(at + 1) != Some(form)) {
            for option in &self.forms[form as usize].options {
                sum.forms.clear();
                sum.forms.extend(forms[..at].iter().chain(&option.forms).chain(&forms[at + 1..]).copied());
                sum.forms.sort_unstable();
                sum.one = option.one;
                visit(&sum);
            }
        }
    }

    fn number_of(&mut self, terms: Terms) -> usize {
        *self.term_numbers.entry(terms).or_insert_with_key(|terms| {
            self.terms.push(terms.clone());
            self.terms.len() - 1
        })
    }

    fn grundy(&self, genus: Padded) -> u64 {
        self.terms[genus.terms].0 ^ u64::from(genus.one) ^ (genus.twos as u64 % 2 * 2)
    }

    fn exponent(&self, genus: Padded, at: usize) -> u64 {
        let (exponents, at) = (&self.terms[genus.terms].1, at + genus.twos);
        let last_two = exponents.len() - 2;
        exponents[if at < last_two { at } else { last_two + (at - last_two) % 2 }] ^ u64::from(genus.one)
    }

    /// The genus of a position that has options. A move in one of the added Nim heaps of 2 leaves 0 or 1.
    fn terms_from(&self, options: &mut Vec<Padded>) -> Terms {
        options.sort_unstable();
        options.dedup();
        let settled = options.iter().map(|option| self.terms[option.terms].1.len()).max().unwrap_or(2);
        let mut exponents: Vec<u64> = Vec::new();
        // Once the options' exponents alternate, one repeat among these makes them alternate for ever.
        while exponents.len() <= settled || exponents[exponents.len() - 1] != exponents[exponents.len() - 3] {
            let in_options = options.iter().map(|&option| self.exponent(option, exponents.len()));
            let in_twos = exponents.last().into_iter().flat_map(|&last| [last, last ^ 1]);
            exponents.push(Nimber::mex(in_options.chain(in_twos).map(Nimber)).0);
        }
        Terms(Nimber::mex(options.iter().map(|&option| Nimber(self.grundy(option)))).0, shortest(exponents))
    }
}

/// Drops the exponents that only go on alternating.
fn shortest(mut exponents: Vec<u64>) -> Vec<u64> {
    while exponents.len() > 2 && exponents[exponents.len() - 1] == exponents[exponents.len() - 3] {
        exponents.pop();
    }
    exponents
}
