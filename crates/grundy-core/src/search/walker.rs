//! The searches' one way to the rules: it counts the work, polls the budget and explains runaways.

use crate::text::{counted, grouped, shortened};
use crate::{Budget, Error, ErrorKind, Flow, Literal, Options, Result, Rules, Side, Work, key, record};

/// The longest line of play that a hashed search follows. Dense tables have no such limit.
const MAX_DEPTH: usize = 1 << 25;

/// The work of a position, and of each word of its options, from listing to looking up.
const POSITION_WORK: u64 = 40;
const WORD_WORK: u64 = 6;

/// Work is charged to the budget in batches of this size.
const BATCH: u64 = 20_000;

/// A position that play may never reach is taken to loop for ever after this much work, or this many options.
const PATIENCE: Work = Work::millis(100);
const ENDLESS_LIST: usize = 1 << 21;

/// Why a search stopped short.
#[derive(Debug)]
pub enum Halt {
    /// It did all the work it was allowed as a trial.
    Capped,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Halt {
    /// Whether only an allowance has ended, so that the same search is likely to be asked to go on.
    pub fn is_pause(&self) -> bool {
        match self {
            Self::Capped => true,
            Self::Failed(error) => error.kind() == ErrorKind::Work,
        }
    }
}

pub type Step<T> = std::result::Result<T, Halt>;

/// What came of listing a position that play may never reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    Whole,
    Failed,
    Endless,
}

/// How much the rules have listed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    pub expansions: u64,
    /// The size of all the options listed.
    pub words: u64,
}

pub struct Walker {
    pub rules: Box<dyn Rules>,
    pub budget: Budget,
    done: Effort,
    /// The work that the budget hasn't been charged for yet.
    owed: u64,
    /// The search halts once both counts have passed these.
    cap: Effort,
    /// The options being made canonical; `None` once the rules have shown that they have no symmetry.
    raw: Option<Vec<u64>>,
    /// A child of the budget, for positions that play may never reach.
    guard: Option<Budget>,
}

impl Walker {
    const NO_CAP: Effort = Effort { expansions: u64::MAX, words: u64::MAX };

    pub fn new(rules: Box<dyn Rules>, budget: &Budget) -> Self {
        let (budget, done, raw) = (budget.clone(), Effort::default(), Some(Vec::new()));
        Self { rules, budget, done, owed: 0, cap: Self::NO_CAP, raw, guard: None }
    }

    pub fn set_budget(&mut self, budget: &Budget) {
        (self.budget, self.guard) = (budget.clone(), None);
    }

    pub fn done(&self) -> Effort {
        self.done
    }

    /// The work under the present budget, charged or not.
    pub fn spent(&self) -> Work {
        self.budget.spent() + Work(self.owed)
    }

    /// Appends the options of `from`.
    #[inline]
    pub fn expand(&mut self, from: &[u64], mover: Side, options: &mut Options) -> Step<()> {
        self.check_cap()?;
        self.budget.check()?;
        let before = options.words().len();
        self.rules.expand(from, mover, options, &self.budget)?;
        Ok(self.count(options.words().len() - before)?)
    }

    #[inline]
    fn check_cap(&self) -> Step<()> {
        let is_capped = self.done.words > self.cap.words && self.done.expansions >= self.cap.expansions;
        if is_capped { Err(Halt::Capped) } else { Ok(()) }
    }

    #[inline]
    fn count(&mut self, words: usize) -> Flow {
        self.done.words += words as u64 + 1;
        self.done.expansions += 1;
        self.charge(POSITION_WORK + WORD_WORK * words as u64)
    }

    #[inline]
    pub fn charge(&mut self, work: u64) -> Flow {
        self.owed += work;
        if self.owed >= BATCH { self.budget.spend(Work(std::mem::take(&mut self.owed))) } else { Ok(()) }
    }

    /// A budget that ends soon, for rules that are run where play may never come.
    pub fn guard(&mut self) -> Budget {
        self.guard.take_if(|guard| guard.spent() > PATIENCE);
        self.guard.get_or_insert_with(|| self.budget.allowing(PATIENCE * 2)).clone()
    }

    /// Lists the options of a position that play may never reach, so that only the end of the budget is an error.
    pub fn try_listing(&mut self, from: &[u64], mover: Side, options: &mut Options) -> Result<Listing> {
        let guard = self.guard();
        options.clear();
        let listed = options.take_first(ENDLESS_LIST, |options| self.rules.expand(from, mover, options, &guard));
        self.budget.check()?;
        self.count(options.words().len())?;
        Ok(match listed {
            Ok(true) => Listing::Whole,
            Err(error) if !error.is_limit() => Listing::Failed,
            _ => Listing::Endless,
        })
    }

    /// Runs a kernel of the rules, and counts the work that it spends as words.
    pub fn kernel(&mut self, run: impl FnOnce(&mut dyn Rules, &Budget) -> Flow) -> Step<()> {
        self.check_cap()?;
        let before = self.budget.spent();
        run(&mut *self.rules, &self.budget)?;
        self.done.words += (self.budget.spent() - before).0 / WORD_WORK;
        self.done.expansions += 1;
        Ok(self.budget.check()?)
    }

    /// Whether the rules say which positions are the same by symmetry.
    pub fn has_symmetry(&mut self, position: &[u64]) -> Result<bool> {
        Ok(self.raw.is_some() && self.rules.canonical(position, &self.budget)?.is_some())
    }

    /// Appends the options of `from`, with each part replaced by its representative under the rules' symmetry.
    #[inline]
    pub fn expand_canonical(&mut self, from: &[u64], mover: Side, options: &mut Options) -> Step<()> {
        let start = options.words().len();
        self.expand(from, mover, options)?;
        if self.raw.is_some() { self.make_canonical(start, options) } else { Ok(()) }
    }

    fn make_canonical(&mut self, start: usize, options: &mut Options) -> Step<()> {
        let Some(raw) = &mut self.raw else { return Ok(()) };
        let words = options.words_mut();
        raw.clear();
        raw.extend(words.drain(start..));
        let mut rest = raw.as_slice();
        while let Some((tag, content, after)) = record::split(rest) {
            let is_part = matches!(tag, record::PART | record::LAST_PART);
            let image = if is_part { self.rules.canonical(content, &self.budget)? } else { Some(content.into()) };
            let Some(image) = image else {
                words.extend_from_slice(rest);
                self.raw = None;
                break;
            };
            words.push((image.len() as u64) << record::SHIFT | tag);
            words.extend_from_slice(&image);
            rest = after;
        }
        Ok(options.check_room()?)
    }

    /// Shows the positions expanded so far as the progress of the work, now and then.
    #[inline]
    pub fn report(&self) {
        if self.done.expansions.is_multiple_of(256) {
            self.budget.report(self.done.expansions);
        }
    }

    /// Runs `search` until it has passed both counts of `allowance`; `None` if it didn't finish.
    /// It halts if that also ends an outer trial.
    pub fn trial<T>(&mut self, allowance: Effort, search: impl FnOnce(&mut Self) -> Step<T>) -> Step<Option<T>> {
        let outer = self.narrow_cap(allowance);
        let result = search(self);
        self.restore_cap(outer);
        match result {
            Err(Halt::Capped) => self.check_cap().map(|()| None),
            result => result.map(Some),
        }
    }

    /// Allows only `allowance` more work, and gives the cap that was in force.
    pub fn narrow_cap(&mut self, allowance: Effort) -> Effort {
        let outer = self.cap;
        self.cap.expansions = outer.expansions.min(self.done.expansions.saturating_add(allowance.expansions));
        self.cap.words = outer.words.min(self.done.words.saturating_add(allowance.words));
        outer
    }

    /// Whether the work that is done may differ from run to run, as no trial or allowance depends on it.
    pub fn may_share(&self) -> bool {
        self.cap.words == u64::MAX && self.budget.threads() > 1 && !self.budget.is_metered()
    }

    /// Allows any work, and gives the cap that was in force.
    pub fn lift_cap(&mut self) -> Effort {
        std::mem::replace(&mut self.cap, Self::NO_CAP)
    }

    pub fn restore_cap(&mut self, cap: Effort) {
        self.cap = cap;
    }
}

/// The result of a search that ran outside any trial.
pub fn uncapped<T>(step: Step<T>) -> Result<T> {
    step.map_err(|halt| match halt {
        Halt::Failed(error) => error,
        Halt::Capped => unreachable!("only a trial caps the work"),
    })
}

/// Fails if a line of play has grown past the limit.
#[inline]
pub fn check_depth(depth: usize) -> Step<()> {
    if depth < MAX_DEPTH {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Limit, format!("a line of play passed the limit of {} moves", grouped(MAX_DEPTH))).into())
}

/// Adds the likely cause to a limit that was reached `depth` moves after `root`, at `reached`.
pub fn diagnose(halt: Halt, root: &[u64], reached: &[u64], depth: usize) -> Halt {
    match halt {
        Halt::Failed(error)
            if error.is_limit() && !matches!(error.kind(), ErrorKind::Cancelled | ErrorKind::Work) && depth > 0 =>
        {
            let (root, reached) = (key::unpack(root), key::unpack(reached));
            let shown = shortened(&reached, 80);
            let error = error.with_note(format!("the search was {} deep, at {shown}", counted(depth, "move")));
            Halt::Failed(if is_negative(&reached) && !is_negative(&root) {
                error.with_note("positions went negative: a move probably lacks its floor, such as `if take <= n`")
            } else if magnitude(&reached) > 100 * magnitude(&root) + 1000 {
                error.with_note("positions keep growing: the game may have no end")
            } else {
                error
            })
        }
        other => other,
    }
}

fn is_negative(position: &Literal) -> bool {
    match position.items() {
        Some(items) => items.iter().any(is_negative),
        None => position.to_big().is_some_and(|number| number < 0.into()),
    }
}

/// A rough size of a position: its numbers, each cut to 64 bits, and its lengths, added up.
pub fn magnitude(position: &Literal) -> u128 {
    match position {
        Literal::Int(number) => number.unsigned_abs().into(),
        Literal::Big(_) => u64::MAX.into(),
        Literal::Str(text) => text.len() as u128,
        _ => position.items().unwrap_or_default().iter().map(|item| 1 + magnitude(item)).sum(),
    }
}
