//! A compact way to hold the worths of many inputs.

use foldhash::HashMap;

use crate::{Error, ErrorKind, Result, Worth};

/// The distinct worths in a table, each with its place.
#[derive(Clone, Debug, Default)]
pub struct Palette {
    worths: Vec<Worth>,
    places: HashMap<Worth, u32>,
}

impl Palette {
    /// The place of an input that isn't valid.
    const NONE: u32 = u32::MAX;

    /// The place of a worth, which is added if it is new.
    pub fn place(&mut self, worth: Option<Worth>) -> Result<u32> {
        let Some(worth) = worth else { return Ok(Self::NONE) };
        let too_varied = || Error::new(ErrorKind::Limit, "a table may hold fewer than 2^32 distinct values");
        let next = u32::try_from(self.worths.len()).ok().filter(|&next| next != Self::NONE).ok_or_else(too_varied)?;
        Ok(*self.places.entry(worth).or_insert_with_key(|worth| {
            self.worths.push(worth.clone());
            next
        }))
    }

    pub fn get(&self, place: u32) -> Option<&Worth> {
        self.worths.get(place as usize)
    }

    pub fn worths(&self) -> &[Worth] {
        &self.worths
    }

    /// The JSON key of `solve` that the worths stand for.
    pub fn target(&self) -> &'static str {
        self.worths.iter().find_map(Worth::target).unwrap_or("outcome")
    }
}
