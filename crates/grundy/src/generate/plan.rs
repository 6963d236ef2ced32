//! Which cases go into which file.

use foldhash::HashSet;
use grundy_core::schema::{Scale, Values};
use grundy_core::text::counted;

use crate::problem::{Aim, Case, Dealer, Referee};
use crate::{Error, Literal, Outcome, Result};

/// The scale of a case that a reader can follow by hand, and the most of them in a sample.
const SAMPLE: (Scale, usize) = (Scale { value: 12, length: 5 }, 4);

/// The most items in the cases of one file together, unless one case alone may have more.
const ITEMS_IN_A_FILE: usize = 200_000;

/// How many times a case is dealt again because it has been used.
const REDEALS: usize = 12;

/// The most small items that go into one sum of the XOR 0.
const SMALL_ITEMS: usize = 300;

pub struct File {
    pub cases: Vec<Case>,
    pub is_sample: bool,
    /// It is the one that some wrong program fails.
    pub is_needed: bool,
}

impl File {
    pub fn inputs(&self) -> Vec<Literal> {
        self.cases.iter().map(|case| case.input.clone()).collect()
    }
}

/// What a file is for.
#[derive(Clone)]
enum Purpose {
    Sample,
    Smallest,
    /// Sums of the XOR 0 that hold the smallest items.
    SmallItems,
    Edge(Aim),
    /// Cases of full size; the files are numbered, so that they can differ.
    Full(usize),
}

pub struct Planner<'a> {
    dealer: &'a mut Dealer,
    referee: &'a mut Referee,
    top: Scale,
    /// The most cases in a file.
    tests: usize,
    used: HashSet<Literal>,
    /// The cases from the smallest, as far as they haven't been looked at.
    smallest: Values,
}

impl<'a> Planner<'a> {
    pub fn new(dealer: &'a mut Dealer, referee: &'a mut Referee, top: Scale, tests: Option<usize>) -> Self {
        let smallest = dealer.space.schema.by_size();
        Self { dealer, referee, top, tests: tests.unwrap_or(1), used: HashSet::default(), smallest }
    }

    /// The files in order, and what the user should know about them.
    pub fn files(mut self, count: usize) -> Result<(Vec<File>, Vec<String>)> {
        let (mut files, mut warnings) = (Vec::new(), Vec::new());
        let samples = (count / 2).min(2);
        for _ in 0..samples {
            files.push(self.file(&Purpose::Sample)?);
        }
        // Nothing else is worth doing if the largest cases have no answer, and the engine says best why they haven't.
        self.referee.is_patient = true;
        if self.dealer.deal(self.referee, &Aim { is_plain: true, ..Aim::at(self.top) }, None)?.is_none() {
            warnings.push("the rules' `valid` rejects random inputs of full size, so some tests are smaller".into());
        }
        for purpose in self.purposes(count - samples)? {
            files.push(self.file(&purpose)?);
        }
        if self.dealer.space.is_listed {
            warnings.push("the tests are among the first of the game's `examples`; annotate it for larger ones".into());
        }
        match files.iter().filter(|file| !file.cases.is_empty()).count() {
            made if made < count => {
                Err(Error::input(format!("the bounds leave different valid inputs for only {}", counted(made, "file")))
                    .with_note("lower `--count` or `--tests`, or raise `--to`"))
            }
            _ => Ok((files, warnings)),
        }
    }

    /// About a third of the files are for edge cases.
    fn purposes(&mut self, count: usize) -> Result<Vec<Purpose>> {
        self.referee.is_patient = false;
        self.dealer.draw.landmarks = self.referee.landmarks()?;
        let mut edges = vec![Purpose::Smallest];
        edges.extend(self.dealer.deals_sums(self.referee)?.then_some(Purpose::SmallItems));
        edges.extend(self.dealer.edges(self.top).into_iter().map(Purpose::Edge));
        edges.truncate((count + 1) * 3 / 8);
        self.referee.is_patient = true;
        let full = (0..count - edges.len()).map(Purpose::Full);
        Ok(edges.iter().cloned().chain(full).collect())
    }

    fn file(&mut self, purpose: &Purpose) -> Result<File> {
        let fitting = |length: usize| (ITEMS_IN_A_FILE / length.max(1)).clamp(1, self.tests);
        let (count, length) = match purpose {
            Purpose::Sample => (self.tests.min(SAMPLE.1), 0),
            Purpose::Smallest | Purpose::SmallItems => (self.tests, 0),
            Purpose::Edge(aim) => (fitting(aim.scale.length), 0),
            // Some files have the longest cases, and others the most.
            Purpose::Full(number) if number % 3 == 2 => {
                (self.tests, self.top.length.min((ITEMS_IN_A_FILE / self.tests).max(1)))
            }
            Purpose::Full(_) => (fitting(self.top.length), self.top.length),
        };
        let length = if self.tests == 1 { self.top.length } else { length };
        let (mut cases, mut items) = (Vec::new(), self.dealer.items());
        for at in 0..count {
            let case = match purpose {
                Purpose::Sample => self.dealt(&Aim { is_plain: true, ..Aim::at(SAMPLE.0) }, true)?,
                Purpose::Smallest => None,
                Purpose::SmallItems => {
                    let room =
                        if self.tests == 1 { self.top.length.saturating_sub(3).clamp(1, SMALL_ITEMS) } else { 1 };
                    let sum = self.dealer.sum_with(self.referee, &Vec::from_iter(items.by_ref().take(room)))?;
                    sum.filter(|sum| !self.used.contains(&sum.input))
                }
                Purpose::Edge(aim) if at == 0 => self.dealt(aim, false)?,
                Purpose::Edge(aim) => self.dealt(&Aim { window: None, ..aim.clone() }, true)?,
                Purpose::Full(number) => {
                    let is_plain = self.top.length == 0 && at % 2 == 0 || (number + at) % 4 < 2;
                    self.dealt(&Aim { is_plain, ..Aim::at(Scale { length, ..self.top }) }, true)?
                }
            };
            let Some(case) = case.map_or_else(|| self.next_smallest(), |case| Ok(Some(case)))? else { break };
            self.dealer.count(case.outcome);
            self.used.insert(case.input.clone());
            cases.push(case);
        }
        // The outcomes were dealt in turn, which would give them away.
        self.dealer.draw.random.shuffle(&mut cases);
        Ok(File { cases, is_sample: matches!(purpose, Purpose::Sample), is_needed: false })
    }

    /// A case that hasn't been used, if possible of the scarcest outcome when it `balances`.
    fn dealt(&mut self, aim: &Aim, balances: bool) -> Result<Option<Case>> {
        for attempt in 0..REDEALS {
            let wanted: Option<Outcome> = (balances && attempt < REDEALS / 2).then(|| self.dealer.scarcest());
            match self.dealer.deal(self.referee, aim, wanted)? {
                Some(case) if self.used.contains(&case.input) => {}
                dealt => return Ok(dealt),
            }
        }
        Ok(None)
    }

    /// The smallest valid case that hasn't been used.
    fn next_smallest(&mut self) -> Result<Option<Case>> {
        for input in self.smallest.by_ref() {
            self.referee.budget.check()?;
            if !self.used.contains(&input) && self.referee.is_valid(&input)? {
                return Ok(self.referee.outcome(&input)?.map(|outcome| Case { input, outcome }));
            }
        }
        Ok(None)
    }
}
