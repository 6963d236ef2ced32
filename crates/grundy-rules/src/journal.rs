//! What the compiler has done for a rule file, on all threads, told in words.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use grundy_core::Source;
use grundy_core::text::counted;
use grundy_native::{Cause, Tally};

/// A run is long once the interpreter has taken this many steps, which is about a second. A position counts as several.
const LONG: u64 = 10_000_000;
const POSITION_STEPS: u64 = 10;

/// A tally for each function, by name.
#[derive(Debug, Default)]
pub(crate) struct Journal(Mutex<BTreeMap<&'static str, Tally>>);

impl Journal {
    pub fn add(&self, function: &'static str, tally: &Tally) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(function).or_default().add(tally);
    }

    pub fn lines(&self, source: &Source) -> Vec<String> {
        let mut lines = Vec::new();
        for (function, tally) in self.0.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            if tally.listed + tally.swept > 0 {
                let (time, listed) = (1e3 * tally.compile_time.as_secs_f64(), counted(tally.listed, "position"));
                let swept = match (counted(tally.swept, "cell"), tally.in_runs) {
                    _ if tally.swept == 0 => String::new(),
                    (cells, _) if tally.in_stretches > 0 => {
                        format!(" and filled {cells} of a table, {} in stretches", counted(tally.in_stretches, "cell"))
                    }
                    (cells, false) => format!(" and filled {cells} of a table"),
                    (cells, true) => format!(" and filled {cells} of a table, taking options in runs"),
                };
                lines.push(format!("`{function}` compiled in {time:.1} ms; machine code expanded {listed}{swept}"));
            }
            if tally.compact > 0 {
                lines.push(format!("`{function}` held {} in compact form", counted(tally.compact, "position")));
            }
            let mut causes = tally.interpreted.clone();
            causes.sort_by_key(|(cause, positions)| (std::cmp::Reverse(*positions), cause.span.start));
            for (cause, positions) in causes {
                lines.push(format!(
                    "`{function}` was interpreted for {}: {}",
                    counted(positions, "position"),
                    located(&cause, source)
                ));
            }
        }
        lines
    }

    /// The main cause for which positions were interpreted, if that took long.
    pub fn slowdown(&self, source: &Source) -> Option<String> {
        let tallies = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let causes =
            tallies.iter().flat_map(|(function, tally)| tally.interpreted.iter().map(move |it| (function, tally, it)));
        let (function, tally, (cause, positions)) = causes.max_by_key(|(.., it)| it.1)?;
        (tally.steps + POSITION_STEPS * positions >= LONG).then(|| {
            format!(
                "`{function}` ran in the interpreter, which is far slower than machine code: {}",
                located(cause, source)
            )
        })
    }
}

fn located(cause: &Cause, source: &Source) -> String {
    let place = source.error(cause.span.into(), "").location();
    place.map_or(String::new(), |at| format!("{}:{}:{}: ", at.file, at.line, at.column)) + &cause.text
}
