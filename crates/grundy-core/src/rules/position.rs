//! Rust types that can be positions.

use std::collections::BTreeSet;

use crate::key::{Reader, Token, Writer};
use crate::{Bits, Literal};

/// A Rust type that can be a position: integers, `bool`, `String`, [`Literal`], and tuples, arrays,
/// vectors, sets and options of these.
///
/// For a type of your own, implement the two conversions. Equal positions must give equal literals.
pub trait Position: Sized {
    /// The position as users read and type it.
    fn to_literal(&self) -> Literal;

    /// The position that a literal stands for, if it has the right shape.
    fn from_literal(literal: &Literal) -> Option<Self>;

    /// Packs [`Position::to_literal`] without building it.
    #[doc(hidden)]
    fn write(&self, key: &mut Writer) {
        key.literal(&self.to_literal());
    }

    /// Unpacks what [`Position::write`] packed.
    #[doc(hidden)]
    fn read(key: &mut Reader) -> Option<Self> {
        Self::from_literal(&key.literal())
    }
}

impl Position for Literal {
    fn to_literal(&self) -> Literal {
        self.clone()
    }

    fn from_literal(literal: &Literal) -> Option<Self> {
        Some(literal.clone())
    }

    fn write(&self, key: &mut Writer) {
        key.literal(self);
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Position for $integer {
            fn to_literal(&self) -> Literal {
                (*self).into()
            }

            fn from_literal(literal: &Literal) -> Option<Self> {
                literal.to_int()
            }

            #[inline]
            fn write(&self, key: &mut Writer) {
                match self.to_literal() {
                    Literal::Int(small) => key.int(small),
                    big => key.literal(&big),
                }
            }
        }
    )*};
}
integers!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

impl Position for bool {
    fn to_literal(&self) -> Literal {
        (*self).into()
    }

    fn from_literal(literal: &Literal) -> Option<Self> {
        if let Literal::Bool(value) = literal { Some(*value) } else { None }
    }
}

impl Position for String {
    fn to_literal(&self) -> Literal {
        self.as_str().into()
    }

    fn from_literal(literal: &Literal) -> Option<Self> {
        if let Literal::Str(text) = literal { Some(text.clone()) } else { None }
    }
}

/// `Some` is its content, so the content must never be `None` itself.
impl<T: Position> Position for Option<T> {
    fn to_literal(&self) -> Literal {
        self.as_ref().map_or(Literal::None, T::to_literal)
    }

    fn from_literal(literal: &Literal) -> Option<Self> {
        if *literal == Literal::None { Some(None) } else { T::from_literal(literal).map(Some) }
    }
}

impl<T: Position> Position for Vec<T> {
    fn to_literal(&self) -> Literal {
        Literal::tuple(self.iter().map(T::to_literal))
    }

    fn from_literal(literal: &Literal) -> Option<Self> {
        literal.items()?.iter().map(T::from_literal).collect()
    }

    fn write(&self, key: &mut Writer) {
        key.tuple(self.len());
        self.iter().for_each(|item| item.write(key));
    }

    fn read(key: &mut Reader) -> Option<Self> {
        let (Token::Tuple(length) | Token::Set(length)) = key.token() else { return None };
        (0..length).map(|_| T::read(key)).collect()
    }
}

impl<T: Position, const N: usize> Position for [T; N] {
    fn to_literal(&self) -> Literal {
        Literal::tuple(self.iter().map(T::to_literal))
    }

    fn from_literal(literal: &Literal) -> Option<Self> {
        Vec::from_literal(literal)?.try_into().ok()
    }

    fn write(&self, key: &mut Writer) {
        key.tuple(N);
        self.iter().for_each(|item| item.write(key));
    }
}

impl<T: Position + Ord> Position for BTreeSet<T> {
    fn to_literal(&self) -> Literal {
        Literal::set(self.iter().map(T::to_literal))
    }

    fn from_literal(literal: &Literal) -> Option<Self> {
        literal.items()?.iter().map(T::from_literal).collect()
    }
}

impl<const N: usize> Position for Bits<N> {
    fn to_literal(&self) -> Literal {
        self.0.to_literal()
    }

    fn from_literal(literal: &Literal) -> Option<Self> {
        Position::from_literal(literal).map(Self)
    }
}

macro_rules! tuples {
    ($($length:literal: $($item:ident $type:ident)*;)*) => {$(
        impl<$($type: Position),*> Position for ($($type,)*) {
            fn to_literal(&self) -> Literal {
                let ($($item,)*) = self;
                Literal::Tuple(vec![$($item.to_literal()),*])
            }

            fn from_literal(literal: &Literal) -> Option<Self> {
                let [$($item),*] = literal.items()? else { return None };
                Some(($($type::from_literal($item)?,)*))
            }

            #[inline]
            fn write(&self, key: &mut Writer) {
                let ($($item,)*) = self;
                key.tuple($length);
                $($item.write(key);)*
            }

            fn read(key: &mut Reader) -> Option<Self> {
                key.tuple().filter(|&length| length == $length)?;
                Some(($($type::read(key)?,)*))
            }
        }
    )*};
}
tuples! {
    2: a A b B;
    3: a A b B c C;
    4: a A b B c C d D;
    5: a A b B c C d D e E;
    6: a A b B c C d D e E f F;
}
