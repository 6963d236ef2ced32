//! Threads that help a search, and that it never depends on.

use std::thread::{Builder, Scope, ScopedJoinHandle};

use crate::Budget;

/// Rules may recurse as deeply on other threads as on the main one.
const STACK: usize = 8 << 20;

/// Starts a thread that may run the rules, if the machine has one to give.
pub fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    job: impl FnOnce() -> T + Send + 'scope,
) -> Option<ScopedJoinHandle<'scope, T>> {
    Builder::new().stack_size(STACK).spawn_scoped(scope, job).ok()
}

/// Runs `main` beside `helpers`, whose budget `theirs` is cancelled when it ends. Their results are dropped:
/// whatever stops a helper, `main` must do its work too.
pub fn helped<T, H>(
    helpers: impl IntoIterator<Item = impl FnOnce() -> H + Send>,
    theirs: &Budget,
    main: impl FnOnce() -> T,
) -> T {
    std::thread::scope(|scope| {
        let _dismissal = CancelOnDrop(theirs);
        for helper in helpers {
            spawn(scope, || drop(helper()));
        }
        main()
    })
}

struct CancelOnDrop<'a>(&'a Budget);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
