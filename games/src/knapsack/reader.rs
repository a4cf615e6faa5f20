//! Reads the formats in which knapsacks are published.

use gametree::cli::{Input, InputError, Row};

const MAX_ITEMS: usize = 1_000_000;
const WEIGHT_FIRST: &str = "weight-first";

/// A value and a weight.
type Item = (u32, u32);

/// The positions of the value and the weight in a row of `width` words.
#[derive(Clone, Copy)]
struct Columns {
    width: usize,
    value: usize,
    weight: usize,
    /// Whether the first column must count the items. That is the only sign of which column is
    /// which, if there are three and no header.
    is_numbered: bool,
}

const VALUE_NAMES: [&str; 10] =
    ["value", "profit", "price", "worth", "benefit", "utility", "cost", "val", "v", "p"];
const WEIGHT_NAMES: [&str; 5] = ["weight", "size", "mass", "wt", "w"];
const OTHER_NAMES: [&str; 9] = ["id", "item", "name", "index", "number", "no", "i", "chosen", "x"];

impl Columns {
    /// The columns of a row of two or three words, if no header names them.
    fn unnamed(input: &Input, width: usize) -> Self {
        let (value, weight) =
            if input.flag(WEIGHT_FIRST) { (width - 1, width - 2) } else { (width - 2, width - 1) };
        Self { width, value, weight, is_numbered: width == 3 }
    }

    /// What a row must have, for a message.
    fn names(self) -> &'static str {
        match (self.width, self.is_numbered, self.value < self.weight) {
            (2, _, true) => "`value weight`",
            (2, _, false) => "`weight value`",
            (_, true, true) => "`number value weight`",
            (_, true, false) => "`number weight value`",
            (_, false, _) => "one in every column",
        }
    }

    /// The columns that a row such as `item,weight (kg),item_value` names, and whether the row has
    /// only names of columns.
    fn named_by(row: Row) -> Option<(Self, bool)> {
        let words = row.words().filter(|word| !word.starts_with('('));
        let names: Vec<_> = words.map(str::to_ascii_lowercase).collect();
        let is_among = |name: &str, known: &[&str]| {
            let is_known = |part: &str| {
                known.contains(&part)
                    || part.strip_suffix('s').is_some_and(|one| known.contains(&one))
            };
            !name.contains(char::is_numeric)
                && name.split(|c: char| !c.is_alphabetic()).any(is_known)
        };
        let place = |known: &[&str]| names.iter().position(|name| is_among(name, known));
        let (value, weight) = (place(&VALUE_NAMES)?, place(&WEIGHT_NAMES)?);
        let is_name = |(at, name): (usize, &String)| {
            at == value || at == weight || is_among(name, &OTHER_NAMES)
        };
        let columns = Self { width: names.len(), value, weight, is_numbered: false };
        (value != weight).then(|| (columns, names.iter().enumerate().all(is_name)))
    }
}

/// Reads the capacity and the items of one instance.
pub(super) fn read(input: &mut Input) -> Result<(u64, Vec<Item>), InputError> {
    let is_name =
        |row: Row| row.words().count() == 1 && row.text().starts_with(char::is_alphabetic);
    if input.peek()?.is_some_and(is_name)
        && input.peek_second()?.is_some_and(|row| labelled(row, "n").is_some())
    {
        input.row("a name")?;
    }
    if input.peek()?.is_some_and(|row| labelled(row, "n").is_some()) {
        return read_labelled(input);
    }

    let header = take_header(input)?;
    let (first, count, capacity) = read_sizes(input)?;
    let header = take_header(input)?.or(header);
    let Some(capacity) = capacity else { return read_capacity_last(input, (first, count), header) };
    let pair = Columns::unnamed(input, 2);
    let items = read_items(input, (first, count), header.unwrap_or(pair), pair)?;
    if header.is_none() && !input.flag(WEIGHT_FIRST) && fits_better_swapped(capacity, &items) {
        input.note(
            first,
            "the rows are read as `value weight`; if the weight is first, give --weight-first",
        );
    }
    skip_selection(input, capacity, &items)?;
    Ok((capacity, items))
}

/// Takes a header row, if there is one. Its order of value and weight applies to the rest of the
/// input.
fn take_header(input: &mut Input) -> Result<Option<Columns>, InputError> {
    let header = input.peek()?.and_then(|row| Some((row.line(), Columns::named_by(row)?)));
    let Some((line, (columns, is_header))) = header else { return Ok(None) };
    let is_weight_first = columns.weight < columns.value;
    if is_header {
        input.row("the header")?;
        input.set_flag(WEIGHT_FIRST, is_weight_first);
    } else if is_weight_first && !input.flag(WEIGHT_FIRST) {
        input.note(line, "this line names the weight first, but is not read as a header; if the weight is first, give --weight-first");
    }
    Ok(is_header.then_some(columns))
}

/// The line of the count, the count, and the capacity if it is on that line or alone on the next.
fn read_sizes(input: &mut Input) -> Result<(u64, usize, Option<u64>), InputError> {
    let row = input.row("`count capacity`")?;
    let (line, words) = (row.line(), row.words().collect::<Vec<_>>());
    if words.len() > 2 {
        return Err(row
            .error(format_args!("this row has {} value(s); write `count capacity`", words.len())));
    }
    let count = row.number(words[0], "a count of items", 0..=MAX_ITEMS)?;
    let capacity = if let [_, capacity] = words[..] {
        Some(number(row, capacity, "a capacity", u64::MAX)?)
    } else if input.peek()?.is_some_and(|row| row.words().count() > 1) {
        None
    } else {
        Some(read_capacity(input)?)
    };
    Ok((line, count, capacity))
}

fn read_capacity(input: &mut Input) -> Result<u64, InputError> {
    let row = input.row("the capacity, on a line of its own")?;
    match row.words().collect::<Vec<_>>()[..] {
        [capacity] => number(row, capacity, "a capacity", u64::MAX),
        _ => Err(row.error(
            "the capacity is missing; write `count capacity`, then `value weight` for each item",
        )),
    }
}

/// Reads the items and then the capacity. Without a header, a row may start with the item's number.
fn read_capacity_last(
    input: &mut Input,
    (first, count): (u64, usize),
    header: Option<Columns>,
) -> Result<(u64, Vec<Item>), InputError> {
    let is_numbered = input.peek()?.is_some_and(|row| row.words().count() == 3);
    let unnamed = Columns::unnamed(input, if is_numbered { 3 } else { 2 });
    let items = read_items(input, (first, count), header.unwrap_or(unnamed), unnamed)?;
    let capacity = read_capacity(input)?;
    let first_column = items.iter().map(|item| if unnamed.value == 0 { item.0 } else { item.1 });
    let counts_from = |start| first_column.clone().eq(start..start + count as u32);
    if header.is_none() && !is_numbered && count > 2 && (counts_from(0) || counts_from(1)) {
        return Err(InputError::new(
            first,
            "the first of two columns seems to count the items; add the missing column, or a header such as `value,weight`",
        ));
    }
    // A file that lacks its capacity can look the same, if the count of another instance follows.
    let note = "the capacity is read from the line after the items";
    if header.is_some() || input.flag(WEIGHT_FIRST) {
        input.note(first, note);
    } else {
        let columns = unnamed.names();
        input.note(
            first,
            format_args!(
                "{note}, and the rows as {columns}; if the weight is first, give --weight-first"
            ),
        );
    }
    Ok((capacity, items))
}

/// Reads `count` rows that all have the `columns`, or else all have the `fallback` columns.
fn read_items(
    input: &mut Input,
    (first, count): (u64, usize),
    columns: Columns,
    fallback: Columns,
) -> Result<Vec<Item>, InputError> {
    let has_other_width = input.peek()?.is_some_and(|row| row.words().count() != columns.width);
    let columns = if has_other_width { fallback } else { columns };
    let mut last_number = None::<usize>;
    let item = |place| {
        let row =
            input.row(format_args!("item {place} of the {count} that line {first} announces"))?;
        let words: Vec<_> = row.words().collect();
        if words.len() != columns.width {
            let (found, wanted) = (words.len(), columns.names());
            return Err(row.error(format_args!("this row has {found} value(s); write {wanted}")));
        }
        if columns.is_numbered {
            let expected = last_number.map_or(0..=1, |last| last + 1..=last + 1);
            last_number = Some(row.number(words[0], "", expected).map_err(|_| {
                row.error("the first of three columns does not count the items from 0 or 1; name the columns in a header, such as `id,value,weight`")
            })?);
        }
        let read = |at: usize, what| {
            number(row, words[at], what, u32::MAX.into()).map(|number| number as u32)
        };
        Ok((read(columns.value, "a value")?, read(columns.weight, "a weight")?))
    };
    (1..=count).map(item).collect()
}

fn number(row: Row, word: &str, what: &str, most: u64) -> Result<u64, InputError> {
    row.number(word, what, 0..=most).map_err(|error| match word.parse::<f64>() {
        Ok(real) if real > 0.0 && real.is_finite() && word.contains('.') && word.len() < 40 => row.error(format_args!(
            "`{word}` is not {what}; multiply the values, or the weights and the capacity, by a power of ten to make whole numbers"
        )),
        _ => error,
    })
}

/// The value of a row such as `n 50`.
fn labelled<'a>(row: Row<'a>, label: &str) -> Option<&'a str> {
    let mut words = row.words();
    let value = words.next().filter(|&word| word == label).and(words.next())?;
    (words.next().is_none() && value.starts_with(|c: char| c.is_ascii_digit())).then_some(value)
}

/// Reads Pisinger's format: `n`, `c`, `z` and `time`, rows of `number,value,weight,chosen`, and a
/// line of dashes.
fn read_labelled(input: &mut Input) -> Result<(u64, Vec<Item>), InputError> {
    let mut take = |label, what, most| {
        let row = input.row(format_args!("`{label}` and {what}"))?;
        let word = labelled(row, label)
            .ok_or_else(|| row.error(format_args!("{what} is missing; write `{label}` and it")))?;
        Ok::<_, InputError>((row.line(), number(row, word, what, most)?))
    };
    let ((first, count), (_, capacity)) =
        (take("n", "a count of items", MAX_ITEMS as u64)?, take("c", "a capacity", u64::MAX)?);
    while input.peek()?.is_some_and(|row| labelled(row, "z").or(labelled(row, "time")).is_some()) {
        input.row("the published answer")?;
    }
    let columns = Columns { width: 4, value: 1, weight: 2, is_numbered: false };
    let items =
        read_items(input, (first, count as usize), columns, Columns { width: 3, ..columns })?;
    if input.peek()?.is_some_and(|row| row.text().trim().bytes().all(|byte| byte == b'-')) {
        input.row("the rule")?;
    }
    Ok((capacity, items))
}

/// Whether the columns seem to be swapped: fewer items would exceed the capacity after a swap, or
/// all items fit together only without the swap.
fn fits_better_swapped(capacity: u64, items: &[Item]) -> bool {
    let measure = |weight: fn(&Item) -> u32| {
        let weights = || items.iter().map(|item| u64::from(weight(item)));
        (weights().filter(|&weight| weight > capacity).count(), weights().sum::<u64>() <= capacity)
    };
    let ((too_heavy, all_fit), swapped) = (measure(|item| item.1), measure(|item| item.0));
    too_heavy > swapped.0 || all_fit && swapped == (0, false)
}

/// Skips a published solution, which is a last row with a 0 or 1 for each item. With two items,
/// such a row could also be the next `count capacity`. It is then skipped only if it is an optimal
/// selection.
fn skip_selection(input: &mut Input, capacity: u64, items: &[Item]) -> Result<(), InputError> {
    let bit = |word| ["0", "1"].iter().position(|&bit| bit == word);
    let Some(row) = input.peek()? else { return Ok(()) };
    let (line, bits) = (row.line(), row.words().map(bit).collect::<Option<Vec<_>>>());
    let Some(bits) = bits.filter(|bits| bits.len() == items.len()) else { return Ok(()) };
    if let (&[one, other], &[a, b]) = (items, &bits[..])
        && (a == 0 || input.peek_second()?.is_some())
    {
        let total_value = |[a, b]: [usize; 2]| {
            let sum = |of: fn(Item) -> u32| {
                u64::from(of(one)) * a as u64 + u64::from(of(other)) * b as u64
            };
            (sum(|item| item.1) <= capacity).then(|| sum(|item| item.0))
        };
        if [[0, 0], [0, 1], [1, 0], [1, 1]]
            .into_iter()
            .any(|other_selection| total_value(other_selection) > total_value([a, b]))
        {
            return Ok(());
        } else if input.peek_second()?.is_some() {
            input.note(line, "this row is taken as the best selection, not as `count capacity`; if it starts an instance, write count and capacity on two lines");
        }
    }
    // With one item, a lone 0 or 1 above another lone number is the next count.
    if items.len() != 1 || input.peek_second()?.is_none_or(|row| row.words().count() != 1) {
        input.row("the selection")?;
    }
    Ok(())
}
