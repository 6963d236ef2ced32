//! The games of a sweep, numbered without being listed.

use grundy_core::Source;
use grundy_core::text::{grouped, shortened};

use crate::{Error, Game, Literal, Result};

/// The most games in one sweep.
const MAX_GAMES: usize = 1 << 21;

/// The values that one parameter takes.
#[derive(Clone, Debug)]
pub struct Axis {
    pub(super) name: String,
    values: Vec<Literal>,
}

impl Axis {
    /// The parameter `name`, with each of these values once.
    pub fn new(name: &str, mut values: Vec<Literal>) -> Self {
        let mut seen = std::collections::HashSet::new();
        values.retain(|value| seen.insert(value.clone()));
        Self { name: name.into(), values }
    }

    /// Reads the values of `--set name=text`: literals and ranges such as `1..20`, with commas between.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let source = Source::new(&format!("--set {name}"), text);
        let mut values = Vec::new();
        for item in split_outside_brackets(text) {
            let literal = |text: &str| Literal::parse(&Source::new(source.name(), text));
            let piece = &text[item.clone()];
            let Some((low, high)) = piece.split_once("..").filter(|_| !piece.contains(['\'', '"'])) else {
                values.push(literal(piece)?);
                continue;
            };
            let ends = literal(low)?.to_int::<i64>().zip(literal(high.trim_start_matches('='))?.to_int::<i64>());
            match ends {
                Some((low, high)) if low > high => return Err(source.error(item, "this range is empty")),
                Some((low, high)) if high.abs_diff(low) < MAX_GAMES.saturating_sub(values.len()) as u64 => {
                    values.extend((low..=high).map(Literal::from));
                }
                Some(_) => return Err(too_many().at(&source, item)),
                None => return Err(source.error(item, "the ends of a range must be integers below 2^63")),
            }
        }
        Ok(Self::new(name, values))
    }
}

/// The pieces of `text` between those commas that are in no bracket or string.
fn split_outside_brackets(text: &str) -> Vec<std::ops::Range<usize>> {
    let (mut pieces, mut start, mut depth, mut quote) = (Vec::new(), 0, 0_usize, None);
    for (at, character) in text.char_indices() {
        match character {
            _ if quote.is_some() => quote = quote.filter(|&open| open != character),
            '\'' | '"' => quote = Some(character),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            ',' if depth == 0 => pieces.push(std::mem::replace(&mut start, at + 1)..at),
            _ => {}
        }
    }
    pieces.push(start..text.len());
    pieces
}

fn too_many() -> Error {
    Error::input(format!("a sweep may have at most {} games", grouped(MAX_GAMES)))
}

/// The rules that a family varies.
#[derive(Clone, Debug)]
pub enum Games {
    /// One set of rules.
    One(Game),
    /// Codes in which each `?` is any octal digit and `\?` is the code's own `?`; or sets such as
    /// `subtract:1,A,B`, in which the parameters stand for their values.
    Codes(String),
}

impl Games {
    /// Whether `name` stands for [`Games::Codes`].
    pub fn is_pattern(name: &str) -> bool {
        let is_set = ["subtract:", "allbut:"].iter().any(|prefix| name.to_lowercase().starts_with(prefix));
        is_set || (name.contains('?') && !std::path::Path::new(name).is_file())
    }

    /// What the command line means by `name`.
    pub fn load(name: &str) -> Result<Self> {
        if Self::is_pattern(name) { Ok(Self::Codes(name.into())) } else { Game::load(name).map(Self::One) }
    }
}

/// Every combination of some rules and the values of some parameters. The last parameter varies fastest.
#[derive(Clone, Debug)]
pub struct Family {
    pub(super) games: Games,
    /// What stands for the text of rules that have none, such as functions that Python runs.
    pub description: String,
    pub(super) axes: Vec<Axis>,
    size: usize,
}

/// One game of a family.
pub(super) struct Member<'a> {
    family: &'a Family,
    pub name: String,
    pub settings: Vec<(&'a str, &'a Literal)>,
}

impl Family {
    /// Fails if the family is empty or too large, or sets a parameter that its games don't have.
    pub fn new(games: Games, axes: Vec<Axis>) -> Result<Self> {
        for (at, axis) in axes.iter().enumerate() {
            if axis.values.is_empty() {
                return Err(Error::input(format!("`{}` is given no values", axis.name)));
            }
            if axes[..at].iter().any(|earlier| earlier.name == axis.name) {
                return Err(Error::input(format!("`{}` is set twice", axis.name)));
            }
        }
        let wildcards = if let Games::Codes(pattern) = &games { pieces(pattern).len() - 1 } else { 0 };
        let mut lengths = axes.iter().map(|axis| axis.values.len()).chain(std::iter::repeat_n(8, wildcards));
        let size = lengths.try_fold(1, usize::checked_mul).filter(|&size| size <= MAX_GAMES).ok_or_else(too_many)?;
        let family = Self { games, description: String::new(), axes, size };
        family.check_names()?;
        Ok(family)
    }

    /// Refuses a mistake that every game would share, and leaves the others to their rows.
    fn check_names(&self) -> Result<()> {
        let mut names = self.axes.iter().map(|axis| axis.name.as_str());
        match &self.games {
            Games::One(game) => names.try_for_each(|name| game.check_parameter(name)),
            Games::Codes(pattern) => {
                match names.find(|&name| !pattern.contains(':') || words(pattern).all(|word| word != name)) {
                    Some(name) => Err(Error::input(format!("{pattern} has no parameter `{name}`"))),
                    None => Game::named(&self.member(self.size - 1).name).map(drop),
                }
            }
        }
    }

    /// How many games there are.
    pub fn size(&self) -> usize {
        self.size
    }

    pub(super) fn member(&self, mut index: usize) -> Member<'_> {
        let mut digit = |base: usize| {
            let digit = index % base;
            index /= base;
            digit
        };
        let mut settings: Vec<(&str, &Literal)> =
            self.axes.iter().rev().map(|axis| (axis.name.as_str(), &axis.values[digit(axis.values.len())])).collect();
        settings.reverse();
        let name = match &self.games {
            Games::One(game) => game.name().to_owned(),
            Games::Codes(pattern) => {
                let code = pieces(pattern).into_iter().rev().reduce(|tail, piece| format!("{piece}{}{tail}", digit(8)));
                let value = |word| settings.iter().find(|(name, _)| *name == word).map(|(_, value)| value);
                let code = code.unwrap_or_default();
                words(&code).map(|word| value(word).map_or(word.into(), |value| shortened(value, 80))).collect()
            }
        };
        Member { family: self, name, settings }
    }
}

/// The text around the wildcards of a pattern.
fn pieces(pattern: &str) -> Vec<String> {
    pattern.replace("\\?", "\0").split('?').map(|piece| piece.replace('\0', "?")).collect()
}

/// The names in `text`, and each other character alone.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = text.chars().next()?.len_utf8();
        let name = text.find(|character: char| !character.is_alphanumeric() && character != '_').unwrap_or(text.len());
        let word;
        (word, text) = text.split_at(name.max(first));
        Some(word)
    })
}

impl Member<'_> {
    pub fn game(&self) -> Result<Game> {
        match &self.family.games {
            Games::One(game) => {
                Ok(self.settings.iter().fold(game.clone(), |game, &(name, value)| game.set(name, value.clone())))
            }
            Games::Codes(_) => Game::named(&self.name),
        }
    }

    /// A checksum of the user's rule file and its fixed settings, so that rows from edited rules are known.
    pub fn checksum(&self) -> Option<String> {
        let Games::One(game) = &self.family.games else { return None };
        let fixed = game.settings.iter().map(|(name, value)| format!("\n{name}={value}"));
        let text = game.own_text().unwrap_or(&self.family.description).to_owned() + &fixed.collect::<String>();
        let text = text.lines().collect::<Vec<_>>().join("\n");
        (!text.is_empty()).then(|| format!("crc32:{:08x}", crc32fast::hash(text.as_bytes())))
    }
}
