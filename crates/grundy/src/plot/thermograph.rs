//! The thermograph of a partisan value or position.

use grundy_core::text::shortened;
use grundy_plot::{Corner, Plot, Thermograph};

use super::Picture;
use crate::{Budget, Destination, Error, Game, Literal, Result, SolveRequest, Value};

impl Picture {
    /// The thermograph of a value.
    pub fn thermograph(value: &Value, budget: &Budget) -> Result<Self> {
        plot(&shortened(value.try_to_string(budget)?, 60), "Thermograph", value, budget).map(Self)
    }
}

pub fn of_position(game: &Game, inputs: &[Literal], budget: &Budget) -> Result<Plot> {
    let solution = game.solve(&SolveRequest { value_required: true, ..SolveRequest::new(inputs.to_vec()) }, budget)?;
    let text = solution.value.or(solution.grundy.map(|grundy| format!("*{grundy}"))).ok_or_else(|| {
        Error::input("this position has no value, and so no thermograph")
            .with_note("values need normal play, without scores, repeated positions, WIN or DRAW")
    })?;
    let position = shortened(Destination::Parts(inputs.to_vec()), 40);
    let subtitle = format!("Thermograph of {position}, which is worth {}", shortened(&text, 60));
    plot(&game.title(), &subtitle, &Value::try_parse(&text, budget)?, budget)
}

fn plot(title: &str, subtitle: &str, value: &Value, budget: &Budget) -> Result<Plot> {
    let exact = value.thermograph(budget)?;

    let walls = [&exact.left, &exact.right].map(|wall| {
        let corners = wall.iter().map(|corner| Corner {
            value: ((&corner.value - &exact.mast.value).to_f64(), shortened(&corner.value, 24)),
            temperature: (corner.temperature.to_f64(), shortened(&corner.temperature, 24)),
        });
        corners.collect::<Vec<_>>()
    });
    if !walls.iter().flatten().all(|corner| corner.value.0.abs() + corner.temperature.0.abs() < 1e300) {
        return Err(Error::input("this value is too hot to draw: its temperature passes 10^300"));
    }
    Ok(Plot::new(title, subtitle, Thermograph(walls)))
}
