use std::io::{self, IsTerminal, Write};

use grundy_core::text::shortened;
use rustyline::error::ReadlineError;

use crate::cli::arguments::{GameArgs, MethodArg, SideArg};
use crate::cli::limits::Limits;
use crate::cli::{Failure, Status, output};
use crate::{Advice, Destination, Ending, Error, Match, Move, Result, Side};

/// How many moves are listed at first, and by `moves`.
const SHORT_LIST: usize = 36;
const LONG_LIST: usize = 1000;

const HELP: &str = "  NUMBER       make the move with that number
  5 -> 2       say what one part becomes
  to 3 4 2     type the position that your move leaves
  hint         show who wins, and the best move
  moves        list more moves
  undo         take back your last move
  swap         change sides with the engine
  quit         stop
";

/// Play against the engine
#[derive(clap::Args)]
#[command(after_help = format!("At the prompt:\n{HELP}
Examples:\n  grundy play nim 3 4 5\n  grundy play wythoff 12,20 --second\n  grundy play domineering 4x4 --side right"))]
pub struct Play {
    #[command(flatten)]
    game: GameArgs,
    /// The position to start from; several inputs make a sum
    #[arg(value_name = "INPUT", allow_negative_numbers = true)]
    inputs: Vec<String>,
    /// Let the engine move first
    #[arg(long, conflicts_with = "side")]
    second: bool,
    /// Your side. Left starts, unless --first says otherwise
    #[arg(long, ignore_case = true)]
    side: Option<SideArg>,
    /// How the engine's moves may be reached
    #[arg(long, default_value = "auto")]
    method: MethodArg,
    #[command(flatten)]
    limits: Limits,
}

impl Play {
    pub fn run(self) -> Status {
        let (game, inputs) = self.limits.run(|budget| self.game.load_with_inputs(&self.inputs, budget))?;
        let game = self.limits.run(|budget| game.play(inputs, budget))?.with_method(self.method.into());
        let partisan = self.limits.run(|budget| game.game.open(budget))?.features().partisan;
        output::warn(game.warnings());
        let user = self.side.map_or(if self.second { game.mover().opponent() } else { game.mover() }, Side::from);
        let history = io::stdin().is_terminal().then(Vec::new);
        output::print("Type a move's number, `to POSITION`, hint, undo, swap, help or quit.\n")?;
        Session { game, user, partisan, listed: Vec::new(), limits: self.limits, history }.run()
    }
}

struct Session {
    game: Match,
    user: Side,
    partisan: bool,
    /// The moves that numbers stand for.
    listed: Vec<Move>,
    limits: Limits,
    /// What has been typed at the terminal; `None` when the commands come from a pipe.
    history: Option<Vec<String>>,
}

/// What follows a command.
enum Next {
    Prompt,
    Turn,
    Quit,
}

impl Session {
    fn run(&mut self) -> Status {
        let mut next = Next::Turn;
        loop {
            let step = match next {
                Next::Quit => return Ok(()),
                Next::Turn => self.begin_turn(),
                Next::Prompt => self.read()?.map_or(Ok(Next::Quit), |line| self.obey(line.trim())),
            };
            next = match step {
                // At a terminal nothing ends the match but the user. A script would go on with the wrong moves.
                Err(Failure::Library(error)) if self.history.is_some() => {
                    writeln!(io::stderr(), "{error}")?;
                    Next::Prompt
                }
                step => step?,
            };
        }
    }

    /// Makes the engine's move if it is its turn, and otherwise shows the user theirs.
    fn begin_turn(&mut self) -> Result<Next, Failure> {
        self.listed.clear();
        if let Some(ending) = self.game.ending() {
            let result = match ending {
                Ending::Won(side) if side == self.user => "You win",
                Ending::Won(_) => "The engine wins",
                Ending::Drawn => "It is a draw",
            };
            let advice = if self.history.is_some() { " Type undo or quit." } else { "" };
            output::print(format!("\n{}{result}.{advice}\n", self.position()))?;
            return Ok(Next::Prompt);
        }
        if self.game.mover() == self.user {
            output::print(format!("\n{}", self.position()))?;
            return self.list(SHORT_LIST);
        }
        let stuck = |error: Error| error.with_note("it is still the engine's turn: Enter lets it try again");
        let advice = self.limits.run(|budget| self.game.advice(budget));
        let best = advice.map_err(|error| if self.history.is_some() { stuck(error) } else { error })?.best;
        self.make("The engine plays", &best.ok_or_else(|| Error::input("the rules gave a move, and then none"))?)
    }

    fn position(&self) -> String {
        let parts = self.game.position();
        let mut text = format!("Position: {}\n", shortened(Destination::Parts(parts.to_vec()), 600));
        for part in parts.iter().take(SHORT_LIST) {
            let spaced = |row: Vec<String>| format!("    {}\n", row.join(" "));
            text.extend(crate::figure::board(part).into_iter().flatten().map(spaced));
        }
        if let Some(score) = self.game.score() {
            let ahead = (score >= 0) == (self.user == Side::Left) || score == 0;
            text += &format!("You are {} {}.\n", score.unsigned_abs(), if ahead { "ahead" } else { "behind" });
        }
        if self.game.turn.repeated {
            text += "This position has come up before; endless play is a draw.\n";
        }
        text
    }

    fn list(&mut self, limit: usize) -> Result<Next, Failure> {
        let list = self.limits.run(|budget| self.game.moves(limit, budget))?;
        let width = list.moves.len().to_string().len();
        let words =
            |found: &Move| if self.game.position().len() == 1 { format!("{found:#}") } else { found.to_string() };
        let items = list.moves.iter().enumerate().map(|(at, found)| format!("  {:>width$}) {}", at + 1, words(found)));
        let items: Vec<String> = items.collect();
        let widest = items.iter().map(|item| item.chars().count() + 2).max().unwrap_or(1);
        let mut text = String::new();
        for row in items.chunks((80 / widest).max(1)) {
            text += row.iter().map(|item| format!("{item:widest$}")).collect::<String>().trim_end();
            text.push('\n');
        }
        if !list.complete {
            text += "  There are more: type `moves`, or any position that you can reach.\n";
        }
        self.listed = list.moves;
        output::print(text).map(|()| Next::Prompt)
    }

    /// The next command, or `None` at the end of the input.
    fn read(&mut self) -> Result<Option<String>, Failure> {
        let prompt = if self.partisan { format!("{}> ", self.user) } else { "> ".into() };
        let unreadable = |error: &dyn std::error::Error| Error::input(format!("can't read a move: {error}")).into();
        let Some(history) = &mut self.history else {
            let mut line = String::new();
            if io::stdin().read_line(&mut line).map_err(|error| unreadable(&error))? == 0 {
                return Ok(None);
            }
            let line = line.trim_start_matches('\u{feff}').trim();
            return output::print(format!("{prompt}{line}\n")).map(|()| Some(line.into()));
        };
        match edit_line(&prompt, history) {
            Ok(line) => Ok(Some(line)),
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            Err(error) => Err(unreadable(&error)),
        }
    }

    fn obey(&mut self, line: &str) -> Result<Next, Failure> {
        match line.to_lowercase().as_str() {
            "q" | "quit" | "exit" => Ok(Next::Quit),
            "?" | "help" => output::print(HELP).map(|()| Next::Prompt),
            "" => Ok(Next::Turn),
            "u" | "undo" => self.undo(),
            "s" | "swap" => {
                self.user = self.user.opponent();
                Ok(Next::Turn)
            }
            _ if self.game.ending().is_some() => Err(Error::input("the game is over").into()),
            _ if self.game.mover() != self.user => Ok(Next::Turn),
            "m" | "moves" => self.list(LONG_LIST),
            "h" | "hint" => {
                let advice = self.limits.run(|budget| self.game.advice(budget))?;
                output::print(self.hint(&advice)).map(|()| Next::Prompt)
            }
            _ => self.make("You play", &self.chosen(line)?),
        }
    }

    fn chosen(&self, line: &str) -> Result<Move> {
        if !line.bytes().all(|byte| byte.is_ascii_digit()) {
            let found = self.limits.run(|budget| self.game.find(line.strip_prefix("to ").unwrap_or(line), budget));
            return found.map_err(|error| error.with_note("`help` lists what you can type"));
        }
        let listed = line.parse::<usize>().ok().and_then(|number| self.listed.get(number.checked_sub(1)?));
        listed.cloned().ok_or_else(|| {
            Error::input(format!("the moves are numbered from 1 to {}", self.listed.len()))
                .with_note(format!("to move to the position {0}, type `to {0}`", shortened(line, 40)))
        })
    }

    fn make(&mut self, words: &str, chosen: &Move) -> Result<Next, Failure> {
        self.limits.run(|budget| self.game.make(chosen, budget))?;
        output::print(format!("{words} {chosen}.\n")).map(|()| Next::Turn)
    }

    /// Goes back to the user's last turn.
    fn undo(&mut self) -> Result<Next, Failure> {
        let mut earlier = self.game.clone();
        while earlier.undo() {
            if earlier.mover() == self.user {
                self.game = earlier;
                return Ok(Next::Turn);
            }
        }
        Err(Error::input("you have made no move to take back").into())
    }

    fn hint(&self, advice: &Advice) -> String {
        let number = self.listed.iter().position(|found| Some(found) == advice.best.as_ref());
        let number = number.map(|at| format!(" (number {})", at + 1)).unwrap_or_default();
        let best = advice.best.as_ref().map(|best| format!(" Play {best}{number}.")).unwrap_or_default();
        format!("{advice}{best}\n")
    }
}

/// An editor takes over Ctrl-C while it lives, so each line has its own, and the engine can be interrupted.
fn edit_line(prompt: &str, history: &mut Vec<String>) -> rustyline::Result<String> {
    let mut editor = rustyline::DefaultEditor::new()?;
    for line in &*history {
        editor.add_history_entry(line)?;
    }
    editor.readline(prompt).inspect(|line| history.push(line.clone()))
}
