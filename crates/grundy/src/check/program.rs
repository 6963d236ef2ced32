//! A user's own program as a claim: how an input is written for it, and how its output is read.

use std::time::Duration;

use grundy_core::Source;
use grundy_core::text::shortened;
use grundy_rules::Expression;

use super::claimant::Answer;
use super::process::{self, Ending};
use crate::{Budget, Error, Game, Literal, Parameter, Result};

const WINNING_WORDS: [&str; 6] = ["yes", "first", "alice", "win", "wins", "true"];
const LOSING_WORDS: [&str; 7] = ["no", "second", "bob", "lose", "loses", "loss", "false"];

/// A program that reads one input from standard input and prints its answer. It is run for each input.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Program {
    /// The executable, then its arguments. No shell is involved.
    pub command: Vec<String>,
    /// The text that it reads, with Python expressions in braces: `1\n{len(heaps)}\n{heaps}`.
    /// By default the rule file's `stdin(...)` gives it, else it is the arguments, each tuple after its length.
    pub template: Option<String>,
    /// What its output begins with when the mover wins; any other output then says that the mover doesn't.
    /// By default it prints a value, an outcome's letter, or a usual word such as `First` or `No`.
    pub wins: Option<String>,
    /// How long one run may take.
    pub timeout: Duration,
}

impl Program {
    /// A program with the default input and output, and 5 seconds a run.
    pub fn new<T: Into<String>>(command: impl IntoIterator<Item = T>) -> Self {
        let command = command.into_iter().map(Into::into).collect();
        Self { command, template: None, wins: None, timeout: Duration::from_secs(5) }
    }
}

enum Piece {
    Text(String),
    Field(Box<Expression>),
}

pub struct Runner {
    program: Program,
    /// Empty for the default layout.
    pieces: Vec<Piece>,
    several: bool,
}

impl Runner {
    pub fn new(game: &Game, program: &Program, parameters: &[Parameter], budget: &Budget) -> Result<Self> {
        let field =
            |text: &str| game.expression("--template", text, parameters, budget).map(|e| Piece::Field(Box::new(e)));
        let pieces = match &program.template {
            Some(template) => parse_template(template, field)?,
            None if game.rule_file()?.is_some_and(|file| file.defines("stdin")) => {
                let names: Vec<&str> = parameters.iter().map(|parameter| parameter.name.as_str()).collect();
                vec![field(&format!("stdin({})", names.join(", ")))?]
            }
            None => Vec::new(),
        };
        Ok(Self { program: program.clone(), pieces, several: parameters.len() > 1 })
    }

    pub fn ask(&mut self, input: &Literal, budget: &Budget) -> Result<Answer> {
        let stdin = self.write(input, budget)?;
        let (claimed, fault) = match process::run(&self.program.command, &stdin, self.program.timeout, budget)? {
            Ending::Printed(output) if output.trim().is_empty() => (None, Some("printed nothing".into())),
            Ending::Printed(output) => (Some(self.read(output.trim())?), None),
            Ending::Failed(fault) => (None, Some(fault)),
        };
        Ok(Answer { claimed, fault, stdin: Some(stdin) })
    }

    fn write(&mut self, input: &Literal, budget: &Budget) -> Result<String> {
        let mut text = String::new();
        if self.pieces.is_empty() {
            for argument in input.items().filter(|_| self.several).unwrap_or(std::slice::from_ref(input)) {
                text += if text.is_empty() || text.ends_with('\n') { "" } else { " " };
                text += &match argument.items() {
                    Some(items) => format!("{}\n{}\n", items.len(), plain(argument)),
                    None => plain(argument),
                };
            }
        }
        for piece in &mut self.pieces {
            match piece {
                Piece::Text(fixed) => text += fixed,
                Piece::Field(expression) => text += &plain(&expression.evaluate(input, budget)?),
            }
        }
        Ok(if text.ends_with('\n') { text } else { text + "\n" })
    }

    fn read(&self, output: &str) -> Result<Literal> {
        let lower = output.to_lowercase();
        if let Some(wins) = &self.program.wins {
            let rest = lower.strip_prefix(wins.trim().to_lowercase().as_str());
            return Ok(rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric)).into());
        }
        let word = lower.split_whitespace().next().unwrap_or_default().trim_end_matches(['.', ',', '!', ':']);
        match word.parse::<num_bigint::BigInt>() {
            Ok(number) => Ok(number.into()),
            _ if ["n", "p", "d", "l", "r"].contains(&word) => Ok(word.into()),
            _ if word == "draw" || word == "tie" => Ok("D".into()),
            _ if WINNING_WORDS.contains(&word) => Ok(true.into()),
            _ if LOSING_WORDS.contains(&word) => Ok(false.into()),
            _ => {
                Err(Error::input(format!("the program printed `{}`, which is no known answer", shortened(output, 60)))
                    .with_note("say what it prints when the mover wins, with `--wins TEXT`"))
            }
        }
    }
}

/// A value as contest input has it: no quotes or brackets, items between spaces, and rows on lines.
fn plain(value: &Literal) -> String {
    match (value, value.items()) {
        (Literal::Str(text), _) => text.clone(),
        (_, Some(items)) => {
            let gap = if items.iter().any(|item| item.items().is_some()) { "\n" } else { " " };
            items.iter().map(plain).collect::<Vec<_>>().join(gap)
        }
        _ => value.to_string(),
    }
}

/// Splits a template at its braces. Outside them, a typed `\n` is a line break.
fn parse_template(template: &str, field: impl Fn(&str) -> Result<Piece>) -> Result<Vec<Piece>> {
    let (mut pieces, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    let text = |text: &str| Piece::Text(text.replace("\\n", "\n"));
    let unmatched = |at: usize| Source::new("--template", template).error(at..at + 1, "this brace has no partner");
    for (at, brace) in template.match_indices(['{', '}']) {
        let opens = brace == "{";
        depth = if opens { depth + 1 } else { depth.checked_sub(1).ok_or_else(|| unmatched(at))? };
        if depth == usize::from(opens) {
            pieces.push(if opens { text(&template[start..at]) } else { field(&template[start..at])? });
            start = at + 1;
        }
    }
    if depth > 0 {
        return Err(unmatched(start - 1));
    }
    pieces.push(text(&template[start..]));
    Ok(pieces)
}
