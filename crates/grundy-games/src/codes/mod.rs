//! Named games that are take-and-break codes. Their rule files list the same options as the codes do.

use crate::Entry;
use crate::input::literals::spread;

pub(crate) static KAYLES: Entry = Entry {
    arrange: Some(spread),
    code: Some(|_| Some("0.77".into())),
    ..Entry::new("kayles", "Knock down one pin of a row, or two neighbours (0.77)", "17", include_str!("kayles.py"))
};

pub(crate) static DAWSON: Entry = Entry {
    arrange: Some(spread),
    code: Some(|_| Some("0.137".into())),
    ..Entry::new("dawson", "Dawson's chess: take a cell with its neighbours (0.137)", "17", include_str!("dawson.py"))
};

pub(crate) static GRUNDYS_GAME: Entry = Entry {
    arrange: Some(spread),
    code: Some(|_| Some("4!.0".into())),
    ..Entry::new("grundys-game", "Split a heap into two unequal heaps (4!.0)", "18", include_str!("grundys_game.py"))
};
