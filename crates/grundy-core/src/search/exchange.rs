//! How two threads that search one game, each in a table of its own, tell each other what they find.

use std::sync::mpsc::{self, Receiver, Sender};

use crate::{Flow, record};

/// The words that are sent at a time. Fewer would cost more, and with more the threads would repeat each other's work.
const BATCH: usize = 192;

/// One thread's end. A finding travels as the record of a key, and then its entry.
pub struct Exchange {
    found: Vec<u64>,
    outbox: Sender<Vec<u64>>,
    inbox: Receiver<Vec<u64>>,
}

impl Exchange {
    pub fn pair() -> [Self; 2] {
        let ((to_first, first), (to_second, second)) = (mpsc::channel(), mpsc::channel());
        [(to_second, first), (to_first, second)].map(|(outbox, inbox)| Self { found: Vec::new(), outbox, inbox })
    }

    /// Notes a finding, and says whether it is time to [trade](Exchange::trade).
    #[inline]
    pub fn tell(&mut self, key: &[u64], entry: u32) -> bool {
        self.found.push((key.len() as u64) << record::SHIFT);
        self.found.extend_from_slice(key);
        self.found.push(entry.into());
        self.found.len() >= BATCH
    }

    /// Sends what has been noted, and hands `learn` each batch that has come.
    pub fn trade(&mut self, mut learn: impl FnMut(Findings) -> Flow) -> Flow {
        // The other thread may have stopped.
        let _ = self.outbox.send(std::mem::replace(&mut self.found, Vec::with_capacity(2 * BATCH)));
        self.inbox.try_iter().try_for_each(|batch| learn(Findings(&batch)))
    }
}

/// Keys with their entries.
#[derive(Clone)]
pub struct Findings<'a>(&'a [u64]);

impl<'a> Iterator for Findings<'a> {
    type Item = (&'a [u64], u32);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (_, key, rest) = record::split(self.0)?;
        self.0 = &rest[1..];
        Some((key, rest[0] as u32))
    }
}
