//! Turns an expression into steps for a stack machine, so that all of it is checked before any is worked out.
//!
//! From loosest to tightest: `;`, `=` and comparisons, `+ - +-`, `G Heat 2`, `* /`, `:`, signs, `.Heat(2)`.

use std::ops::Range;

use grundy_core::text::{byte_size, grouped};
use grundy_core::{Error, Flow, Result, Source};

use super::Relation;
use super::functions::{self, Apply, FUNCTIONS, Function};
use super::scan::Scanner;
use crate::Dyadic;
use crate::forms::Atom;
use crate::print::MAX_TEXT;

/// The deepest nesting of brackets and signs.
const MAX_NESTING: usize = 10_000;

const STAR_ADVICE: &str = "`3*2` is 3 plus star-two, and `3 * 2`, with spaces, is a multiple";

/// Each comparison, longer marks first, with the relations in which it holds.
const COMPARISONS: &[(&str, &[Relation])] = {
    use Relation::{Confused, Equal, Greater, Less};
    &[
        ("<=", &[Less, Equal]),
        (">=", &[Greater, Equal]),
        ("≤", &[Less, Equal]),
        ("≥", &[Greater, Equal]),
        ("==", &[Equal]),
        ("!=", &[Less, Greater, Confused]),
        ("<>", &[Confused]),
        ("||", &[Confused]),
        ("<|", &[Less, Confused]),
        ("|>", &[Greater, Confused]),
        ("<", &[Less]),
        (">", &[Greater]),
        ("=", &[Equal]),
    ]
};

pub(super) enum Action {
    Atom(Atom),
    Variable(String),
    /// Replaces this many values by a function of them.
    Apply(Apply, usize),
    /// Replaces this many Left options, and this many Right ones, by their game.
    Game(usize, usize),
}

pub(super) struct Step {
    pub action: Action,
    pub span: Range<usize>,
}

/// What becomes of the values that a statement's steps leave.
pub(super) enum Ending {
    Show,
    Assign(String),
    /// Two values are left, and the statement claims one of these relations.
    Compare(&'static [Relation]),
}

pub(super) struct Statement {
    pub steps: Vec<Step>,
    pub ending: Ending,
}

/// The statements of a text; there is at least one.
pub(super) fn parse(source: &Source, span: Range<usize>) -> Result<Vec<Statement>> {
    if span.len() > MAX_TEXT {
        return Err(Error::input(format!("the expression is longer than the limit of {}", byte_size(MAX_TEXT))));
    }
    let mut parser = Parser { scan: Scanner { source, at: span.start, end: span.end }, steps: Vec::new(), depth: 0 };
    let mut statements = Vec::new();
    loop {
        let ending = parser.statement()?;
        statements.push(Statement { steps: std::mem::take(&mut parser.steps), ending });
        let separated = parser.scan.next_is(";");
        parser.scan.skip_space();
        match parser.scan.peek() {
            None => return Ok(statements),
            Some(_) if separated => {}
            Some(bracket @ ('}' | ')')) => {
                return Err(source.error(parser.scan.here(), format!("this `{bracket}` closes nothing")));
            }
            Some('0'..='9') => return Err(parser.scan.expected("an operator").with_note(STAR_ADVICE)),
            Some(_) => return Err(parser.scan.expected("an operator")),
        }
    }
}

struct Parser<'a> {
    scan: Scanner<'a>,
    steps: Vec<Step>,
    depth: usize,
}

impl Parser<'_> {
    fn emit(&mut self, action: Action, start: usize) {
        let end = self.scan.source.text()[..self.scan.at].trim_end().len();
        self.steps.push(Step { action, span: start..end });
    }

    fn apply(&mut self, function: Apply, arguments: usize, start: usize) {
        self.emit(Action::Apply(function, arguments), start);
    }

    /// Passes any space, and says where the next piece starts.
    fn start(&mut self) -> usize {
        self.scan.skip_space();
        self.scan.at
    }

    fn statement(&mut self) -> Result<Ending> {
        let start = self.start();
        let mut ahead = self.scan;
        if let Some(name) = ahead.name()
            && let name_end = ahead.at
            && ahead.assigns()
        {
            if Function::named(&name).is_some() {
                return Err(self.scan.source.error(start..name_end, format!("`{name}` is the name of a function")));
            }
            self.scan = ahead;
            self.sum()?;
            return Ok(Ending::Assign(name));
        }
        let mut ahead = self.scan;
        if ahead.take_while(|next| next == 'v' || next.is_ascii_digit()).starts_with('v') && ahead.assigns() {
            let error = self.scan.source.error(self.scan.here(), "`v` means down, so it can't name a variable");
            return Err(error.with_note("to compare, write `==`"));
        }
        self.sum()?;
        let Some((_, relations)) = COMPARISONS.iter().find(|(mark, _)| self.scan.next_is(mark)) else {
            return Ok(Ending::Show);
        };
        self.sum()?;
        Ok(Ending::Compare(relations))
    }

    fn sum(&mut self) -> Flow {
        let start = self.start();
        self.infix_call()?;
        loop {
            let sign = self.start();
            if self.scan.eat("+-") || self.scan.eat("±") {
                self.switch(sign, Self::infix_call)?;
            } else if self.scan.eat("+") {
                self.infix_call()?;
            } else if self.scan.eat("-") {
                self.infix_call()?;
                self.apply(functions::negative, 1, sign);
            } else {
                return Ok(());
            }
            self.apply(functions::sum, 2, start);
        }
    }

    fn infix_call(&mut self) -> Flow {
        let start = self.start();
        self.product()?;
        loop {
            self.scan.skip_space();
            let mut ahead = self.scan;
            let function = ahead.name().and_then(|name| Function::named(&name));
            let Some(function) = function.filter(|function| function.parameters.len() == 2) else { return Ok(()) };
            self.scan = ahead;
            self.product()?;
            self.apply(function.apply, 2, start);
        }
    }

    fn product(&mut self) -> Flow {
        let start = self.start();
        self.ordinal_sum()?;
        loop {
            let mark = self.start();
            let function: Apply = if self.scan.eat_before_digit("*") {
                let error = self.scan.source.error(mark..self.scan.at, "this `*` could be a nimber or a multiple");
                return Err(error.with_note("write `G + *2` for the sum, or `G * 2` for the multiple"));
            } else if self.scan.eat("*") {
                functions::product
            } else if self.scan.eat("/") {
                functions::quotient
            } else {
                return Ok(());
            };
            self.ordinal_sum()?;
            self.apply(function, 2, start);
        }
    }

    fn ordinal_sum(&mut self) -> Flow {
        let start = self.start();
        self.signed()?;
        while self.scan.next_is(":") {
            self.signed()?;
            self.apply(functions::ordinal_sum, 2, start);
        }
        Ok(())
    }

    /// Every recursion passes through here.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth > MAX_NESTING {
            let message = format!("this is nested deeper than the limit of {} levels", grouped(MAX_NESTING));
            return Err(self.scan.source.error(self.scan.here(), message));
        }
        self.depth += 1;
        let result = stacker::maybe_grow(64 << 10, 2 << 20, || read(self));
        self.depth -= 1;
        result
    }

    fn signed(&mut self) -> Flow {
        let start = self.start();
        self.nested(|parser| {
            if parser.scan.eat("+-") || parser.scan.eat("±") {
                parser.switch(start, Self::signed)
            } else if parser.scan.eat("+") {
                parser.signed()
            } else if !{ parser.scan }.eat_before_digit("-") && parser.scan.eat("-") {
                parser.signed().map(|()| parser.apply(functions::negative, 1, start))
            } else {
                parser.primary()?;
                parser.methods(start)
            }
        })
    }

    /// What follows `+-`: a list of options in brackets, or else one `operand`.
    fn switch(&mut self, start: usize, operand: fn(&mut Self) -> Flow) -> Flow {
        let open = self.start();
        let count = if self.scan.eat("{") {
            self.nested(|parser| parser.braces(open, true))?
        } else if self.scan.eat("(") {
            self.nested(|parser| parser.list_until(")", open))?
        } else {
            operand(self).map(|()| 1)?
        };
        self.apply(functions::switch, count, start);
        Ok(())
    }

    fn methods(&mut self, start: usize) -> Flow {
        while self.scan.next_is(".") {
            let name_start = self.scan.at;
            let name = self.scan.name().ok_or_else(|| self.scan.expected("the name of a function"))?;
            self.call(&name, name_start, 1, start)?;
        }
        Ok(())
    }

    /// The rest of a call to `name`, which has `given` arguments already.
    fn call(&mut self, name: &str, name_start: usize, given: usize, start: usize) -> Flow {
        let (source, name_span) = (self.scan.source, name_start..self.scan.at);
        let Some(function) = Function::named(name) else {
            let names: Vec<_> = FUNCTIONS.iter().map(|function| function.name).collect();
            let error = source.error(name_span, format!("there is no function `{name}`"));
            return Err(error.with_note(format!("the functions are {}", names.join(", "))));
        };
        let open = self.start();
        let count = given + if self.scan.eat("(") && !self.scan.next_is(")") { self.list_until(")", open)? } else { 0 };
        if count != function.parameters.len() {
            return Err(source.error(name_span, format!("wrong number of arguments: write {}", function.usage())));
        }
        self.apply(function.apply, count, start);
        Ok(())
    }

    /// One or more values with commas between; returns how many.
    fn list(&mut self) -> Result<usize> {
        let mut count = 0;
        while count == 0 || self.scan.next_is(",") {
            self.sum()?;
            count += 1;
        }
        Ok(count)
    }

    fn list_until(&mut self, close: &str, open: usize) -> Result<usize> {
        let count = self.list()?;
        self.close(close, open).map(|()| count)
    }

    fn close(&mut self, close: &str, open: usize) -> Flow {
        if self.scan.next_is(close) {
            return Ok(());
        }
        Err(match self.scan.peek() {
            None => self.scan.source.error(open..open + 1, format!("this bracket has no closing `{close}`")),
            Some(_) => self.scan.expected(&format!("`{close}`")),
        })
    }

    /// What follows `{`. Returns how many values it leaves: one, unless `may_list` lets it do without bars.
    fn braces(&mut self, open: usize, may_list: bool) -> Result<usize> {
        // The runs of bars that wait for their right side, longest first, each with its count of Left options.
        let mut waiting: Vec<(usize, usize)> = Vec::new();
        let mut barred = false;
        loop {
            self.scan.skip_space();
            let mut count = if matches!(self.scan.peek(), None | Some('|' | '}')) { 0 } else { self.list()? };
            let bars_start = self.start();
            let bars = self.scan.take_while(|next| next == '|').len();
            if bars == 0 {
                self.close("}", open)?;
            }
            while let Some((_, left)) = waiting.pop_if(|(longer, _)| bars == 0 || *longer < bars) {
                self.emit(Action::Game(left, count), open);
                count = 1;
            }
            if bars == 0 {
                let error = || {
                    self.scan.source.error(open..self.scan.at, "a game needs a `|` between Left's options and Right's")
                };
                return if barred || may_list { Ok(count) } else { Err(error()) };
            }
            if waiting.last().is_some_and(|&(same, _)| same == bars) {
                let error =
                    self.scan.source.error(bars_start..self.scan.at, "two equal runs of bars make this ambiguous");
                return Err(error.with_note("the longest run splits first: `{3||2|1}` is `{3|{2|1}}`"));
            }
            waiting.push((bars, count));
            barred = true;
        }
    }

    fn primary(&mut self) -> Flow {
        let start = self.scan.at;
        if self.scan.eat("{") {
            self.braces(start, false).map(drop)
        } else if self.scan.eat("(") {
            self.sum()?;
            self.close(")", start)
        } else if self.scan.eat("*(") {
            self.sum()?;
            self.close(")", start + 1).map(|()| self.apply(functions::nimber, 1, start))
        } else if let Some(name) = self.scan.name() {
            if Function::named(&name).is_some() || self.scan.peek() == Some('(') {
                return self.call(&name, start, 0, start);
            }
            self.emit(Action::Variable(name), start);
            Ok(())
        } else {
            self.literal()
        }
    }

    /// A number, ups and a star written together, such as `-1/2^3*2`, `1v[2]*` or `2Tiny(1)`.
    fn literal(&mut self) -> Flow {
        let start = self.scan.at;
        let mut atom = Atom::number(Dyadic::ZERO);
        if self.scan.eat_before_digit("-") {
            atom.number = -&self.scan.number()?;
        } else if self.scan.at_digit() {
            atom.number = self.scan.number()?;
        }
        let name_start = self.scan.at;
        let mut ahead = self.scan;
        let extra = match ahead.name() {
            Some(name) if ["tiny", "miny"].contains(&name.to_lowercase().as_str()) => {
                self.scan = ahead;
                self.call(&name, name_start, 0, name_start).map(|()| true)?
            }
            Some(_) => false,
            None => self.arrows(&mut atom)?,
        };
        if self.scan.eat_before_digit("*") {
            atom.star = self.scan.count("2^64")?;
        } else if self.scan.peek() == Some('*') && (self.scan.at == start || !self.star_multiplies()) {
            self.scan.advance();
            atom.star = 1;
        }
        if self.scan.at == start {
            return Err(self.scan.expected("a value"));
        }
        self.emit(Action::Atom(atom), start);
        if extra {
            self.apply(functions::sum, 2, start);
        }
        Ok(())
    }

    /// Whether the `*` that comes next is followed at once by a value, as in `2*{1|0}`.
    fn star_multiplies(&self) -> bool {
        self.scan.rest().nth(1).is_some_and(|next| next.is_alphabetic() || "({^*_".contains(next))
    }

    /// Reads any ups or downs into `atom`. A power of up is left on the stack instead, and `true` returned.
    fn arrows(&mut self, atom: &mut Atom) -> Result<bool> {
        let start = self.scan.at;
        let Some(arrow) = self.scan.peek().filter(|arrow| "^v⇑⇓".contains(*arrow)) else { return Ok(false) };
        let sign = if "^⇑".contains(arrow) { 1 } else { -1 };
        let count =
            self.scan.take_while(|next| next == arrow).chars().count() as i64 * if arrow.is_ascii() { 1 } else { 2 };
        for (open, close, name) in [("[", "]", "PowTo"), ("<", ">", "Pow")] {
            let mut ahead = self.scan;
            if count == 1
                && ahead.eat_before_digit(open)
                && let exponent = ahead.number()?
                && ahead.eat(close)
            {
                self.scan = ahead;
                self.emit(Action::Atom(Atom { number: Dyadic::ZERO, ups: 1, star: 0 }), start);
                self.emit(Action::Atom(Atom::number(exponent)), start);
                self.apply(Function::named(name).expect("both powers are listed").apply, 2, start);
                if sign < 0 {
                    self.apply(functions::negative, 1, start);
                }
                return Ok(true);
            }
        }
        atom.ups = sign * if count == 1 && self.scan.at_digit() { self.scan.count("2^63")? } else { count };
        Ok(false)
    }
}
