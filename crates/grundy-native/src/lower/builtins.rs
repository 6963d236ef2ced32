//! The library functions that become instructions directly. The others are in the prelude.

use grundy_script::Builtin;

use super::numbers::DOMAIN;
use super::types::{Container, Type, Wrapper};
use super::value::{Slice, Static, Val};
use super::{Lower, Step};
use crate::ir::{Atom, Binary, Helper, Op, Test, Unary, helper};
use crate::runtime::{Arena, numbers, text};

/// The classes that `isinstance` and `type` know.
const CLASSES: [Builtin; 11] = {
    use Builtin::{Bool, Deque, Dict, Float, Frozenset, Int, List, Range, Set, Str, Tuple};
    [Bool, Deque, Dict, Float, Frozenset, Int, List, Range, Set, Str, Tuple]
};

impl Lower<'_> {
    /// A call without keywords, unless it is left to the prelude.
    pub(super) fn direct_builtin(&mut self, builtin: Builtin, all: &Val) -> Option<Step> {
        use Builtin as B;
        if builtin == B::GrundySum {
            return Some(Ok(Val::Wrapped(Wrapper::Sum, all.clone().into())));
        }
        let Val::Tuple(arguments) = all else { return None };
        Some(match (builtin, &**arguments) {
            (B::Len, [items]) => self.length(items).map(Val::Int),
            (B::Bool, [value]) => self.truth(value).map(Val::Bool),
            (B::Tuple, [items]) => self.tuple_of(items),
            (B::List, [items]) => self.list_of(Container::List, items),
            (B::Deque, [items]) => self.list_of(Container::Deque, items),
            (B::Range, [stop]) => self.range([&Val::int(0), stop, &Val::int(1)]),
            (B::Range, [start, stop]) => self.range([start, stop, &Val::int(1)]),
            (B::Range, [start, stop, step]) => self.range([start, stop, step]),
            (B::Score, [_, _]) => Ok(Val::Wrapped(Wrapper::Score, all.clone().into())),
            (B::Replace, [items, index, value]) => self.replaced(items, index, value),
            (B::Isinstance, [value, classes]) => self.cases(value, &|this, value| this.is_instance(value, classes)),
            (B::Type, [value]) if let Some(class) = self.own_class(value) => Ok(Val::Static(Static::Class(class))),
            (B::Type, [value]) if !matches!(value.class(), "tuple" | "list" | "frozenset" | "set") => {
                Ok(Val::Static(Static::Builtin(*CLASSES.iter().find(|class| class.name() == value.class())?)))
            }
            (B::Min | B::Max, [Val::Tuple(items)]) => self.extreme(builtin, items).map(Ok)?,
            (B::Min | B::Max, [_, _, ..]) => self.extreme(builtin, arguments).map(Ok)?,
            (B::Float, [text]) if text.text().is_some() => Ok(match text.text()? {
                "inf" | "+inf" | "Inf" | "infinity" => Val::float(f64::INFINITY),
                "-inf" | "-Inf" | "-infinity" => Val::float(f64::NEG_INFINITY),
                _ => return None,
            }),
            (B::Ord, [letter]) => self.points(letter).and_then(|points| {
                self.require(Test::Equal, points.length, 1, "`ord` needs one character")?;
                self.point_at(&if letter.text().is_some() { letter.clone() } else { Val::Str(points) }, 0).map(Val::Int)
            }),
            (B::Isqrt | B::IsPrime | B::Divisors | B::PrimeFactors | B::Bin | B::Oct | B::Hex, [number]) => {
                self.integer(number).and_then(|number| self.on_integer(builtin, number))
            }
            (B::Components | B::Symmetric, [cells]) => self.on_cells(builtin, cells.mask()?),
            (B::Components | B::Symmetric, [Val::Int(board), Val::Int(width)]) => {
                self.on_mask(builtin, [*board, *width])
            }
            (B::Float | B::Sqrt | B::Floor | B::Ceil | B::Trunc | B::Round | B::Log | B::Log2 | B::Log10, [number])
                if number.class() != "str" =>
            {
                self.cases(number, &|this, number| this.on_number(builtin, number))
            }
            _ => return None,
        })
    }

    fn range(&mut self, [start, stop, step]: [&Val; 3]) -> Step {
        let words = [self.integer(start)?, self.integer(stop)?, self.integer(step)?];
        self.require(Test::NotEqual, words[2], 0, "the step of a range is 0").map(|()| Val::Range(words))
    }

    fn is_instance(&mut self, value: &Val, classes: &Val) -> Step {
        let (own, value) = (self.own_class(value), &self.as_plain_class(value)?);
        let (mut holds, mut is_twin) = (false, false);
        for class in if let Val::Tuple(classes) = classes { classes } else { std::slice::from_ref(classes) } {
            match class {
                Val::Static(Static::Class(class)) => holds |= own.as_ref().is_some_and(|own| own.derives_from(class)),
                Val::Static(Static::Builtin(class)) if CLASSES.contains(class) => {
                    holds |= value.families().contains(&class.name());
                    is_twin |= matches!(
                        (value.class(), class.name()),
                        ("tuple", "list") | ("list", "tuple") | ("frozenset", "set") | ("set", "frozenset")
                    );
                }
                _ => return self.unsupported("`isinstance` with this class"),
            }
        }
        // A sequence or a set in a position is an instance of both.
        if is_twin && !holds {
            self.unsupported("telling a list from a tuple, or a set from a frozenset")
        } else {
            Ok(Val::bool(holds))
        }
    }

    /// The least or greatest of some ints.
    fn extreme(&mut self, builtin: Builtin, items: &[Val]) -> Option<Val> {
        let op = if builtin == Builtin::Min { Binary::Min } else { Binary::Max };
        let words = items.iter().map(|item| if let Val::Int(word) = item { Some(*word) } else { None });
        words.collect::<Option<Vec<_>>>()?.into_iter().reduce(|a, b| self.code.binary(op, a, b)).map(Val::Int)
    }

    /// Calls a helper that returns the address of some words, and writes their number.
    pub(super) fn receive(&mut self, helper: Helper, arguments: &[Atom]) -> Slice {
        let length = self.code.op(Op::Scratch(1));
        let address = self.call_helper(helper, &[&[self.context(), length], arguments].concat(), DOMAIN);
        let length = self.code.load(length, 0);
        Slice { address, length: self.code.assume(length, 0, Arena::MAX_WORDS) }
    }

    fn on_integer(&mut self, builtin: Builtin, number: Atom) -> Step {
        let lister = match builtin {
            Builtin::Isqrt => {
                self.require(Test::LessEqual, 0, number, DOMAIN)?;
                return Ok(Val::Int(self.code.unary(Unary::Root, number)));
            }
            Builtin::IsPrime => {
                let is_prime = self.code.call(helper!(pure numbers::is_prime(_)), &[number]);
                return Ok(Val::Bool(self.code.assume(is_prime, 0, 1)));
            }
            Builtin::Divisors => helper!(numbers::divisors(_, _, _)),
            Builtin::PrimeFactors => helper!(numbers::prime_factors(_, _, _)),
            _ => {
                let radix = [(Builtin::Bin, 2), (Builtin::Oct, 8)]
                    .iter()
                    .find(|pair| pair.0 == builtin)
                    .map_or(16, |pair| pair.1);
                return Ok(Val::Str(self.receive(helper!(text::digits(_, _, _, _)), &[number, radix.into()])));
            }
        };
        let items = self.receive(lister, &[number]);
        self.list_of(Container::List, &Val::Seq(items, Type::Int.into()))
    }

    fn on_mask(&mut self, builtin: Builtin, arguments: [Atom; 2]) -> Step {
        if builtin == Builtin::Symmetric {
            return Ok(Val::Int(self.call_helper(helper!(numbers::symmetric(_, _)), &arguments, DOMAIN)));
        }
        let regions = self.receive(helper!(numbers::components(_, _, _, _)), &arguments);
        self.list_of(Container::List, &Val::Seq(regions, Type::Int.into()))
    }

    fn on_number(&mut self, builtin: Builtin, number: &Val) -> Step {
        let rounding = match builtin {
            Builtin::Floor => Some(Some(Unary::FloatFloor)),
            Builtin::Ceil => Some(Some(Unary::FloatCeiling)),
            Builtin::Round => Some(Some(Unary::FloatNearest)),
            Builtin::Trunc => Some(None),
            _ => None,
        };
        if let (Some(_), Some(word)) = (rounding, number.integer()) {
            return Ok(Val::Int(word));
        }
        let bits = self.float(number)?;
        if matches!(builtin, Builtin::Floor | Builtin::Trunc)
            && let Some(root) = self.whole_root(bits)
        {
            return Ok(Val::Int(root));
        }
        if let Some(rounding) = rounding {
            let rounded = rounding.map_or(bits, |op| self.code.unary(op, bits));
            return self.whole(rounded);
        }
        Ok(Val::Float(match builtin {
            Builtin::Sqrt if self.small_natural(bits).is_some() => self.code.unary(Unary::FloatRoot, bits),
            Builtin::Sqrt => {
                self.require(Test::FloatLessEqual, 0, bits, DOMAIN).map(|()| self.code.unary(Unary::FloatRoot, bits))?
            }
            Builtin::Log => self.call_helper(helper!(pure numbers::log(_)), &[bits], DOMAIN),
            Builtin::Log2 => self.call_helper(helper!(pure numbers::log2(_)), &[bits], DOMAIN),
            Builtin::Log10 => self.call_helper(helper!(pure numbers::log10(_)), &[bits], DOMAIN),
            _ => bits,
        }))
    }
}
