//! Who wins each single heap up to some size, in normal or misère play.

use grundy_core::{Budget, Error, ErrorKind, Evidence, Nimber, Outcome, Result, Verdict};

use crate::misere::{Forms, TameHeaps};
use crate::{Code, HeapValues};

/// The verdicts on the heaps of a code, by the fastest exact method.
pub struct Verdicts {
    largest: u64,
    method: Method,
}

enum Method {
    Normal(HeapValues),
    /// In a misère subtraction game, the mover loses the heaps of Grundy value 1 (Ferguson, 1974).
    Subtraction(HeapValues),
    Tame(TameHeaps),
    Wild(Box<Forms>),
}

impl Verdicts {
    /// Prepares for the heaps up to `largest`.
    pub fn up_to(code: &Code, misere: bool, largest: u64, budget: &Budget) -> Result<Self> {
        let method = if !misere {
            Method::Normal(HeapValues::up_to(code, &largest.into(), budget)?)
        } else if code.is_subtraction() {
            Method::Subtraction(HeapValues::up_to(code, &largest.into(), budget)?)
        } else {
            match TameHeaps::compute(code, &largest.into(), true, budget)? {
                table if table.first_wild.is_none() => Method::Tame(table),
                _ => Method::Wild(Box::new(Forms::new(code, largest, budget)?)),
            }
        };
        Ok(Self { largest, method })
    }

    /// The largest heap that is covered.
    pub fn largest(&self) -> u64 {
        self.largest
    }

    /// The grounds for the verdicts.
    pub fn evidence(&self) -> Evidence {
        match &self.method {
            Method::Normal(values) | Method::Subtraction(values) => values.evidence(),
            Method::Tame(table) => table.evidence(),
            Method::Wild(_) => Evidence::Searched,
        }
    }

    /// The verdict on a heap that is covered.
    pub fn get(&mut self, heap: u64, budget: &Budget) -> Result<Verdict> {
        budget.check()?;
        let wins = match &mut self.method {
            Method::Normal(values) => {
                let too_large = |_| Error::new(ErrorKind::Limit, "a Grundy value in this table passes 2^64");
                return Ok(Verdict::of_value(Nimber(values.value(heap).try_into().map_err(too_large)?)));
            }
            Method::Subtraction(values) => values.value(heap) != 1,
            Method::Tame(table) => table.get(heap).misere_value() != 0,
            Method::Wild(forms) => forms.genus(&[heap], budget)?.misere_value() != 0,
        };
        Ok(Verdict { outcome: Outcome::for_mover(wins), grundy: None, score: None })
    }
}
