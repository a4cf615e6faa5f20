//! Reading and drawing knapsacks.

use gametree::cli::{Input, InputError, Playable};

use super::{Choice, Knapsack, reader};

impl Playable for Knapsack {
    const FORMAT: &str = "`count capacity`, then `value weight` for each item.\n\
        The capacity may also come last, and the rows may then be `number value weight`.\n\
        A row such as `weight,value` gives the order of the columns.\n\
        A last row with a 0 or 1 for each item is ignored. A move is take3 or skip3, for item 3.";
    const EXAMPLE: &str = "4 10\n10 5\n40 4\n30 6\n50 3";

    fn read(input: &mut Input) -> Result<Self, InputError> {
        reader::read(input).map(|(capacity, items)| Self::new(capacity, &items))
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
