//! The values that are already taken under a `distinct` rule.

use super::data::Value;
use std::collections::{HashMap, HashSet};

#[derive(Clone, Default)]
pub struct UsedValues {
    values: HashSet<Value>,
    /// Shortcuts for `first_free`: each leads from a taken number to a higher one, and every number
    /// between the two is taken.
    leaps: HashMap<i128, i128>,
}

impl UsedValues {
    pub fn contains(&self, value: &Value) -> bool {
        self.values.contains(value)
    }

    pub fn take(&mut self, value: Value) {
        self.values.insert(value);
    }

    pub fn release(&mut self, value: &Value) {
        if self.values.remove(value) {
            self.leaps = HashMap::new();
        }
    }

    pub fn clear(&mut self) {
        *self = UsedValues::default();
    }

    /// The least number from `start` on that is not taken. A run of taken numbers is walked once, and
    /// skipped in later calls.
    pub fn first_free(&mut self, start: i128) -> i128 {
        let (mut at, mut passed) = (start, Vec::new());
        while self.contains(&Value::Number(at)) {
            passed.push(at);
            at = self.leaps.get(&at).copied().unwrap_or(at + 1);
        }
        self.leaps.extend(passed.into_iter().map(|from| (from, at)));
        at
    }
}
