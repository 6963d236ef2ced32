//! Every module, function and type that a rule file can name.

macro_rules! modules {
    ($($variant:ident $name:literal),* $(,)?) => {
        /// A module that rule files can import.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Module {
            $(#[doc = concat!("`", $name, "`.")] $variant,)*
        }

        impl Module {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name that it is imported by.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

modules! {
    Bisect "bisect", Builtins "builtins", Collections "collections", CollectionsAbc "collections.abc", Copy "copy",
    Fractions "fractions", Functools "functools", Future "__future__", Grundy "grundy", Heapq "heapq",
    Itertools "itertools", Math "math", Operator "operator", String "string", Sys "sys", Typing "typing",
    Stream "sys.stderr", Stdin "sys.stdin",
    Abc "abc", Dataclasses "dataclasses", Enum "enum", Re "re",
}

macro_rules! builtins {
    ($($module:ident { $($variant:ident $name:literal),* $(,)? })*) => {
        /// A function or type of Python's library or of `grundy`. Names in angle brackets can't be typed.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Builtin {
            $($(#[doc = concat!("`", $name, "`, of [`Module::", stringify!($module), "`].")] $variant,)*)*
        }

        impl Builtin {
            pub(crate) const ALL: &[Self] = &[$($(Self::$variant,)*)*];

            /// Its name within its module.
            pub fn name(self) -> &'static str {
                match self { $($(Self::$variant => $name,)*)* }
            }

            /// The module that it comes from.
            pub fn module(self) -> Module {
                match self { $($(Self::$variant)|* => Module::$module,)* }
            }
        }
    };
}

builtins! {
    Builtins {
        Abs "abs", All "all", Any "any", Ascii "ascii", Bin "bin", Bool "bool", Bytearray "bytearray", Bytes "bytes",
        Callable "callable", Chr "chr", Dict "dict", Divmod "divmod", Enumerate "enumerate", Exit "exit",
        Filter "filter", Float "float", Format "format", Frozenset "frozenset", Hash "hash", Hex "hex",
        Input "input", Int "int", Isinstance "isinstance", Iter "iter", Len "len", List "list", Map "map",
        Max "max", Min "min", Next "next", Object "object", Oct "oct", Ord "ord", Pow "pow", Print "print",
        Range "range", Repr "repr", Reversed "reversed", Round "round", Set "set", Slice "slice", Sorted "sorted",
        Staticmethod "staticmethod", Str "str", Sum "sum", Tuple "tuple", Type "type", Zip "zip",
        NoneType "<NoneType>", Concatenate "<concatenate>", Ignore "<ignore>", Identity "<identity>",
        MakeClass "<class>", Attributes "<attributes>", MatchArgument "<match_argument>",
        EitherSequence "<list or tuple>", EitherSet "<set or frozenset>",
        Classmethod "classmethod", Getattr "getattr", Hasattr "hasattr", Issubclass "issubclass",
        NotImplemented "NotImplemented", Property "property", Setattr "setattr", Super "super",
        BaseException "BaseException", Exception "Exception", ArithmeticError "ArithmeticError",
        AssertionError "AssertionError", AttributeError "AttributeError", ImportError "ImportError",
        IndexError "IndexError", KeyError "KeyError", LookupError "LookupError", NameError "NameError",
        NotImplementedError "NotImplementedError", OverflowError "OverflowError", RecursionError "RecursionError",
        RuntimeError "RuntimeError", StopIteration "StopIteration", TypeError "TypeError",
        UnboundLocalError "UnboundLocalError", ValueError "ValueError", ZeroDivisionError "ZeroDivisionError",
    }
    Grundy {
        GrundySum "Sum", Score "Score", Multiset "Multiset", Divisors "divisors", PrimeFactors "prime_factors",
        IsPrime "is_prime", Replace "replace", Components "components", Symmetric "symmetric",
        GraphComponents "graph_components", Grid "grid",
    }
    Math {
        Acos "acos", Asin "asin", Atan "atan", Atan2 "atan2", Ceil "ceil", Comb "comb",
        Copysign "copysign", Cos "cos", Cosh "cosh", Degrees "degrees", Dist "dist", Exp "exp", Exp2 "exp2",
        Fabs "fabs", Factorial "factorial", Floor "floor", Fmod "fmod", Fsum "fsum", Gcd "gcd", Hypot "hypot",
        Isclose "isclose", Isfinite "isfinite", Isinf "isinf", Isnan "isnan", Isqrt "isqrt", Lcm "lcm", Log "log",
        Log10 "log10", Log1p "log1p", Log2 "log2", Modf "modf", Perm "perm", MathPow "pow", Prod "prod",
        Radians "radians", Sin "sin", Sinh "sinh", Sqrt "sqrt", Tan "tan", Tanh "tanh", Trunc "trunc",
    }
    Itertools {
        Accumulate "accumulate", Chain "chain", ChainFromIterable "<chain.from_iterable>",
        Combinations "combinations", CombinationsWithReplacement "combinations_with_replacement",
        Compress "compress", Count "count", Cycle "cycle", Dropwhile "dropwhile", Filterfalse "filterfalse",
        Groupby "groupby", Islice "islice", Pairwise "pairwise", Permutations "permutations", Product "product",
        Repeat "repeat", Starmap "starmap", Takewhile "takewhile", Tee "tee", ZipLongest "zip_longest",
    }
    Functools {
        Cache "cache", CachedProperty "cached_property", CmpToKey "cmp_to_key", LruCache "lru_cache", Partial "partial", Reduce "reduce",
        TotalOrdering "total_ordering", Wraps "wraps",
    }
    Collections {
        Counter "Counter", Defaultdict "defaultdict", Deque "deque", Namedtuple "namedtuple",
        OrderedDict "OrderedDict",
    }
    Heapq {
        Heapify "heapify", Heappop "heappop", Heappush "heappush", Heappushpop "heappushpop",
        Heapreplace "heapreplace", Merge "merge", Nlargest "nlargest", Nsmallest "nsmallest",
    }
    Bisect {
        BisectLeft "bisect_left", BisectRight "bisect_right", InsortLeft "insort_left", InsortRight "insort_right",
    }
    Operator {
        OpAdd "add", OpAnd "and_", OpContains "contains", OpEq "eq", OpFloordiv "floordiv", OpGe "ge",
        OpGetitem "getitem", OpGt "gt", OpIndex "index", OpInvert "invert", OpIs "is_", OpIsNot "is_not",
        OpLe "le", OpLshift "lshift", OpLt "lt", OpMod "mod", OpMul "mul", OpNe "ne", OpNeg "neg", OpNot "not_",
        OpOr "or_", OpPos "pos", OpPow "pow", OpRshift "rshift", OpSub "sub", OpTruediv "truediv", OpXor "xor",
        Attrgetter "attrgetter", Itemgetter "itemgetter",
    }
    Copy { Copy "copy", Deepcopy "deepcopy" }
    Fractions { Fraction "Fraction" }
    Dataclasses {
        Asdict "asdict", Astuple "astuple", Dataclass "dataclass", DataclassField "field", DataclassFields "fields",
        DataclassReplace "replace", IsDataclass "is_dataclass",
    }
    Enum { Auto "auto", Enum "Enum", IntEnum "IntEnum", StrEnum "StrEnum", Unique "unique" }
    Re {
        ReCompile "compile", ReEscape "escape", ReFindall "findall", ReFinditer "finditer", ReFullmatch "fullmatch",
        ReMatch "match", ReSearch "search", ReSplit "split", ReSub "sub", ReSubn "subn",
    }
    Typing { NamedTuple "NamedTuple", NewType "NewType", TypedDict "TypedDict" }
    Stream { Write "write" }
}

/// Something that only serves annotations, reduced to what it says about the shape of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hint {
    /// A sequence of ints of any length, such as `List[int]` or a bare `Sequence`.
    Sequence,
    /// `typing.Tuple`, whose subscript needs `...` to mean any length.
    Tuple,
    /// `...`.
    Ellipsis,
    /// One of the annotations that have a schema, by its place in their list.
    Named(u8),
    /// Any other type.
    Other,
}
