//! Pictures of a range of inputs.

use std::ops::RangeInclusive;

use grundy_core::text::grouped;
use grundy_plot::{Cell, Grid, Plot, Role, Scale, Sequence};

use super::marks::Marks;
use super::{PlotKind, PlotRequest};
use crate::{Budget, Error, Evidence, Game, Outcome, Result, Table, Worth};

pub(crate) fn cell_of(worth: &Worth) -> Cell {
    Cell { outcome: worth.outcome(), number: worth.number() }
}

impl Table {
    /// What the table holds, in the singular.
    pub(crate) fn quantity(&self) -> &'static str {
        match self.target() {
            "grundy" => "Grundy value",
            other => other,
        }
    }

    /// The parameters that take several values, or else the last; none if the inputs are no box of integers.
    pub(crate) fn scales(&self) -> Vec<Scale> {
        let scale = |(name, range): (&String, &RangeInclusive<i64>)| {
            let count = range.end().abs_diff(*range.start()) as usize + 1;
            Scale { name: name.clone(), first: *range.start(), step: 1, count }
        };
        let all: Vec<Scale> = self.parameters().iter().zip(self.ranges().unwrap_or_default()).map(scale).collect();
        let varying: Vec<Scale> = all.iter().filter(|scale| scale.count > 1).cloned().collect();
        if varying.is_empty() { all.last().cloned().into_iter().collect() } else { varying }
    }

    /// The rows and columns of the one `scale` that varies, folded at `columns` or at a width that suits it.
    pub(crate) fn fold(
        &self,
        game: &Game,
        scale: &Scale,
        columns: Option<usize>,
        budget: &Budget,
    ) -> Result<[Scale; 2]> {
        let columns = match columns {
            Some(columns) => columns.min(scale.count),
            None => Marks::of(game, self, scale, budget)?.columns(scale.count),
        };
        let rows = Scale { step: columns, count: scale.count.div_ceil(columns), ..scale.clone() };
        Ok([rows, Scale { name: "plus".into(), first: 0, step: 1, count: columns }])
    }

    /// The ranges in words, such as `n from 0 to 100`.
    fn extent(&self) -> String {
        let words = self.parameters().iter().zip(self.ranges().unwrap_or_default()).map(|(name, range)| {
            let (first, last) = (grouped(range.start()), grouped(range.end()));
            if first == last { format!("{name} = {first}") } else { format!("{name} from {first} to {last}") }
        });
        words.collect::<Vec<_>>().join(", ")
    }
}

pub fn plot(game: &Game, table: &Table, request: &PlotRequest, budget: &Budget) -> Result<Plot> {
    let (title, quantity) = (game.title(), table.quantity());
    let doubt = if matches!(table.evidence(), Evidence::Conjectured { .. }) { " (conjectured)" } else { "" };
    let subtitle = format!("{}{}s for {}{doubt}", quantity[..1].to_uppercase(), &quantity[1..], table.extent());
    let has_numbers = matches!(table.target(), "grundy" | "score");
    let grid = |scales| {
        let label = |at| table.worth(at).map(Worth::to_string).unwrap_or_default();
        Grid::new(scales, quantity, |at| table.worth(at).map(cell_of), label, budget)
    };
    match (table.scales().as_slice(), request.kind, request.columns) {
        ([scale], None | Some(PlotKind::Sequence), None) if has_numbers => {
            Ok(Plot::new(&title, &subtitle, sequence(table, scale, Marks::of(game, table, scale, budget)?, budget)?))
        }
        ([_], Some(PlotKind::Sequence), _) => {
            Err(Error::input(format!("a sequence shows numbers, and this table has {quantity}s"))
                .with_note("--kind folded shows any table of one parameter"))
        }
        ([scale], None | Some(PlotKind::Folded), columns) => {
            let [rows, offsets] = table.fold(game, scale, columns, budget)?;
            Ok(Plot::new(&title, &format!("{subtitle}, in rows of {}", grouped(offsets.count)), grid([rows, offsets])?))
        }
        ([rows, columns], None | Some(PlotKind::Heatmap), None) => {
            Ok(Plot::new(&title, &subtitle, grid([rows.clone(), columns.clone()])?))
        }
        ([], ..) => Err(Error::input("a picture of a range needs inputs that are integers")
            .with_note("`grundy table` lists these inputs, and `grundy plot GAME INPUT` draws one of them")),
        (scales, ..) => {
            let names: Vec<&str> = scales.iter().map(|scale| scale.name.as_str()).collect();
            Err(Error::input(format!("this picture can't show a range of {}", names.join(" and ")))
                .with_note("a sequence or a folded table varies one parameter, and a heat map two")
                .with_note("equal bounds hold a parameter still, as in --from 0,0,5 --to 20,20,5"))
        }
    }
}

fn sequence(table: &Table, scale: &Scale, marks: Marks, budget: &Budget) -> Result<Sequence> {
    let term = |at| {
        let worth = table.worth(at)?;
        let number = worth.number()?;
        let role = match worth.outcome() {
            Outcome::Previous => Role::Losing,
            _ if marks.is_rare(at, number) => Role::Rare,
            _ => Role::Common,
        };
        Some((number, role))
    };
    let mut sequence = Sequence::new([&scale.name, table.quantity()], (scale.first, scale.count), term, budget)?;
    (sequence.rarity, sequence.period) = (marks.rarity(), marks.period);
    Ok(sequence)
}
