//! The group and order laws, and the theorems on temperature and weight, on random values.

use fastrand::Rng;
use grundy_core::{Budget, Side};
use grundy_partisan::{Corner, Dyadic, Value};

use crate::value;

const LEAVES: &[&str] = &["0", "0", "*", "*", "*2", "^", "v*", "^^", "1", "-1", "2", "-3", "1/2", "-3/4", "1*", "-1v"];

/// A random expression. `small` keeps to the all-small leaves.
pub fn expression(random: &mut Rng, depth: u32, small: bool) -> String {
    if depth == 0 || random.u8(..6) == 0 {
        return LEAVES[random.usize(..if small { 8 } else { LEAVES.len() })].into();
    }
    let [left, right] = [(); 2]
        .map(|()| (0..random.usize(1..3)).map(|_| expression(random, depth - 1, small)).collect::<Vec<_>>().join(","));
    format!("{{{left}|{right}}}")
}

fn samples(seed: u64, count: usize, depth: u32) -> impl Iterator<Item = [Value; 3]> {
    let mut random = Rng::with_seed(seed);
    (0..count).map(move |round| [(); 3].map(|()| value(&expression(&mut random, depth, round % 4 == 0))))
}

#[test]
fn values_form_an_ordered_group() {
    for [g, h, k] in samples(1, 400, 2) {
        assert_eq!(&g + &h, &h + &g);
        assert_eq!(&(&g + &h) + &k, &g + &(&h + &k));
        assert_eq!(&(&g + &h) - &h, g);
        assert_eq!(-(&g + &h), -&g - h.clone());
        assert_eq!(&g * 3, &(&g + &g) + &g);
        assert_eq!((&g + &k).partial_cmp(&(&h + &k)), g.partial_cmp(&h));
        assert_eq!((-&h).partial_cmp(&-&g), g.partial_cmp(&h));
        assert!(!(g <= h && h <= k) || g <= k);
    }
}

/// Far or fine numbers are beyond the quick bounds, so this holds the exact path to the quick one.
#[test]
fn games_move_with_any_number() {
    let mut random = Rng::with_seed(2);
    for _ in 0..1500 {
        let [a, b, c] = [(); 3].map(|()| value(&expression(&mut random, 2, false)));
        let game = value(&format!("{{{a},{b}|{c}}}"));
        let far = ["4095", "-4097", "10**30", "1/1024", "-3/2**70"][random.usize(..5)];
        let moved = value(&format!("{{{far} + {a}, {far} + {b}|{far} + {c}}}"));
        match game.number() {
            None => assert_eq!(moved, &game + &value(far), "{game} moved by {far}"),
            // Options that can never matter still hide the bounds.
            Some(_) => assert_eq!(value(&format!("{{{a},{b},-10**30|{c}}}")), game),
        }
    }
}

fn on_wall(wall: &[Corner], temperature: &Dyadic) -> Dyadic {
    let at = wall.iter().rposition(|corner| corner.temperature <= *temperature).unwrap();
    let slope = wall.get(at + 1).map_or(0, |next| next.value.cmp(&wall[at].value) as i64);
    &wall[at].value + &(&(temperature - &wall[at].temperature) * &slope.into())
}

#[test]
fn thermographs_trace_the_stops_of_cooled_games() {
    let budget = Budget::default();
    for [g, h, _] in samples(3, 200, 3) {
        let thermograph = g.thermograph(&budget).unwrap();
        assert_eq!((&thermograph.mast.value, &thermograph.mast.temperature), (&g.mean(), &g.temperature()));
        assert_eq!((&g + &h).mean(), &g.mean() + &h.mean());
        for tax in ["0", "1/8", "1/2", "3/4", "1", "5/2"] {
            let (cooled, temperature) = (value(&format!("Cool({g}, {tax})")), value(tax).number().unwrap());
            assert_eq!(cooled.stop(Side::Left), on_wall(&thermograph.left, &temperature), "{g} at {tax}");
            assert_eq!(cooled.stop(Side::Right), on_wall(&thermograph.right, &temperature), "{g} at {tax}");
        }
        assert_eq!(value(&format!("Cool({g} + {h}, 1/2)")), value(&format!("Cool({g}, 1/2) + Cool({h}, 1/2)")));
    }
}

#[test]
fn reduced_forms_ignore_exactly_the_infinitesimals() {
    for [g, ..] in samples(4, 400, 3) {
        let reduced = value(&format!("ReducedCanonicalForm({g})"));
        let error = &g - &reduced;
        assert_eq!([error.stop(Side::Left), error.stop(Side::Right)], [0.into(), 0.into()], "{g}");
        assert_eq!(value(&format!("ReducedCanonicalForm({g} + ^*2 + Tiny(1))")), reduced, "{g}");
    }
}

#[test]
fn atomic_weights_add_and_undo_norton_multiples_of_up() {
    let mut random = Rng::with_seed(5);
    for _ in 0..300 {
        let [g, h] = [3, 2].map(|depth| value(&expression(&mut random, depth, true)));
        assert_eq!(
            value(&format!("AtomicWeight({g} + {h})")),
            value(&format!("AtomicWeight({g}) + AtomicWeight({h})"))
        );
        let weight = value(&expression(&mut random, 2, false));
        assert_eq!(value(&format!("NortonProduct({weight}, ^).AtomicWeight")), weight);
    }
}

#[test]
fn methods_agree_with_the_calculator() {
    let (budget, half) = (Budget::default(), value("1/2").number().unwrap());
    for [g, h, _] in samples(6, 100, 2) {
        let [left, right] = [Side::Left, Side::Right]
            .map(|side| g.options(side, &budget).unwrap().iter().map(Value::to_string).collect::<Vec<_>>().join(","));
        assert_eq!(value(&format!("{{{left}|{right}}}")), g);
        assert_eq!(g.cool(&half, &budget).unwrap(), value(&format!("Cool({g}, 1/2)")));
        assert_eq!(g.heat(&h, &budget).unwrap(), value(&format!("Heat({g}, {h})")));
        assert_eq!(g.ordinal_sum(&h, &budget).unwrap(), value(&format!("({g}):({h})")));
        assert_eq!(g.atomic_weight(&budget).unwrap(), format!("AtomicWeight({g})").parse().ok());
    }
}

#[test]
fn deep_games_do_not_overflow_the_stack() {
    let deep = value("^[3000]");
    assert_eq!(deep.to_string(), "^[3000]");
    assert!(value("^20000") > value("^[2]") + value("^19998"));
}
