//! The tables must change nothing: random operations give what they give on a plain value.

use fastrand::Rng;

use super::IndexedValue;
use crate::base::data::{Name, Value};
use crate::base::key::{Key, Segment};
use crate::model::{File, Role};

fn random_key(rng: &mut Rng) -> Key {
    let mut key = Key::default();
    for _ in 0..rng.usize(1..4) {
        key.push(match rng.usize(0..12) {
            0 => Segment::Index(rng.usize(0..2)),
            1 => Segment::Name(Name::typed("80")),
            _ => Segment::name(["a", "b", "c", "d", "~a", "=~a", "80"][rng.usize(0..7)]),
        });
    }
    key
}

fn random_value(rng: &mut Rng, depth: usize) -> Value {
    let mut member = || random_value(&mut rng.fork(), depth.saturating_sub(1));
    let members = if depth == 0 { Vec::new() } else { vec![member(), member(), member()] };
    match rng.usize(0..4) {
        0 => Value::text(&rng.u8(..).to_string()),
        1 => Value::List(members),
        _ => Value::map(["c", "a", "~a"].into_iter().zip(members)),
    }
}

fn spelled(value: Option<&Value>) -> String {
    format!("{value:?}")
}

#[test]
fn it_behaves_as_a_plain_value() {
    let file = File::loose(Role::Class, "");
    let mut shuffles = 0;
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let mut plain = Value::NULL;
        let mut indexed = IndexedValue::new(Value::NULL, file.syntax());
        for _ in 0..100 {
            let key = random_key(&mut rng);
            assert_eq!(indexed.get(&key), plain.get(&key), "seed {seed}");
            if rng.usize(0..3) == 0 {
                let (one, other) = (indexed.take(&key), plain.take(&key));
                assert_eq!(spelled(one.as_ref()), spelled(other.as_ref()), "seed {seed}");
            } else {
                let value = random_value(&mut rng, 2);
                indexed.put(&key, value.clone());
                plain.put(&key, value);
            }
            assert_eq!(spelled(Some(&indexed.whole())), spelled(Some(&plain)), "seed {seed}");

            let is_a = |name: Name| name.as_str().ends_with('a');
            let entries = plain.get(&key.parent()).map_or(&[][..], Value::entries);
            let last = entries.iter().map(|(name, _)| *name).rfind(|&name| is_a(name));
            assert_eq!(indexed.last_name_like(&key.parent(), &[Name::new("a")], is_a), last);
            shuffles += indexed.tables.borrow().values().filter(|own| own.is_shuffled).count();
        }
    }
    assert!(shuffles > 1000);
}
