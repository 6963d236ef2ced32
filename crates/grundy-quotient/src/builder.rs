//! Finds the partial quotients of a game, one heap after another.

use std::collections::BTreeSet;
use std::sync::Arc;

use grundy_core::{Budget, Error, ErrorKind, Flow, Reservation, Result, Ruleset, Side, Work, for_each_option};

use crate::verifier::{Verifier, Wins};
use crate::{Element, Monoid, Word, lattice};

/// The most heaps in a basis.
const MAX_BASIS: usize = 1000;
/// How often the sum that stands for a heap may prove wrong before the heap joins the basis.
const MAX_CORRECTIONS: u8 = 4;
/// The work of finding the class of one option.
const OPTION: Work = Work(8);
/// The options between two visits to the budget.
const BATCH: u64 = 1 << 14;

/// The quotient of the heaps so far, which is verified for every sum of them.
pub struct Builder {
    /// The heaps that no sum of earlier ones stands for, in ascending order.
    basis: Vec<u64>,
    verifier: Verifier,
    classes: Vec<Element>,
    reserved: Reservation,
}

/// A sum of earlier heaps of the basis that is thought to act like a heap.
#[derive(Clone)]
struct StandIn {
    heaps: Vec<u64>,
    corrections: u8,
}

/// How an attempt to give every heap a class ended.
enum Pass {
    Done(Vec<Element>),
    /// This heap must join the basis.
    Promote(u64),
    /// Some heap's stand-in was wrong, and a heap of the basis may have moved to it.
    Corrected,
}

impl Builder {
    /// The quotient of no heaps. Later budgets must share their memory with this one.
    pub fn new(budget: &Budget) -> Result<Self> {
        let verifier = Verifier::new(lattice::quotient(&[], &budget.allowing(Work::UNLIMITED))?);
        Ok(Self { basis: Vec::new(), verifier, classes: Vec::new(), reserved: budget.reserve_nothing() })
    }

    /// The partial quotient.
    pub fn monoid(&self) -> &Arc<Monoid> {
        &self.verifier.monoid
    }

    /// The class of each heap so far: the pretending function.
    pub fn classes(&self) -> &[Element] {
        &self.classes
    }

    /// Takes in the next heap of an impartial game in which a move turns a heap into a sum of earlier ones.
    /// That may change the monoid and every class. After an error all is as it was.
    pub fn add_heap(&mut self, game: &impl Ruleset<Position = u64>, budget: &Budget) -> Flow {
        self.reserved.resize(2 * size_of_val(&self.classes[..]) as u128, budget)?;
        match class_of_next(&mut self.verifier, &self.classes, game, budget)? {
            Some(class) => self.classes.push(class),
            None => self.grow(game, budget)?,
        }
        Ok(())
    }

    /// Enlarges the basis until the next heap, and each one before it, has a class.
    fn grow(&mut self, game: &impl Ruleset<Position = u64>, budget: &Budget) -> Flow {
        let _reserved = budget.reserve(self.classes.len() as u128 * 2 * size_of::<StandIn>() as u128)?;
        let stand_in = |&class| StandIn { heaps: sum_in(class, self.monoid(), &self.basis), corrections: 0 };
        let mut stand_ins: Vec<StandIn> = self.classes.iter().map(stand_in).collect();
        let (mut basis, next) = (self.basis.clone(), self.classes.len() as u64);
        stand_ins.push(StandIn { heaps: Vec::new(), corrections: 0 });
        let mut pass = Pass::Promote(next);
        loop {
            if let Pass::Promote(heap) = pass {
                basis.insert(basis.partition_point(|&earlier| earlier < heap), heap);
            }
            if basis.len() > MAX_BASIS {
                return Err(Error::new(ErrorKind::Limit, format!("the quotient has over {MAX_BASIS} generators")));
            }
            basis.iter().for_each(|&heap| stand_ins[heap as usize].heaps = vec![heap]);
            let mut verifier = solve_basis(&basis, &stand_ins, game, budget)?;
            pass = classify(&mut verifier, &basis, &mut stand_ins, game, budget)?;
            if let Pass::Done(classes) = pass {
                (self.basis, self.verifier, self.classes) = (basis, verifier, classes);
                return Ok(());
            }
        }
    }
}

/// The least sum of heaps of the basis that is in `class`.
fn sum_in(class: Element, monoid: &Monoid, basis: &[u64]) -> Vec<u64> {
    monoid.word(class).iter().map(|&place| basis[usize::from(place)]).collect()
}

fn word_of<'a>(heaps: impl IntoIterator<Item = &'a u64>, basis: &[u64]) -> Word {
    let place = |heap| basis.binary_search(heap).expect("a stand-in is made of heaps of the basis") as u16;
    let mut word: Word = heaps.into_iter().map(place).collect();
    word.sort_unstable();
    word
}

/// The verified quotient of the basis, in whose options each heap is replaced by its stand-in.
fn solve_basis(
    basis: &[u64],
    stand_ins: &[StandIn],
    game: &impl Ruleset<Position = u64>,
    budget: &Budget,
) -> Result<Verifier> {
    let mut options = Vec::new();
    for &heap in basis {
        let mut words = BTreeSet::new();
        for_each_option(game, &heap, Side::Left, budget, |option| {
            words.insert(word_of(option.iter().flat_map(|&part| &stand_ins[part as usize].heaps), basis));
            budget.spend(OPTION * 20)
        })?;
        options.push(Vec::from_iter(words));
    }
    let mut verifier = Verifier::new(lattice::quotient(&options, budget)?);
    for (place, options) in (0..).zip(&options) {
        let wins = verifier.wins(options.iter().map(|option| verifier.monoid.of_word(option)), budget)?;
        let class = verifier.monoid.of_word(&[place]);
        verifier.accept(&wins, [class].into_iter(), budget)?.expect("the lattice's quotient is right");
    }
    Ok(verifier)
}

/// Gives each heap its class by its true options, and corrects the stand-ins on the way.
fn classify(
    verifier: &mut Verifier,
    basis: &[u64],
    stand_ins: &mut [StandIn],
    game: &impl Ruleset<Position = u64>,
    budget: &Budget,
) -> Result<Pass> {
    let (mut classes, mut corrected) = (Vec::new(), false);
    for (heap, stand_in) in (0..).zip(stand_ins) {
        if corrected && basis.binary_search(&heap).is_ok() {
            return Ok(Pass::Corrected);
        }
        let Some(class) = class_of_next(verifier, &classes, game, budget)? else { return Ok(Pass::Promote(heap)) };
        if class != verifier.monoid.of_word(&word_of(&stand_in.heaps, basis)) {
            let heaps = sum_in(class, &verifier.monoid, basis);
            if heaps.last() > Some(&heap) || stand_in.corrections == MAX_CORRECTIONS {
                return Ok(Pass::Promote(heap));
            }
            (*stand_in, corrected) = (StandIn { heaps, corrections: stand_in.corrections + 1 }, true);
        }
        classes.push(class);
    }
    Ok(Pass::Done(classes))
}

/// The class of the heap after those that have `classes`, if the verifier's monoid has one for it.
fn class_of_next(
    verifier: &mut Verifier,
    classes: &[Element],
    game: &impl Ruleset<Position = u64>,
    budget: &Budget,
) -> Result<Option<Element>> {
    match wins_of_next(verifier, classes, game, budget)? {
        Some(wins) => verifier.accept(&wins, verifier.monoid.elements(), budget),
        None => Ok(Some(Element::ONE)),
    }
}

/// Where that heap has a winning move; `None` if it has no move at all.
fn wins_of_next(
    verifier: &Verifier,
    classes: &[Element],
    game: &impl Ruleset<Position = u64>,
    budget: &Budget,
) -> Result<Option<Wins>> {
    let monoid = &verifier.monoid;
    let (mut reached, mut count) = (vec![false; monoid.order()], 0);
    for_each_option(game, &(classes.len() as u64), Side::Left, budget, |option| {
        reached[monoid.product(option.iter().map(|&part| classes[part as usize])).index()] = true;
        count += 1;
        if count % BATCH == 0 { budget.spend(OPTION * BATCH) } else { Ok(()) }
    })?;
    budget.spend(OPTION * (count % BATCH + 10))?;
    (count > 0).then(|| verifier.wins(monoid.elements().filter(|class| reached[class.index()]), budget)).transpose()
}
