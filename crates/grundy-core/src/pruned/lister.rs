//! The pruned search's one way to the rules.

use super::{Pace, Sink, Stop};
use crate::{Budget, Options, Parts, Result, Rules, Side, Target, record};

/// Whoever lends the rules to a pruned search.
pub trait Host {
    fn rules(&mut self) -> &mut dyn Rules;

    /// How to go on, now that the main thread has done this much work. It is asked between batches.
    fn pace(&mut self, _work: u64) -> Pace {
        Pace::Together
    }
}

impl Host for Box<dyn Rules> {
    fn rules(&mut self) -> &mut dyn Rules {
        &mut **self
    }
}

pub struct Lister<'a> {
    pub host: &'a mut dyn Host,
    /// False once the rules have shown that they have no symmetry.
    is_symmetric: bool,
    pub options: Options,
}

impl<'a> Lister<'a> {
    pub fn new(host: &'a mut dyn Host, budget: &Budget) -> Self {
        Self { host, is_symmetric: true, options: Options::new(budget) }
    }

    /// Lists the options of a position, and returns whether they are all plain sums.
    pub fn list(&mut self, key: &[u64], budget: &Budget) -> Result<bool> {
        self.options.clear();
        self.host.rules().expand(key, Side::Left, &mut self.options, budget)?;
        let mut records = self.options.words();
        while let Some((tag, _, rest)) = record::split(records) {
            if !matches!(tag, record::LAST_PART | record::PART | record::NOTHING) {
                return Ok(false);
            }
            records = rest;
        }
        Ok(true)
    }

    /// Gives `sink` the options of a position, or as many as it asks for.
    pub fn feed(&mut self, key: &[u64], sink: &mut Sink, budget: &Budget) -> Result<(), Stop> {
        if self.host.rules().feed(key, sink, budget)? {
            return Ok(());
        }
        if !self.list(key, budget)? {
            return Err(Stop::Unsuited);
        }
        let rules = self.host.rules();
        for parts in sums(&self.options) {
            for part in parts {
                let image = if self.is_symmetric { rules.canonical(part, budget)? } else { None };
                self.is_symmetric = image.is_some();
                sink.part(image.as_deref().unwrap_or(part));
            }
            if sink.finish().is_break() {
                break;
            }
        }
        Ok(())
    }
}

#[inline]
pub fn sums(options: &Options) -> impl Iterator<Item = Parts<'_>> {
    options.iter().filter_map(|choice| if let Target::Parts(parts) = choice.to { Some(parts) } else { None })
}
