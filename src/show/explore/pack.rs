//! Makes the page's JSON small by writing each string, and each set of keys, once. `page/data.js` undoes it.
//!
//! A string becomes its number in a table, in quotes. An object becomes an array of its values after the number of
//! its set of keys, and an array gets a 0 in front.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

pub fn pack(value: Value) -> Value {
    let mut packer = Packer::default();
    let root = packer.pack(value);
    json!({ "strings": in_order(packer.strings), "keys": in_order(packer.keys), "root": root })
}

#[derive(Default)]
struct Packer {
    strings: FxHashMap<String, usize>,
    keys: FxHashMap<Vec<String>, usize>,
}

impl Packer {
    fn pack(&mut self, value: Value) -> Value {
        let (kind, items) = match value {
            Value::String(text) => return number(&mut self.strings, text).to_string().into(),
            Value::Array(items) => (0, items),
            Value::Object(members) => {
                let (keys, values) = members.into_iter().unzip();
                (1 + number(&mut self.keys, keys), values)
            }
            plain => return plain,
        };
        [kind.into()].into_iter().chain(items.into_iter().map(|item| self.pack(item))).collect()
    }
}

fn number<T: Eq + std::hash::Hash>(table: &mut FxHashMap<T, usize>, item: T) -> usize {
    let next = table.len();
    *table.entry(item).or_insert(next)
}

fn in_order<T>(table: FxHashMap<T, usize>) -> Vec<T> {
    let mut entries: Vec<(T, usize)> = table.into_iter().collect();
    entries.sort_unstable_by_key(|entry| entry.1);
    entries.into_iter().map(|entry| entry.0).collect()
}
