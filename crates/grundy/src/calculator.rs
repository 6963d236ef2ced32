//! `calc`, with the positions of the built-in games as operands.

use grundy_games::CATALOGUE;
use grundy_partisan::AnyValue;

use crate::engine::Engine;
use crate::{Budget, Calculator, Error, Game, Method, Result};

/// A calculator that also takes a built-in game's position as an operand, as in `domineering("2x3") + 1/2`.
pub fn calculator() -> Calculator {
    Calculator::with_games(value_of)
}

/// Case and underscores don't matter in `name`, so CGSuite's `ToadsAndFrogs` is read too.
fn value_of(name: &str, position: &str, budget: &Budget) -> Result<AnyValue> {
    let letters = |name: &str| name.replace(['_', '-'], "").to_lowercase();
    let entry = CATALOGUE.iter().find(|entry| letters(entry.name) == letters(name));
    let game = Game::named(entry.map_or(name, |entry| entry.name))
        .map_err(|error| error.with_note("an expression can name the games of `grundy list`, but no rule file"))?;
    let inputs = game.arranged(vec![game.input(position)?]);
    let value = Engine::open(&game, Method::Auto, budget)?.value(&inputs)?;
    value.map(AnyValue::from).ok_or_else(|| Error::input(format!("this position of {} has no value", game.name())))
}
