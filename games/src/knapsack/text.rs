//! Reading and drawing knapsacks.

use gametree::cli::{Input, InputError, Playable, Row};

use super::{Choice, Knapsack};

const MOST_ITEMS: usize = 1_000_000;

fn pair<'a>(row: Row<'a>, what: &str) -> Result<[&'a str; 2], InputError> {
    let words: Vec<_> = row.words().collect();
    words[..]
        .try_into()
        .map_err(|_| row.error(format_args!("this row has {} value(s); write {what}", words.len())))
}

impl Playable for Knapsack {
    const FORMAT: &str = "`count capacity`, then `value weight` for each item.\n\
        A last row with a 0 or 1 for each item is ignored. A move is take3 or skip3, for item 3.";
    const EXAMPLE: &str = "4 10\n10 5\n40 4\n30 6\n50 3";

    fn read(input: &mut Input) -> Result<Self, InputError> {
        let row = input.row("`count capacity`")?;
        let (first, [count, capacity]) = (row.line(), pair(row, "`count capacity`")?);
        let count = row.number(count, "a count of items", 0..=MOST_ITEMS)?;
        let capacity = row.number(capacity, "a capacity", 0..=u64::MAX)?;
        let mut items = Vec::new();
        for number in 1..=count {
            let row = input
                .row(format_args!("item {number} of the {count} that line {first} announces"))?;
            let [value, weight] = pair(row, "`value weight`")?;
            items.push((
                row.number(value, "a value", 0..=u32::MAX)?,
                row.number(weight, "a weight", 0..=u32::MAX)?,
            ));
        }
        let is_selection = |row: Row| {
            row.words().count() == count && row.words().all(|word| word == "0" || word == "1")
        };
        if input.peek()?.is_some_and(is_selection) {
            input.row("the selection")?;
        }
        Ok(Self::new(capacity, &items))
    }

    fn draw(&self) -> String {
        let (item, room) = (&self.items[self.next], self.room);
        if self.is_packed() {
            return format!("room {room}");
        }
        format!("room {room}\nitem {}: value {}, weight {}", item.number, item.value, item.weight)
    }

    fn move_name(&self, choice: Choice) -> String {
        format!(
            "{}{}",
            if choice == Choice::Take { "take" } else { "skip" },
            self.items[self.next].number
        )
    }
}
