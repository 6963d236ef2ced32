//! Reads inputs: Python literals, with exact arithmetic such as `10**18 + 7` and `1e18`.

use std::ops::Range;
use std::str::FromStr;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Zero;

use crate::text::{ascii_twin, check_decoded};
use crate::{Budget, Error, Flow, Literal, Result, Source};

/// The largest integer that an input may spell, in bits (about 20,000 digits).
const MAX_BITS: u64 = 1 << 16;

/// The deepest nesting of brackets, signs and powers.
const MAX_NESTING: usize = 200;

/// What a value takes in a list that has grown by doubling.
const VALUE_BYTES: u128 = 2 * size_of::<Literal>() as u128;

impl Literal {
    /// Reads a Python literal. A bare `3,5` is a tuple, a list counts as a tuple, and integers may be
    /// written with `+ - * ** <<` or an exponent. Errors point into `source`.
    #[doc(hidden)]
    pub fn parse(source: &Source) -> Result<Self> {
        Parser::new(source, None).whole()
    }

    /// Like [`Literal::parse`] for the text of a file, which may be large and may have `#` comments.
    #[doc(hidden)]
    pub fn parse_file(source: &Source, budget: &Budget) -> Result<Self> {
        Parser::new(source, Some(budget)).whole()
    }

    /// Like [`Literal::parse_file`], and a dict gives the tuple of its items.
    #[doc(hidden)]
    pub fn parse_file_with_dicts(source: &Source, budget: &Budget) -> Result<Self> {
        Parser { takes_dicts: true, ..Parser::new(source, Some(budget)) }.whole()
    }
}

impl FromStr for Literal {
    type Err = Error;
    fn from_str(text: &str) -> Result<Self> {
        Self::parse(&Source::new("input", text))
    }
}

struct Parser<'a> {
    source: &'a Source,
    at: usize,
    nesting: usize,
    /// The budget of a file's text, and how many values have been read under it.
    budget: Option<&'a Budget>,
    values: u128,
    takes_dicts: bool,
}

impl<'a> Parser<'a> {
    fn new(source: &'a Source, budget: Option<&'a Budget>) -> Self {
        Self { source, at: 0, nesting: 0, budget, values: 0, takes_dicts: false }
    }

    fn whole(mut self) -> Result<Literal> {
        let (mut items, commas) = self.list(None)?;
        match items.len() {
            0 => Err(self.source.error(0..0, "expected a value, but the text is empty")),
            1 if !commas => Ok(items.remove(0)),
            _ => Ok(Literal::Tuple(items)),
        }
    }

    /// What is left to read, after skipping white space and a file's comments.
    fn rest(&mut self) -> &'a str {
        let text = self.source.text();
        let mut rest = text[self.at..].trim_start();
        while self.budget.is_some() && rest.starts_with('#') {
            rest = rest.split_once('\n').map_or("", |(_, below)| below).trim_start();
        }
        self.at = text.len() - rest.len();
        rest
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn expected(&mut self, what: &str) -> Error {
        let Some(found) = self.rest().chars().next() else {
            return self.source.error(self.at..self.at, format!("expected {what}, but the text ends"));
        };
        let error = self.source.error(self.at..self.at + 1, format!("expected {what}, found `{found}`"));
        match (found, ascii_twin(found)) {
            (_, Some(twin)) => error.with_note(format!("`{found}` is not ASCII; type `{twin}`")),
            ('^', _) => error.with_note("a power is written `**`, as in `10**18`"),
            _ => error,
        }
    }

    /// Items up to `close`, or to the end of the text, and whether there was a comma.
    fn list(&mut self, close: Option<&str>) -> Result<(Vec<Literal>, bool)> {
        let closes = |parser: &mut Self| close.map_or(parser.rest().is_empty(), |close| parser.eat(close));
        let (mut items, mut commas) = (Vec::new(), false);
        while !closes(self) {
            self.count_value()?;
            items.push(self.operation(0)?);
            if self.eat(",") {
                commas = true;
            } else if closes(self) {
                break;
            } else {
                return Err(self.expected(&close.map_or("`,`".into(), |close| format!("`,` or `{close}`"))));
            }
        }
        Ok((items, commas))
    }

    /// The items of a dict, if that is what follows its opening brace.
    fn dict(&mut self) -> Result<Option<Literal>> {
        let (start, mut items) = (self.at, Vec::new());
        while !self.eat("}") {
            self.count_value()?;
            let key = self.operation(0)?;
            if !self.eat(":") {
                if !items.is_empty() {
                    return Err(self.expected("`:`"));
                }
                self.at = start;
                return Ok(None);
            }
            items.push(Literal::Tuple(vec![key, self.operation(0)?]));
            if !self.eat(",") && !self.rest().starts_with('}') {
                return Err(self.expected("`,` or `}`"));
            }
        }
        Ok(Some(Literal::Tuple(items)))
    }

    fn count_value(&mut self) -> Flow {
        let Some(budget) = self.budget else { return Ok(()) };
        self.values += 1;
        budget.check()?;
        budget.check_fits(self.source.text().len() as u128 + self.values * VALUE_BYTES)
    }

    /// An expression whose operators bind at least as tightly as `least`.
    fn operation(&mut self, least: u8) -> Result<Literal> {
        const OPERATORS: [(&str, u8, u8); 5] = [("**", 4, 3), ("*", 2, 3), ("+", 1, 2), ("-", 1, 2), ("<<", 0, 1)];
        self.rest();
        let start = self.at;
        if self.nesting > MAX_NESTING {
            return Err(self.source.error(start..start + 1, format!("nested more than {MAX_NESTING} deep")));
        }
        self.nesting += 1;
        let mut left = match ["-", "+"].into_iter().find(|sign| self.eat(sign)) {
            Some(sign) => {
                let operand = self.operation(3)?;
                self.apply(sign, &Literal::Int(0), &operand, start..self.at)?
            }
            None => self.atom()?,
        };
        loop {
            let rest = self.rest();
            match OPERATORS.into_iter().find(|(sign, ..)| rest.starts_with(sign)) {
                Some((sign, binds, right_binds)) if binds >= least => {
                    self.at += sign.len();
                    let right = self.operation(right_binds)?;
                    left = self.apply(sign, &left, &right, start..self.at)?;
                }
                _ => break,
            }
        }
        self.nesting -= 1;
        Ok(left)
    }

    fn apply(&self, sign: &str, left: &Literal, right: &Literal, span: Range<usize>) -> Result<Literal> {
        let (Some(left), Some(right)) = (left.to_big(), right.to_big()) else {
            return Err(self.source.error(span, format!("`{sign}` needs integers here")));
        };
        let exponent = u32::try_from(&right).ok().filter(|&exponent| u64::from(exponent) <= MAX_BITS);
        let value = match sign {
            "+" => Some(left + right),
            "-" => Some(left - right),
            "*" => Some(left * right),
            _ if right < BigInt::ZERO => return Err(self.source.error(span, "the exponent is negative")),
            "<<" => exponent.map(|shift| left << shift),
            _ => exponent.filter(|&power| left.bits() * u64::from(power) <= 2 * MAX_BITS).map(|power| left.pow(power)),
        };
        self.within_limit(value, span)
    }

    fn within_limit(&self, value: Option<BigInt>, span: Range<usize>) -> Result<Literal> {
        let value = value.filter(|value| value.bits() <= MAX_BITS).map(Literal::from);
        value.ok_or_else(|| self.source.error(span, format!("an integer may have at most {MAX_BITS} bits")))
    }

    fn atom(&mut self) -> Result<Literal> {
        if self.eat("(") {
            let (mut items, commas) = self.list(Some(")"))?;
            return Ok(if items.len() == 1 && !commas { items.remove(0) } else { Literal::Tuple(items) });
        } else if self.eat("[") {
            return Ok(Literal::Tuple(self.list(Some("]"))?.0));
        } else if self.eat("{") {
            // Only the outermost braces can be a dict, so that no text is read more than twice.
            if std::mem::take(&mut self.takes_dicts)
                && let Some(dict) = self.dict()?
            {
                return Ok(dict);
            }
            return Ok(Literal::set(self.list(Some("}"))?.0));
        }
        let rest = self.rest();
        if let Some(quote) = rest.chars().next().filter(|first| "'\"".contains(*first)) {
            return self.string(quote);
        }
        let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c)).unwrap_or(rest.len());
        let (word, span) = (&rest[..length], self.at..self.at + length);
        self.at = span.end;
        match word {
            "" => Err(self.expected("a value")),
            "None" => Ok(Literal::None),
            "True" | "False" => Ok(Literal::Bool(word == "True")),
            "set" | "frozenset" if self.eat("(") => match self.list(Some(")"))?.0.as_slice() {
                [] => Ok(Literal::Set(Vec::new())),
                [Literal::Tuple(items) | Literal::Set(items)] => Ok(Literal::set(items.iter().cloned())),
                _ => Err(self.source.error(span.start..self.at, format!("`{word}` takes one collection"))),
            },
            _ if word.starts_with(|c: char| c.is_ascii_digit()) => self.number(word, span),
            _ => Err(self
                .source
                .error(span, format!("`{word}` is not a Python literal"))
                .with_note(format!("a string needs quotes that survive the shell: '\"{word}\"'"))),
        }
    }

    fn number(&self, word: &str, span: Range<usize>) -> Result<Literal> {
        if let Some(small) = word.parse().ok().filter(|_| word == "0" || !word.starts_with('0')) {
            return Ok(Literal::Int(small));
        }
        let malformed = || self.source.error(span.clone(), format!("`{word}` is not an integer"));
        if word.len() as u64 > MAX_BITS {
            return self.within_limit(None, span);
        }
        let word = word.replace('_', "").to_ascii_lowercase();
        for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
            if let Some(digits) = word.strip_prefix(prefix) {
                let value = BigInt::parse_bytes(digits.as_bytes(), radix).ok_or_else(malformed)?;
                return self.within_limit(Some(value), span);
            }
        }
        let (mantissa, exponent) = word.split_once('e').unwrap_or((&word, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        if !word.contains('e') && word.contains('.') {
            return Err(malformed());
        }
        if word.len() > 1 && word.starts_with('0') && word.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(malformed().with_note("drop the leading zeros, or put a string of digits in quotes"));
        }
        let digits: BigInt = format!("{whole}{fraction}").parse().map_err(|_| malformed())?;
        let exponent: BigInt = exponent.parse().map_err(|_| malformed())?;
        let Ok(exponent) = u16::try_from(exponent) else { return self.within_limit(None, span) };
        let ten = BigInt::from(10);
        let (value, lost) = (digits * ten.pow(exponent.into())).div_rem(&num_traits::pow(ten, fraction.len()));
        if lost.is_zero() { self.within_limit(Some(value), span) } else { Err(malformed()) }
    }

    fn string(&mut self, quote: char) -> Result<Literal> {
        let (start, mut text) = (self.at, String::new());
        let mut characters = self.source.text()[start + 1..].chars();
        let position = |characters: &std::str::Chars| self.source.text().len() - characters.as_str().len();
        while let Some(character) = characters.next() {
            if character == quote {
                self.at = position(&characters);
                let decoded = if self.budget.is_some() { check_decoded(self.source, start..self.at) } else { Ok(()) };
                return decoded.map(|()| Literal::Str(text));
            }
            let at = position(&characters);
            let unknown = || self.source.error(at - 1..at + 1, "unknown escape in a string");
            text.push(if character == '\\' { unescape(&mut characters).ok_or_else(unknown)? } else { character });
        }
        Err(self.source.error(start..start + 1, "this string is never closed"))
    }
}

/// The character that the text after a backslash stands for.
fn unescape(characters: &mut std::str::Chars) -> Option<char> {
    let digits = match characters.next()? {
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        same @ ('\\' | '\'' | '"') => return Some(same),
        'x' => 2,
        'u' => 4,
        _ => return None,
    };
    char::from_u32((0..digits).try_fold(0, |code, _| Some(code * 16 + characters.next()?.to_digit(16)?))?)
}

#[cfg(test)]
mod tests {
    use crate::Literal;

    #[test]
    fn reads_what_users_type() {
        for (typed, meant) in [
            ("3,5", "(3, 5)"),
            ("[1, (2,), (3), {2, 1, 2}, set(), frozenset([4])]", "(1, (2,), 3, {1, 2}, frozenset(), {4})"),
            ("10**18 + 7, 1e18, 2.5e3", "(1000000000000000007, 1000000000000000000, 2500)"),
            ("-2**2, 2**3**2, (1<<25)-1, 2*-3+1, 1-2-3", "(-4, 512, 33554431, -5, -4)"),
            ("0b101, 0xff, 1_000, 2**64", "(5, 255, 1000, 18446744073709551616)"),
            (r#""A'B\n", None, True"#, r"('A\'B\n', None, True)"),
        ] {
            let value: Literal = typed.parse().unwrap();
            assert_eq!(value.to_string(), meant);
            assert_eq!(meant.parse::<Literal>().unwrap(), value);
        }
    }

    #[test]
    fn points_at_mistakes() {
        let deep = "(".repeat(5000);
        for (typed, column, says) in [
            ("(1,2", 5, "the text ends"),
            ("1，2", 2, "type `,`"),
            ("AB", 1, "quotes"),
            ("1.5", 1, "not an integer"),
            ("10^18", 3, "**"),
            ("9**9**9", 1, "at most"),
            ("1e99999999999", 1, "at most"),
            ("0110", 1, "leading zeros"),
            (&deep, 202, "nested"),
        ] {
            let error = typed.parse::<Literal>().unwrap_err();
            assert_eq!(error.location().unwrap().column, column, "{error}");
            assert!(error.to_string().contains(says), "{error}");
        }
    }
}
