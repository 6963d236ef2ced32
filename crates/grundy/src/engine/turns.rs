//! How much work each oracle gets while several take turns at one question.

use grundy_core::Work;

use super::oracle::Role;

/// The search's first turn. Most questions end within it, before anything else is tried.
const FIRST_TURN: Work = Work::millis(30);

/// How much longer each turn is than the last.
const GROWTH: u64 = 3;

/// A round of attempts at proofs gets one part in this many of the search's work so far. There is a round only when
/// that has doubled, so all rounds together get under a quarter.
const PROOF_SHARE: u64 = 8;

/// Of work that is only foreseen it gets half as much, since other threads may share that.
const FORESEEN_SHARE: u64 = 2 * PROOF_SHARE;

/// The most that one attempt at a proof gets.
pub const LAST_PROOF: Work = Work::millis(5000);

/// What the search still gets on a question that is out of its reach by all signs. Play may be short, after all.
const LAST_SEARCH: Work = Work::millis(1200);

/// A search that has done one part in this many of its foreseen work is left to end, as turns hold it to one thread.
const IN_SIGHT: u64 = 24;

pub struct Turns {
    turn: Work,
    /// Whether the question is out of the reach of search; `None` until that has been judged.
    pub is_far: Option<bool>,
    /// What the search has been allowed so far, and how much more it has said that it needs.
    searched: Work,
    ahead: Option<Work>,
    /// What the proofs shared in their last round, and what they share in this one, if it is theirs.
    last_pool: Work,
    pool: Option<Work>,
}

impl Turns {
    pub fn new(is_far: Option<bool>) -> Self {
        Self { turn: FIRST_TURN, is_far, searched: Work(0), ahead: None, last_pool: Work(0), pool: None }
    }

    /// The turn of an oracle in a `field` of these roles, with the reason to give if it answers. `None` if it waits.
    pub fn of(&self, role: Role, field: &[Role]) -> Option<(Work, &'static str)> {
        let count = |role| field.iter().filter(|&&other| other == role).count() as u64;
        let search_goes_on = self.is_far != Some(true) && count(Role::Search) > 0;
        let is_in_sight = count(Role::Rival) == 0 && self.ahead.is_some_and(|ahead| ahead < self.searched * IN_SIGHT);
        Some(match role {
            Role::Proof if search_goes_on => ((self.pool? / count(role)).min(LAST_PROOF), "it ended before search"),
            Role::Proof => (LAST_PROOF, "the question is out of the reach of search"),
            Role::Search if self.is_far == Some(true) => (LAST_SEARCH, "play was shorter than it looked"),
            Role::Search if self.is_far.is_none() => (self.turn, "the question is small"),
            _ if field.len() == 1 => (Work::UNLIMITED, "nothing else covers the question"),
            Role::Search if is_in_sight => (Work::UNLIMITED, "it ended before its rivals"),
            _ => (self.turn, "it ended before its rivals"),
        })
    }

    /// Notes that the search has used up its turn, and may know how much more it needs.
    pub fn note_search(&mut self, ahead: Option<Work>) {
        (self.searched, self.ahead) = (self.searched + self.turn, ahead);
        let pool = self.searched / PROOF_SHARE + ahead.unwrap_or_default() / FORESEEN_SHARE;
        self.pool = (pool >= self.last_pool * 2).then_some(pool);
        self.last_pool = self.pool.unwrap_or(self.last_pool);
    }

    pub fn next_round(&mut self) {
        self.turn = self.turn * GROWTH;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The work that two failing proofs get beside a search of `whole`, and how much of that is done in turns.
    fn contest(whole: Work, foresees: bool) -> (Work, Work) {
        let (mut turns, field) = (Turns::new(Some(false)), [Role::Search, Role::Proof, Role::Proof]);
        let (mut proving, mut searched) = (Work(0), Work(0));
        loop {
            let (turn, _) = turns.of(Role::Search, &field).unwrap();
            if searched + turn >= whole {
                return (proving, if turn == Work::UNLIMITED { searched } else { whole });
            }
            searched = searched + turn;
            turns.note_search(foresees.then(|| whole - searched));
            proving = proving + turns.of(Role::Proof, &field).map_or(Work(0), |(turn, _)| turn * 2);
            turns.next_round();
        }
    }

    #[test]
    fn failed_proofs_get_under_a_quarter_and_a_foreseen_search_soon_runs_freely() {
        for whole in (5..200).map(|step| Work::millis(step * step * 3)) {
            let ((blind, _), (proving, in_turns)) = (contest(whole, false), contest(whole, true));
            assert!(Work(0) < blind && blind < whole / 4, "{whole:?}");
            assert!(Work(0) < proving && proving <= whole / 8, "{whole:?}");
            assert!(in_turns <= FIRST_TURN + whole / 8, "{whole:?}");
        }
    }
}
