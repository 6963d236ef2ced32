use fastrand::Rng;

use super::*;

fn several(random: &mut Rng, most: usize, mut item: impl FnMut(&mut Rng) -> Literal) -> Vec<Literal> {
    (0..random.usize(..most)).map(|_| item(random)).collect()
}

fn random_word(random: &mut Rng, most: usize) -> String {
    let letters = &['.', 'o', 'X', '~', '\0', 'é'][..random.usize(1..7)];
    (0..random.usize(..most)).map(|_| letters[random.usize(..letters.len())]).collect()
}

fn random_literal(random: &mut Rng, depth: u32) -> Literal {
    let [limit, rows, columns] = [9, 5, 6].map(|bits| 1 << random.u32(..bits)).map(|limit| limit + random.i64(0..2));
    match random.u8(..if depth == 0 { 10 } else { 12 }) {
        0 => Literal::None,
        1 => random.bool().into(),
        2 => random.i64(-2..300).into(),
        3 => (random.i64(..) >> random.u32(..64)).into(),
        4 => (random.i128(..) >> random.u32(..80)).into(),
        5 => (0..random.usize(..12)).map(|_| random.char(..)).collect::<String>().into(),
        6 => random_word(random, 220).into(),
        7 => Literal::tuple(several(random, 2 * limit as usize + 8, |random| random.i64(0..limit).into())),
        8 => Literal::set(several(random, 20, |random| random.i64(0..limit).into())),
        9 => Literal::set(several(random, 9, |random| Literal::tuple([random.i64(0..rows), random.i64(0..columns)]))),
        10 => Literal::tuple(several(random, 8, |random| random_literal(random, depth - 1))),
        _ => Literal::set(several(random, 4, |random| random_literal(random, depth - 1))),
    }
}

fn written(write: impl FnOnce(&mut Writer)) -> Key {
    let mut words = Vec::new();
    write(&mut Writer::new(&mut words));
    Key::from_slice(&words)
}

#[test]
fn keys_and_text_give_the_value_back() {
    let mut random = Rng::with_seed(1);
    for _ in 0..5000 {
        let value = random_literal(&mut random, 2);
        assert_eq!(unpack(&pack(&value)), value);
        assert_eq!(value.to_string().parse::<Literal>().unwrap(), value);
    }
}

#[test]
fn a_set_that_only_begins_like_cells_is_kept_whole() {
    for text in ["{(1, 2), (3, (4, 5))}", "{1, (2, 3)}", "{((1, 2), 3)}", "({(1, 2)}, (3, 4), 5, 6, 7)", "{(), (1, 2)}"]
    {
        let value: Literal = text.parse().unwrap();
        assert_eq!(unpack(&pack(&value)), value);
    }
}

#[test]
fn tuples_have_one_key_however_they_are_written() {
    let mut random = Rng::with_seed(4);
    for _ in 0..3000 {
        let (width, bits) = (random.u32(1..8), random.u32(..10));
        let items: Vec<u64> = (0..random.usize(..30)).map(|_| random.u64(..1 << bits)).collect();
        let key = pack(&Literal::tuple(items.iter().copied()));
        assert_eq!(written(|key| key.tuple_of_ints(&items)), key);
        let (mut reader, mut read) = (Reader::new(&key), vec![0; items.len()]);
        assert_eq!((reader.tuple(), reader.ints(&mut read), &read), (Some(items.len()), Some(()), &items));

        let digits = Digits::collect(items.iter().copied(), width);
        assert_eq!(Reader::new(&key).digits(width), digits);
        if let Some(digits) = digits {
            assert_eq!(written(|key| key.code(Code::tuple(digits))), key);
            let other = random.u32(digits.least_width()..12);
            assert_eq!(digits.word_at(other), digits.word_digit_by_digit(other));
        }
    }
}

#[test]
fn strings_have_one_key_however_they_are_written() {
    let mut random = Rng::with_seed(5);
    for _ in 0..3000 {
        let text = random_word(&mut random, 70);
        let (key, points) = (pack(&text.as_str().into()), text.chars().map(u64::from).collect::<Vec<_>>());
        assert_eq!(written(|key| key.points(&points)), key);
        let alphabet = Alphabet::of(".oX~".chars().take(random.usize(1..5)).map(u64::from)).unwrap();
        let digits = points.iter().map(|&point| alphabet.digit(point).unwrap_or(u64::MAX));
        let digits = Digits::collect(digits, alphabet.width());
        assert_eq!(Reader::new(&key).letters(alphabet), digits);
        assert!(digits.is_none_or(|digits| written(|key| key.code(Code::text(digits, alphabet))) == key));
    }
}

#[test]
fn sets_have_one_key_however_they_are_written() {
    let mut random = Rng::with_seed(6);
    for _ in 0..3000 {
        let mask = (random.u64(..) & random.u64(..) & random.u64(..)) >> random.u32(..64);
        let key = pack(&Literal::set(members(mask)));
        assert_eq!((&written(|key| key.code(Code::mask(mask))), Reader::new(&key).mask()), (&key, Some(mask)));

        let [columns, other] = [(); 2].map(|()| random.u32(1..65) >> random.u32(..3)).map(|columns| columns.max(1));
        let mut cells = members(mask).map(|bit| [bit / columns, bit % columns]);
        let key = pack(&Literal::set(cells.clone().map(Literal::tuple)));
        assert_eq!(written(|key| key.code(Code::cells(mask, columns))), key);
        let moved = cells.try_fold(0, |all, [row, column]| {
            Some(all | 1_u64.checked_shl(row * other + column).filter(|_| column < other)?)
        });
        assert_eq!(Reader::new(&key).cells(other), moved);
    }
}

#[test]
fn everyday_boards_take_one_word() {
    let cells = Literal::set((0..48).map(|cell| Literal::tuple([cell / 8, cell % 8])));
    let board = Literal::Tuple(vec![Literal::tuple((0..16).map(|cell| cell % 3)), 1.into()]);
    for position in [cells, board, Literal::set(0..56), "oo.o".repeat(8).into()] {
        assert_eq!(pack(&position).len(), 1, "{position}");
    }
}
