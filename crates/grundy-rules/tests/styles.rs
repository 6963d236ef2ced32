//! Positions of every kind, and rules whose options might not depend on the position alone.

use grundy_core::{Budget, Literal, Options, Result, Rules, Side, Solver, Source, Want, Warning, key};
use grundy_rules::RuleFile;

const IMPORTS: &str = "from grundy import *\nfrom collections import *\nfrom copy import deepcopy\n\
    from dataclasses import dataclass, field\nfrom enum import *\nfrom fractions import Fraction\n\
    from functools import cache\nfrom typing import NamedTuple\n";

fn file(text: &str) -> RuleFile {
    RuleFile::parse(Source::new("rules.py", &format!("{IMPORTS}{text}"))).unwrap()
}

fn open(text: &str) -> Box<dyn Rules> {
    file(text).open(&[], &Budget::default()).unwrap()
}

fn inputs(text: &str) -> Vec<Literal> {
    text.split(' ').map(|input| input.parse().unwrap()).collect()
}

fn value(solver: &mut Solver, typed: &str) -> Result<u64> {
    let parts = solver.start(&inputs(typed))?;
    Ok(solver.verdict_of(&parts, Want::Value)?.grundy().unwrap())
}

/// The Grundy value, which the interpreter alone must give too.
fn solve(text: &str, typed: &str) -> Result<u64> {
    let budget = Budget::default();
    let [compiled, interpreted] = [file(text), file(text).interpreted()]
        .map(|file| value(&mut Solver::new(file.open(&[], &budget)?, &budget), typed));
    assert_eq!(compiled.as_ref().ok(), interpreted.as_ref().ok(), "{text}");
    compiled
}

fn refusal(text: &str, typed: &str) -> String {
    solve(text, typed).expect_err(text).to_string()
}

/// Nim, with the heaps 3 and 5, in many styles.
const NIM: [&str; 20] = [
    "def moves(h): return [h[:i] + [k] + h[i + 1:] for i in range(2) for k in range(h[i])]",
    "def moves(h): return {h[:i] + (k,) + h[i + 1:] for i in range(2) for k in range(h[i])} - {h}",
    "def moves(h):\n  for i, n in enumerate(h):\n    for h[i] in range(n): yield h\n    h[i] = n",
    "def moves(*h): return [replace(h, i, k) for i in range(2) for k in range(h[i])]",
    "def start(*h): return [[n] for n in h]\ndef moves(h):\n  for i in (0, 1):\n    for k in range(h[i][0]):\n      new = deepcopy(h)\n      new[i][0] = k\n      yield new",
    "def start(a, b): return {(0, a), (1, b)}\ndef moves(h):\n  for i, n in h:\n    for k in range(n):\n      new = h.copy()\n      new.remove((i, n))\n      new |= {(i, k)}\n      yield new",
    "def start(a, b): return {'a': a, 'b': b}\ndef moves(h): return [h | {name: k} for name in h for k in range(h[name])]",
    "def start(a, b): return {'a': a, 'b': b}\ndef moves(h): return [{x: n for x, n in (h | {name: k}).items() if n} for name in h for k in range(h[name])]",
    "def start(*h): return Counter(h)\ndef moves(h): return [h - Counter([n]) + Counter([k]) for n in h for k in range(n)]",
    "def start(*h): return deque(h)\ndef moves(h): return [deque(replace(h, i, k)) for i in range(2) for k in range(h[i])]",
    "@dataclass(frozen=True)\nclass S:\n  a: int\n  b: int\ndef moves(s: S): return [S(k, s.b) for k in range(s.a)] + [S(s.a, k) for k in range(s.b)]",
    "class S(NamedTuple):\n  a: int\n  b: int\n  def flipped(s): return S(s.b, s.a)\ndef start(a, b): return S(a, b)\ndef moves(s): return [t._replace(a=k) for t in (s, s.flipped()) for k in range(t.a)]",
    "class S:\n  def __init__(s, h): s.h = list(h)\ndef start(*h): return S(h)\ndef moves(s): return [S(replace(s.h, i, k)) for i in range(2) for k in range(s.h[i])]",
    "@dataclass\nclass Odd:\n  n: int\n@dataclass\nclass Even:\n  n: int\ndef heap(n): return (Odd if n % 2 else Even)(n // 2)\ndef start(a, b): return Sum(heap(a), heap(b))\ndef moves(h): return map(heap, range(2 * h.n + isinstance(h, Odd)))",
    "Size = Enum('Size', 'A B C D E F')\nALL = list(Size)\ndef start(a, b): return ALL[a], ALL[b]\ndef moves(a, b): return [(k, b) for k in ALL[:a.value - 1]] + [(a, k) for k in ALL[:b.value - 1]]",
    "class Size(Enum):\n  THREE = 1\ndef start(a, b): return Size.THREE, b\ndef moves(a, b): return [(k, b) for k in range(3 if a is Size.THREE else a)] + [(a, k) for k in range(b)]",
    "def start(a, b): return Sum(Fraction(a, 7), Fraction(b, 7))\ndef moves(x): return [x - Fraction(k, 7) for k in range(1, int(7 * x) + 1)]",
    "class Tag: pass\nDONE = Tag()\ndef start(a, b): return Sum(a, b)\ndef moves(n): return [] if n is DONE else [k or DONE for k in range(n)]",
    "P = namedtuple('P', 'at n')\ndef start(a, b): return Sum('x', *(frozenset([P(0, n)]) for n in (a, b)))\ndef moves(h): return [] if h == 'x' else [{P(0, k)} for p in h for k in range(p.n)]",
    "def moves(a, b, step=1): return [(k, b) for k in range(0, a, step)] + [(a, k) for k in range(b)]",
];

#[test]
fn nim_is_nim_in_every_style() {
    NIM.iter()
        .for_each(|text| assert_eq!(solve(text, "3,5").unwrap_or_else(|error| panic!("{text}\n{error}")), 6, "{text}"));
}

#[test]
fn a_copy_from_the_opener_reads_the_same_positions() {
    let budget = Budget::default();
    for text in NIM {
        let mut rules = open(text);
        let parts = rules.start(&inputs("3,5")[0], &budget).unwrap();
        let mut other = Solver::new(rules.opener().unwrap()(&budget).unwrap(), &budget);
        assert_eq!(other.verdict_of(&parts, Want::Value).unwrap().grundy().unwrap().to_string(), "6", "{text}");
    }
}

#[test]
fn a_record_is_written_as_the_tuple_of_its_fields() {
    let text = "class Turn(Enum):\n  X = 'x'\n  O = 'o'\n@dataclass\nclass S:\n  heaps: list\n  turn: Turn\ndef moves(s: S): yield S([], Turn.X)";
    let start =
        |typed| open(text).start(&inputs(typed)[0], &Budget::default()).map(|parts| key::unpack(&parts[0]).to_string());
    assert_eq!([start("[4],'o'").unwrap(), start("[4],'O'").unwrap()], ["((4,), 1)"; 2]);
    assert!(start("[4],7").unwrap_err().to_string().contains("0 for X"));
}

#[test]
fn what_moves_receives_serves_both_habits() {
    let tests = [
        "h == [[0, 1], [2]] and h == ((0, 1), (2,)) and h[0] != [0] and [0, 1] in h and h.index([2]) == 1",
        "isinstance(h, list) and isinstance(h, tuple) and type(h) is list and type(h) == tuple",
        "h[0] < [1] and h[0] > (0,) and h[0] in {(0, 1)} and {h: 1}[(0, 1), (2,)] and '%d%d' % h[0] == '01'",
        "s == {1} and s in {frozenset({1})} and isinstance(s, set) and isinstance(s, frozenset) and {s - {1}, s | {2}}",
        "(t := h[1], u := t, exec_add(u))[0] == [2] and (c := h[0].copy(), c.pop(), h[0] == [0, 1])[2]",
    ];
    for test in tests {
        let text = format!("def exec_add(u): u += (3,)\ndef moves(h, s): return [((), s)] if h and {test} else []");
        assert_eq!(solve(&text, "[[0,1],[2]],{1}").unwrap(), 1, "{test}");
    }
}

#[test]
fn defaults_are_part_of_the_position_only_if_options_give_them() {
    let cases = [
        ("def moves(n, steps=(1, 3)): return [n - k for k in steps if k <= n]", 1),
        ("def moves(h, most=3):\n  new = list(h)\n  yield tuple(new)", 1),
        ("def moves(h, most=3): yield h[:0] + (1,) + h[1:]", 1),
        ("def moves(n, last=0): yield n - 1, 1", 2),
        ("def moves(a, b=0): yield tuple(sorted((a - 1, b)))", 2),
        ("def moves(n, last=0):\n  yield n - 1\n  yield Sum((n - 2, 2))", 2),
        ("def start(): return 3\ndef moves(n): pass", 0),
    ];
    cases.iter().for_each(|(text, count)| assert_eq!(open(text).parameters().len(), *count, "{text}"));
    assert_eq!(
        solve("def moves(n, last=0):\n  if n: yield n - 1\n  if n > 1 and not last: yield n - 2, 2", "2").unwrap(),
        2
    );
}

/// Take up to `k`, where `start` leaves `k` in the module.
const SETTINGS: [&str; 6] = [
    "K = 1\ndef start(n, k):\n  global K\n  K = k\n  return n\ndef moves(n): return [n - t for t in range(1, min(n, K) + 1)]",
    "K = []\ndef start(n, k):\n  K.extend(range(1, k + 1))\n  return n\ndef moves(n): return [n - t for t in K if t <= n]",
    "class K: most = 0\ndef start(n, k):\n  K.most += k\n  return n\ndef moves(n): return range(max(n - K.most, 0), n)",
    "K = {}\ndef fill(table, k): table['k'] = k\ndef start(n, k):\n  fill(K, k)\n  return n\ndef moves(n): return range(max(n - K['k'], 0), n)",
    "def start(n, k):\n  global K\n  K = k\n  return n\n@cache\ndef below(n): return range(max(n - K, 0), n)\ndef moves(n): return below(n)",
    "M = {}\ndef start(n, k):\n  global K\n  K = k\n  return n\ndef moves(n): return M.setdefault(n, range(max(n - K, 0), n))",
];

#[test]
fn each_input_is_played_with_the_globals_that_its_start_sets() {
    let budget = Budget::default();
    for text in SETTINGS {
        let mut solver = Solver::new(open(text), &budget);
        let cases: Vec<(u64, u64)> = [300, 7, 11].into_iter().flat_map(|n| (1..14).map(move |k| (n, k))).collect();
        for (n, k) in &cases {
            assert_eq!(value(&mut solver, &format!("{n},{k}")).unwrap(), n % (k + 1), "{text}");
        }
        let started: Vec<_> = cases.iter().map(|(n, k)| solver.start(&inputs(&format!("{n},{k}"))).unwrap()).collect();
        let mut other = Solver::new(solver.rules().opener().unwrap()(&budget).unwrap(), &budget);
        for ((n, k), parts) in cases.iter().zip(&started).skip(13) {
            assert_eq!(
                other.verdict_of(parts, Want::Value).unwrap().grundy().unwrap().to_string(),
                (n % (k + 1)).to_string()
            );
        }
        assert_eq!(solve(text, "7,3 6,3").unwrap(), 1);
        assert!(refusal(text, "3,1 3,2").contains("`K`"), "{text}");
    }
}

#[test]
fn a_copy_that_was_never_started_does_not_play_without_its_globals() {
    let budget = Budget::default();
    assert!(open(SETTINGS[0]).expand(&key::pack(&5.into()), Side::Left, &mut Options::new(&budget), &budget).is_err());
}

#[test]
fn memos_counters_and_scratch_space_are_fine() {
    let texts = [
        "M = {}\ndef takes(n):\n  if n not in M: M[n] = [k for k in (1, 3, 4) if k <= n]\n  return M[n]\ndef start(n): return n + 0 * len(takes(n))\ndef moves(n): return [n - k for k in takes(n)]",
        "calls = 0\ndef moves(n):\n  global calls\n  calls += 1\n  return [n - k for k in (1, 3, 4) if k <= n]",
        "OUT = []\ndef moves(n):\n  OUT.clear()\n  OUT.extend(n - k for k in (1, 3, 4) if k <= n)\n  return OUT",
        "def moves(n, memo={}): return memo.setdefault(n, [n - k for k in (1, 3, 4) if k <= n])",
        "LOG = []\ndef start(n):\n  LOG.append(n)\n  return sum(LOG)\ndef moves(n): return [n - k for k in (1, 3, 4) if k <= n]",
    ];
    texts.iter().for_each(|text| assert_eq!(solve(text, "704 8").unwrap(), 2 ^ 1, "{text}"));
}

#[test]
fn rules_that_remember_are_refused_with_the_variable() {
    let texts = [
        "X = map(int, '134')\ndef moves(n): return [n - k for k in X if k <= n]",
        "X = {'takes': (k for k in (1, 2))}\ndef moves(n): return [n - k for k in X['takes'] if k <= n]",
        "def start(n):\n  global X\n  X = iter([1])\n  return n\ndef moves(n): return [n - k for k in X if k <= n]",
        "@cache\ndef X(odd): yield 1 + odd\ndef moves(n): return [n - k for k in X(n % 2) if k <= n]",
        "X = set()\ndef moves(n):\n  if n and n not in X:\n    X.add(n)\n    yield n - 1",
        "X = 1\ndef moves(n):\n  global X\n  X = 3 - X\n  if n >= X: yield n - X",
        "X = None\ndef moves(n):\n  global X\n  if X is None: X = n\n  return [n - k for k in (1, 1 + X % 3) if k <= n]",
        "X = [0]\ndef moves(n):\n  X[0] += 1\n  return [n - k for k in (1, 1 + X[0] // 50 % 2) if k <= n]",
        "def counter():\n  seen = []\n  return lambda: seen.append(0) or len(seen)\nX = counter()\ndef moves(n): return [n - 1] * (n > 0 and X() % 2)",
    ];
    texts.iter().for_each(|text| assert!(refusal(text, "400").contains("`X`"), "{text}"));
}

#[test]
fn symmetries_are_held_against_plain_search() {
    let lopsided = "def moves(a, b):\n  if a: yield a - 1, b\n  if b > 1: yield a, b - 2\ndef canonical(a, b): return min(a, b), max(a, b)";
    assert!(refusal(lopsided, "1,2").contains("(1, 0) has the Grundy value 1, but (0, 1) has the Grundy value 0"));
    let staircase = "def moves(h: Multiset):\n  for i, n in enumerate(h):\n    for k in range(1, n + 1):\n      new = replace(h, i, n - k)\n      yield replace(new, i - 1, h[i - 1] + k) if i else new";
    assert!(refusal(staircase, "1,2,3").contains("order of this Multiset matters"));
    assert_eq!(solve("def moves(h: Multiset): return [h[:-1] + (k,) for k in range(h[-1])]", "3,1").unwrap(), 3);

    let pairs_cancel = "def moves(a, b): return [(k, b) for k in range(a)] + [(a, k) for k in range(b)]\ndef canonical(a, b): return (0, 0) if a == b else (a, b)";
    assert_eq!(solve(pairs_cancel, "3,4").unwrap(), 7);
    let mut misere = Solver::with_play(open(pairs_cancel), true, None, &Budget::default());
    assert!(misere.start(&inputs("3,4")).unwrap_err().message().contains("`canonical`"));
}

#[test]
fn likely_mistakes_are_warned_about() {
    let warnings = |text: &str| {
        let mut solver = Solver::new(open(text), &Budget::default());
        solver.verdict(&12.into(), Want::Outcome).unwrap();
        solver.rules().warnings()
    };
    assert!(matches!(warnings("def moves(n): return [k for k in (1, 2) if k <= n]")[..], [Warning::OwnOption(_)]));
    let helper =
        "def valid(n): return n >= 0\ndef legal(n): return filter(valid, [n - 1])\ndef moves(n): return legal(n)";
    assert_eq!(warnings(helper), [Warning::ValidIsHelper]);
    assert_eq!(warnings("def valid(n): return n\ndef start(n): return valid(n)\ndef moves(n): return range(n)"), []);
}

#[test]
fn slips_in_inputs_are_named() {
    assert!(refusal("def start(a, b): return tuple(zip(a, b))\ndef moves(h): pass", "[4,1] [2,6]").contains("comma"));
    assert!(refusal("def moves(s): return [s[1:]] * s.startswith('1')", "1101").contains("uses `s` as a string"));
    assert!(refusal("def moves(h, k): return [(h[1:], k)] * (sum(h) > k)", "5,2").contains("uses `h` as a list"));
    assert!(refusal("def moves(n): return [k for k in 3]", "5").contains("TypeError"));
}

#[test]
fn a_search_of_the_files_own_becomes_a_hint_that_works() {
    let searches = [
        "@cache\ndef win(n): return any(not win(n - k) for k in (1, 3, 4) if k <= n)",
        "memo = {}\ndef win(n):\n  if n == 0: return False\n  if n in memo: return memo[n]\n  for k in (1, 3, 4):\n    rest = n - k\n    if rest >= 0 and not win(rest):\n      return True\n  return False",
        "def grundy(n):\n  seen = set()\n  for k in (1, 3, 4):\n    if k <= n: seen.add(grundy(n - k) ^ grundy(0))\n  g = 0\n  while g in seen: g += 1\n  return g",
    ];
    for text in searches {
        let error = file(text).open(&[], &Budget::default()).err().unwrap();
        let (_, lines) = error.notes()[0].split_once("\n\n").unwrap();
        assert_eq!(solve(lines, "11").unwrap(), 2, "{lines}");
    }
}
