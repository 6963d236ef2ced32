//! Chooses between search and a pattern, for `solve` and `count`.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::{Budget, Error, ErrorKind, Method, Result};

/// The time that search gets on a question that looks far out of its reach. Play may be short, after all.
const FIRST_TRY: Duration = Duration::from_millis(300);

/// How long any other search runs before a second thread looks for a pattern beside it.
const HEAD_START: Duration = Duration::from_secs(3);

/// The most time that is spent on a pattern that was not asked for.
const GUESSING: Duration = Duration::from_secs(12);

/// The same for one that was, where there is no time limit. It is more than `guess` plans for, so as to find no less.
const GUESSING_ON_REQUEST: Duration = Duration::from_secs(25);

/// The budget for finding a pattern. Answering from it may take longer.
pub fn for_guessing(method: Method, budget: &Budget) -> Budget {
    budget.slice(if method == Method::Pattern { budget.time_left().unwrap_or(GUESSING_ON_REQUEST) } else { GUESSING })
}

/// Answers by `search` where that is in reach, and by `pattern` where it isn't and there is one.
pub fn search_or_guess<T: Send>(
    method: Method,
    looks_far: bool,
    budget: &Budget,
    mut search: impl FnMut(&Budget) -> Result<T>,
    pattern: impl FnOnce(&Budget) -> Result<T> + Send,
) -> Result<T> {
    let at_most = |time: Duration, part: u32| budget.time_left().map_or(time, |left| time.min(left / part));
    let with_reason = |error: Error, reason: Error| match error.is_limit() && reason.kind() != ErrorKind::Cancelled {
        true => error.with_note(reason.message()),
        false => error,
    };
    match method {
        Method::Search => search(budget),
        Method::Pattern => pattern(budget),
        Method::Auto if looks_far => match search(&budget.slice(at_most(FIRST_TRY, 4))) {
            Err(error) if error.is_limit() && budget.check().is_ok() => {
                let guessed = pattern(budget);
                guessed.or_else(|reason| search(budget).map_err(|error| with_reason(error, reason)))
            }
            result => result,
        },
        Method::Auto => {
            let (searching, guessing) = (budget.untimed_slice(), budget.untimed_slice());
            let delay = if budget.threads() > 1 { at_most(HEAD_START, 3) } else { Duration::MAX };
            std::thread::scope(|scope| {
                let (ended, waiting) = mpsc::channel();
                let (searching, guessing) = (&searching, &guessing);
                let beside = std::thread::Builder::new().stack_size(64 << 20).spawn_scoped(scope, move || {
                    (waiting.recv_timeout(delay) != Err(RecvTimeoutError::Disconnected))
                        .then(|| pattern(guessing).inspect(|_| searching.cancel()))
                });
                let searched = search(searching);
                match &searched {
                    Err(error) if matches!(error.kind(), ErrorKind::Memory | ErrorKind::Cancelled) => {
                        ended.send(()).unwrap_or_default()
                    }
                    _ => guessing.cancel(),
                }
                drop(ended);
                let guessed = beside
                    .ok()
                    .and_then(|beside| beside.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
                match (searched, guessed) {
                    (Err(error), Some(guessed)) if error.is_limit() => {
                        guessed.map_err(|reason| with_reason(error, reason))
                    }
                    (searched, _) => searched,
                }
            })
        }
    }
}
