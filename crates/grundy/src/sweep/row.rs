//! One game's row of a sweep, as a JSON object or as CSV cells.

use std::time::Duration;

use serde_json::{Map, Value, json};

use super::family::Member;
use super::{Ask, Sweep};
use crate::Result;

/// The version of the rows' layout.
pub(super) const VERSION: u32 = 1;

/// The last columns, which say what sweep a row belongs to.
pub(super) const SWEEP_COLUMNS: [&str; 3] = ["question", "rules", "format"];

/// What a sweep found for one game: `game`, `set`, `status`, the keys of the question's report, `error`,
/// `seconds`, and then `question`, `rules` and `format`, which say what sweep it belongs to.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(transparent)]
pub struct Row(pub(super) Map<String, Value>);

impl Row {
    pub(super) fn new(member: &Member, question: &str, answer: Result<Value>, time: Duration) -> Self {
        let set: Map<_, _> = member.settings.iter().map(|&(name, value)| (name.into(), json!(value))).collect();
        let (status, report, error) = match answer {
            Ok(report) => ("ok", report, None),
            Err(error) => {
                let place = error.location().map(|at| format!("{}:{}:{}: ", at.file, at.line, at.column));
                let lines = std::iter::once(error.message()).chain(error.notes().iter().map(String::as_str));
                let text = place.unwrap_or_default() + &lines.collect::<Vec<_>>().join("; ");
                (if error.is_limit() { "limit" } else { "error" }, Value::Null, Some(text))
            }
        };
        let head = json!({"game": member.name, "set": set, "status": status});
        let seconds = (time.as_secs_f64() * 1e4).round() / 1e4;
        let tail = json!({
            "error": error, "seconds": seconds, "question": question, "rules": member.checksum(), "format": VERSION
        });
        let mut fields = Map::new();
        for (key, value) in [head, report, tail].iter().filter_map(Value::as_object).flatten() {
            fields.entry(key).or_insert_with(|| value.clone());
        }
        Self(fields)
    }

    /// The row that has these cells in the [`columns`].
    pub(super) fn from_cells(columns: &[String], cells: &[String]) -> Self {
        let read = |column: &String, cell: &String| match column.as_str() {
            _ if cell.is_empty() => Value::Null,
            "game" | "value" | "error" => cell.as_str().into(),
            _ => serde_json::from_str(cell).unwrap_or_else(|_| cell.as_str().into()),
        };
        let mut fields: Vec<_> =
            columns.iter().zip(cells).map(|(name, cell)| (name.clone(), read(name, cell))).collect();
        let status = columns.iter().position(|column| column == "status").unwrap_or(1);
        let set = fields.drain(1..status).collect();
        fields.insert(1, ("set".into(), Value::Object(set)));
        Self(fields.into_iter().collect())
    }

    /// The row's cell in a column of [`columns`].
    pub(super) fn cell(&self, column: &str) -> String {
        let setting = self.0.get("set").and_then(|set| set.get(column));
        match setting.or(self.0.get(column)) {
            None | Some(Value::Null) => String::new(),
            // A spreadsheet would run such text as a formula. Partisan values are ours, and must stay exact.
            Some(Value::String(text)) if setting.is_none() => {
                let risky = column != "value" && text.starts_with(['=', '+', '-', '@', '\t', '\r']);
                if risky { format!("'{text}") } else { text.clone() }
            }
            Some(other) => other.to_string(),
        }
    }
}

/// The columns that tell which game and sweep a row is from.
pub(super) fn identity_columns(sweep: &Sweep) -> impl Iterator<Item = &str> {
    let parameters = sweep.family.axes.iter().map(|axis| axis.name.as_str());
    std::iter::once("game").chain(parameters).chain(SWEEP_COLUMNS)
}

/// The header of a CSV file.
pub(super) fn columns(sweep: &Sweep) -> Vec<&str> {
    let answer: &[&str] = match sweep.ask {
        Ask::Period { .. } => &["found", "period", "preperiod", "saltus"],
        Ask::Guess => &["found", "target", "formula", "checked"],
        Ask::Solve(_) => &["outcome", "grundy", "value", "score", "winning_move_count"],
    };
    let mut columns: Vec<&str> = identity_columns(sweep).collect();
    let middle = ["status"].iter().chain(answer).chain(&["evidence", "error", "seconds"]);
    let at = 1 + sweep.family.axes.len();
    columns.splice(at..at, middle.copied());
    columns
}
