//! What a finder proposes, before it has been tested.

use crate::formula::{Expr, Formula, Quantity, Signature, Tally};

/// A function that agrees with the values that a finder was shown.
#[derive(Clone, Debug)]
pub struct Fit {
    pub body: Expr,
    /// What kind of pattern it is, as a phrase.
    pub summary: String,
    /// The largest integer that it is claimed for, if there is one.
    pub limit: Option<i128>,
    pub tally: Option<Tally>,
}

impl Fit {
    pub fn new(body: Expr, summary: impl Into<String>) -> Self {
        Self { body, summary: summary.into(), limit: None, tally: None }
    }

    pub fn counted_by(self, tally: Option<Tally>) -> Self {
        Self { tally, ..self }
    }

    /// `letters` says that outcomes other than `N` and `P` can occur.
    pub fn into_formula(self, signature: Signature, quantity: Quantity, letters: bool) -> Formula {
        let Self { body, summary, limit, tally } = self;
        Formula { signature, quantity, letters, body, summary, limit, tally }
    }
}

/// Puts the simplest first.
pub fn by_cost(mut fits: Vec<Fit>) -> Vec<Fit> {
    fits.sort_by_cached_key(|fit| fit.body.cost());
    fits
}
