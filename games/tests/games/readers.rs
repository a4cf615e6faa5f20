//! Every reader takes the ordinary variants of its format, and names what it refuses.

use std::io::{Read, repeat};

use fastrand::Rng;
use gametree::cli::{Input, InputError, Playable};
use gametree_games::connect_four::ConnectFour;
use gametree_games::fifteen::Fifteen;
use gametree_games::knapsack::Knapsack;
use gametree_games::peg_solitaire::PegSolitaire;
use gametree_games::queens::Queens;
use gametree_games::samegame::SameGame;
use gametree_games::sudoku::Sudoku;
use gametree_games::teen_shark::TeenShark;
use gametree_games::twenty48::Twenty48;

use crate::for_each_game;
use crate::seeds::seeds;

pub(crate) fn read_all<G: Playable>(source: impl Read) -> Result<Vec<G>, InputError> {
    let mut input = Input::new(source);
    std::iter::from_fn(|| input.instance().transpose()).collect()
}

/// Hands out one byte at a time, as a slow pipe may.
struct Trickle<'a>(&'a [u8]);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let one = buffer.len().min(1);
        self.0.read(&mut buffer[..one])
    }
}

fn variants(text: &str) -> Vec<Vec<u8>> {
    let text = format!("{text}\n");
    let line_ends =
        ["\r\n", "\r", "\r\r\n", "\u{85}", "\u{2028}", "  \n", " # note\n", ",,\n", "\n# note\n"];
    let mut texts: Vec<_> = line_ends.iter().map(|end| text.replace('\n', end)).collect();
    texts.extend(
        ["\u{a0}", "\u{3000}", "\u{2009}", "\u{200b} "].map(|space| text.replace(' ', space)),
    );
    texts.extend(
        [
            "\u{feff}",
            "\n \n",
            "# a comment\n",
            "Sample input 1\n",
            "예제 입력 1\n\n",
            "Puzzle\nMedium\n",
            "a,b,a,b,a,b,a,b\n",
        ]
        .map(|top| format!("{top}{text}")),
    );
    texts.extend([
        text.trim_end().to_owned(),
        format!("{text}\n\n\x1a"),
        format!("```text\n{text}```\n"),
        text.replace('4', "４"),
    ]);
    let mut variants: Vec<_> = texts.into_iter().map(String::into_bytes).collect();
    for mark in ["\u{feff}", ""] {
        let units = || mark.encode_utf16().chain(text.encode_utf16());
        variants.extend([
            units().flat_map(u16::to_le_bytes).collect(),
            units().flat_map(u16::to_be_bytes).collect(),
        ]);
    }
    variants.push([b"Gr\xf6\xdfe\n", text.as_bytes()].concat());
    variants
}

fn assert_reads_as<G: Playable>(bytes: &[u8], clean: &str) {
    let clean = Ok(vec![G::parse(clean).unwrap()]);
    assert_eq!(read_all(bytes), clean, "{:?}", String::from_utf8_lossy(bytes));
    assert_eq!(read_all(Trickle(bytes)), clean, "{:?}", String::from_utf8_lossy(bytes));
}

#[test]
fn line_ends_encodings_spaces_and_titles_change_nothing() {
    macro_rules! takes_variants {
        ($game:ty) => {
            for variant in variants(<$game>::EXAMPLE) {
                assert_reads_as::<$game>(&variant, <$game>::EXAMPLE);
            }
        };
    }
    for_each_game!(takes_variants);
}

#[test]
fn separators_change_nothing() {
    for separator in [",", ";", "\t", " | ", "\",\"", ",   "] {
        let text =
            |example: &str| example.replace(' ', separator).replace('\n', "\n\n").into_bytes();
        assert_reads_as::<TeenShark>(&text(TeenShark::EXAMPLE), TeenShark::EXAMPLE);
        assert_reads_as::<Knapsack>(&text(Knapsack::EXAMPLE), Knapsack::EXAMPLE);
        assert_reads_as::<Fifteen>(&text(Fifteen::EXAMPLE), Fifteen::EXAMPLE);
    }
}

#[test]
fn other_spellings_of_an_instance() {
    assert_reads_as::<TeenShark>("1↑ 2 ↗\n3←\u{fe0f} 04 5".as_bytes(), "1 1 2 8\n3 3 4 5");
    assert_reads_as::<Knapsack>(b"3 9\n1 2\n3 4\n5 6\n1 0 1 \n", "3 9\n1 2\n3 4\n5 6");
    assert_reads_as::<Sudoku>(
        Sudoku::parse(Sudoku::EXAMPLE).unwrap().draw().as_bytes(),
        Sudoku::EXAMPLE,
    );
    assert_reads_as::<Sudoku>(
        Sudoku::EXAMPLE.replace('\n', "").replace('.', "0").as_bytes(),
        Sudoku::EXAMPLE,
    );
    for picture in ["  o o\no o +", ",o,o\no,o,+", "\to\to\no\to\t+", "    OO\n   oo+"] {
        assert_reads_as::<PegSolitaire>(picture.as_bytes(), " oo\noo+");
    }
    assert_reads_as::<Queens>(b"8.0", "8");
    assert_reads_as::<ConnectFour>(b"4453 -2 anything else", "4453");
}

#[test]
fn the_forms_of_public_collections() {
    let sack = "3 9\n10 2\n30 4\n50 6";
    for form in [
        "3\n9\n\n10 2\n30 4\n50 6",
        "3\n10 2\n30 4\n50 6\n9",
        "3\n0 10 2\n1 30 4\n2 50 6\n9",
        "3\n1,10,2\n2,30,4\n3,50,6\n9,,",
        "3\nname,weight,value\na,2,10\nb,4,30\nc,6,50\n9",
        "Size 3 v2\n3 9\n10 2\n30 4\n50 6",
        "item_weight,item_cost\n3 9\n2 10\n4 30\n6 50",
        "Weight,Value\n3,9\n2,10\n4,30\n6,50",
        "3 9\nitem;weight (kg);profit\na;2;10\nb;4;30\nc;6;50",
        "set_1_3\nn 3\nc 9\nz 60\ntime 0.00\n1,10,2,1\n2,30,4,0\n3,50,6,1\n-----\n",
    ] {
        assert_reads_as::<Knapsack>(form.as_bytes(), sack);
    }
    let board = "1 2 3 4 0 5 7 8 6";
    for form in ["3\n1 2 3\n4 _ 5\n7 8 6", "3 3\n1 2 3 4 x 5 7 8 6", "6 1 2 3 4 0 5 7 8 6"] {
        assert_reads_as::<Fifteen>(form.as_bytes(), board);
    }
    for picture in
        ["#oo\noo+", "# o o\no o +", "####\n##oo # a comment\n#oo+\n####", "# .....\n oo # o\noo+"]
    {
        assert_reads_as::<PegSolitaire>(picture.as_bytes(), " oo\noo+");
    }
    let line = Sudoku::EXAMPLE.replace('\n', "");
    let spreadsheet = Sudoku::EXAMPLE
        .replace('.', "0")
        .chars()
        .map(|c| if c == '\n' { "\n".into() } else { format!("{c}.0,") })
        .collect();
    let framed = format!("*-----*\n{}\n*-----*", Sudoku::EXAMPLE);
    let full = "1".repeat(81);
    for form in [
        line.replace('.', "x"),
        line.replace('.', "-"),
        format!("ab12 {line} 2.5"),
        format!("{full},{line}"),
        format!("{line}:1:{full}"),
        format!("easy:{line}"),
        spreadsheet,
        framed,
    ] {
        assert_reads_as::<Sudoku>(form.as_bytes(), Sudoku::EXAMPLE);
    }
}

#[test]
fn a_fence_ends_a_picture() {
    let fenced = read_all::<SameGame>("```\n0 0\n1 1\n```\n```\n1 1\n0 0\n```".as_bytes());
    assert_eq!(fenced.unwrap(), read_all("0 0\n1 1\n\n1 1\n0 0".as_bytes()).unwrap());
}

#[test]
fn a_line_of_only_spaces_ends_a_picture() {
    fn assert_two_boards<G: Playable>() {
        let with_gap = |gap: &str| read_all::<G>([G::EXAMPLE; 2].join(gap).as_bytes()).unwrap();
        for gap in ["\n \n", "\r\n    \r\n", "\n\u{a0}\n"] {
            assert_eq!(with_gap(gap), [(); 2].map(|()| G::parse(G::EXAMPLE).unwrap()));
        }
    }
    assert_two_boards::<SameGame>();
    assert_two_boards::<Twenty48>();
    assert_two_boards::<PegSolitaire>();
}

#[test]
fn samegame_may_have_letters() {
    let board = "0 1 1\n0 2 1\n2 2 0";
    for form in
        ["RGG\nRBG\nBBR", "r,g,g\nr,b,g\nb,b,r", "Level\nRGG\nRBG\nBBR", "Map\nRGG\nRBG\nBBR"]
    {
        assert_reads_as::<SameGame>(form.as_bytes(), board);
    }
    for titles in ["A,B,C", "start\nWhite", "LEVEL\nPUZZLE", "top\n\nrow\n", "S\nEASY"] {
        assert_reads_as::<SameGame>(format!("{titles}\n{board}").as_bytes(), board);
    }
}

#[test]
fn samegame_may_be_part_played() {
    // The 1s go for 1 point. The 0s then meet, go for 4 points, and leave the board empty.
    for form in [
        ". . .\n. 1 .\n0 1 0\n0 1 0",
        "-1,1,-1,-1\n0,1,0,-1\n0,1,0,-1",
        ".1.\n010\n010",
        ".G.\nRGR\nRGR",
    ] {
        assert_eq!(crate::best(&mut SameGame::parse(form).unwrap()), Some(1005), "{form}");
    }
    assert_refuses::<SameGame>(&[
        ("0 1\n. 1", "2: column 1 is empty below a colour"),
        ("0 . 1\n0 . 1", "2: column 2 is empty, and a later one is not"),
        ("RGG\nRBG\nB0R", "3: from this row on, the board mixes"),
        ("RGG\nRBG\nBbR", "3: from this row on, the board mixes"),
        ("RG\nRBG\nBBR", "2: this row has 3 cell(s), and the first has 2"),
        ("RG?\nRBG\nBBR", "1: `RG?` is not a colour"),
        ("rgg\nRBG\nBBR", "1: this row has letters, but starts no board"),
        ("ABCDEF\nGHIJKA", "2: a colour in this row is out of range"),
        ("0 1\n12 1", "2: a colour in this row is out of range"),
        ("0 1\n1 -2", "2: `-2` is not a colour"),
    ]);
}

#[test]
fn a_saved_2048_is_refused_for_its_size_line() {
    let cause = "1: this line seems to give the size";
    assert_refuses::<Twenty48>(&[
        ("2\n8\n4 2\n0 0", cause),
        ("3\n2 0 0\n0 0 0\n0 0 4", cause),
        ("2 3\n2 0 0\n0 0 4", cause),
        ("2x2\n2 0\n0 4", cause),
    ]);
    assert_eq!(Twenty48::parse("2 2\n2 0\n0 4").unwrap().draw().lines().count(), 3);
}

#[test]
fn walls_keep_holes_apart_and_a_title_adds_no_row() {
    let moves = |text| gametree::perft(&mut PegSolitaire::parse(text).unwrap(), 1);
    assert_eq!([moves("o#o#."), moves("o o . #\n# o o #")], [0, 1]);
    assert_reads_as::<PegSolitaire>(b"My puzzle\n#####\n#oo.#\n#####", "oo.");
}

#[test]
fn a_header_of_ones_is_no_selection() {
    let count = |text: &str| read_all::<Knapsack>(text.as_bytes()).unwrap().len();
    assert_eq!(count("2 10\n5 5\n6 6\n1 1\n2 1\n1 5\n7 2"), 3);
    assert_eq!(count("2 10\n5 5\n6 6\n0 1\n1 5\n7 2"), 2);
    assert_eq!(count("1\n5\n2 2\n1\n6\n3 3\n1"), 2);
}

#[test]
fn data_in_another_encoding_asks_for_utf_8() {
    for bytes in
        [&b"1\xa1\xa11\xa1\xa12\xa1\xa11\n3 1 4 1"[..], b"\x82\x50 \x82\x50\n1 1 2 1\n3 1 4 1"]
    {
        let error = read_all::<TeenShark>(bytes).unwrap_err().to_string();
        assert!(error.starts_with("1: ") && error.contains("UTF-8"), "{error}");
    }
}

pub(crate) fn assert_refuses<G: Playable>(cases: &[(&str, &str)]) {
    for (text, message) in cases {
        let error = read_all::<G>(text.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(message) && error.contains("; "), "{text:?} gives {error}");
    }
}

#[test]
fn bad_input_gets_a_line_a_cause_and_a_remedy() {
    assert_refuses::<TeenShark>(&[
        ("", "1: the input is empty"),
        ("1 1 2 1\n\n3 1 2 1", "3: fish 2 appears twice (first on line 1)"),
        ("1 1 2 1\r\r3 1 5 1", "3: there is no fish 5"),
        ("1 1 2 0\n3 1 4 1", "1: fish 2 has direction 0"),
        ("1 1 2 1\r\n3 1 4 -1", "2: `-1` is not a direction"),
        ("1 1 2 B\n3 1 4 1", "1: `B` is not a direction"),
        ("1 1 2 1\n3 1 4", "2: this row has 3 number(s)"),
        ("1 1 2 1", "1: the input ends here; add row 2"),
        ("1 1 2 1\n3 1 4 1\n33", "3: a row of 1 number(s) starts no tank; if it is an answer"),
        (". 2 1\n3 1 4 1", "1: this tank has 0 sharks"),
        ("S↑ 2↑\nS↑ .", "1: this tank has 2 sharks"),
        ("S↑ 2↑\n2↑ .", "2: fish 2 appears twice"),
        ("↑ 1 2 1\n3 1 4 1", "1: an arrow stands where a fish belongs"),
    ]);
    assert_refuses::<Knapsack>(&[
        ("2 10\n1 1", "2: the input ends here; add item 2 of the 2"),
        ("1 10\n1,000 5", "2: this row has 3 value(s)"),
        ("1 10\n1.5 5", "2: `1.5` is not a value; multiply"),
        ("2 9\nid,weight,value\n1,5,4\n2,,6", "4: this row has 2"),
        ("2\n0 7 3\n1 9 4\n2 5 5", "4: the capacity is missing"),
        ("3\n0,7,\n1,9,\n2,5,\n9", "1: the first of two columns seems to count"),
        ("2\n7 3\n9 4", "3: the input ends here; add the capacity"),
        ("2\n7 3 1\n9 4 2\n5", "2: the first of three columns does not count"),
        ("2\n1 3 1\n1 4 2\n5", "3: the first of three columns does not count"),
    ]);
    assert_refuses::<Queens>(&[
        ("4\neight", "2: `eight` is not"),
        ("1O\n4", "1: `1O` is not"),
        ("33", "1: `33`"),
        ("NaN\n4", "1: `NaN`"),
        ("4\n#REF!", "2: `#REF!`"),
        ("1.000", "1: `1.000`"),
        ("4 5", "1: this row has several"),
    ]);
    let clash = format!("5.......5{}", ".".repeat(72));
    assert_refuses::<Sudoku>(&[
        (&format!("12o45.....9876543210,{}", "1".repeat(81)), "1: only the solution"),
        ("##5#1##9#", "1: '#' is not a cell"),
        (&clash, "1: the 5 at r1c9 clashes with the one at r1c1"),
        ("12345678", "1: this row has 8"),
        ("12y456789", "1: 'y' is not a cell"),
        ("---------\n12-4-6789", "1: these dashes may be"),
    ]);
    assert_refuses::<PegSolitaire>(&[
        ("oxo\noo.", "1: \"x\" is not a hole"),
        ("oo.\n\noo.", "1: a blank line follows the first row"),
        ("oo.\noo.\n,,\noo.", "3: this line has only spaces"),
        ("\tooo\noo.", "1: a tab"),
        ("oooooooo.", "1: this row reaches column 9"),
        ("...", "1: the board has no peg"),
        ("--XX--\noo.", "1: \"-\" is not a hole"),
        (" oo.\n#ooo\n oo.", "2: this `#` may be a comment"),
        (".o.\n###\n...\n#0#", "4: \"0\" is not a hole"),
    ]);
    assert_refuses::<Fifteen>(&[
        ("1 2 3\n4 5 6\n7 2 0", "3: tile 2 appears twice"),
        ("1 2 3\n4 5 9", "2: `9` is not a tile"),
        ("1 2", "1: this row has 2"),
        ("about 1 2 3\n4 5 6\n7 8 0", "1: `about` is not a tile"),
        ("4\n1 2 3 4 5 6 7 8 0", "2: this row has 9"),
    ]);
    assert_refuses::<ConnectFour>(&[
        ("1111111", "1: move 7, '1', is into a full column"),
        ("12121212", "1: move 8, '2', comes after the end"),
        ("448", "1: move 3, '8', is not a column"),
        ("4,453", "1: the columns are separated"),
        ("4 4 5", "1: the columns are separated"),
        ("3302", "1: move 3, '0', is not a column; they count from 1"),
        ("x,b,b,o,b,b,b\n44", "1: move 1, 'x'"),
        ("dcefg\nabcde\n44", "1: move 1, 'd'"),
    ]);
}

#[test]
fn an_endless_line_or_instance_is_refused() {
    assert!(read_all::<Queens>(repeat(b'1')).unwrap_err().to_string().contains("1 MiB"));
    assert!(read_all::<Queens>(repeat(0)).is_err());
    let rulers = ("-".repeat(1 << 19) + "\n").repeat(40);
    assert!(read_all::<Sudoku>(rulers.as_bytes()).unwrap_err().to_string().contains("16 MiB"));
}

#[test]
fn no_bytes_make_a_reader_panic() {
    fn survives<G: Playable>() {
        let mut accepted = 0;
        for seed in seeds(5000) {
            let (rng, mut bytes) = (&mut Rng::with_seed(seed), G::EXAMPLE.as_bytes().to_vec());
            for _ in 0..rng.usize(1..5) {
                let start = rng.usize(..=bytes.len());
                let pieces: [&[u8]; 9] = [
                    b"",
                    b"\n",
                    b" ",
                    b"0",
                    b"1",
                    b"99999999999999999999",
                    "↗".as_bytes(),
                    b"\xff\xfe",
                    b"o",
                ];
                let piece =
                    if rng.bool() { pieces[rng.usize(..9)].to_vec() } else { vec![rng.u8(..)] };
                bytes.splice(start..bytes.len().min(start + rng.usize(..3)), piece);
            }
            for mut game in read_all::<G>(&bytes[..]).unwrap_or_default() {
                accepted += 1;
                game.legal_moves().first().map(|&mv| game.apply(mv));
                assert!(!game.draw().is_empty());
            }
        }
        assert!(accepted > 10, "the edits are too rough to reach the rules");
    }
    macro_rules! survives {
        ($game:ty) => {
            survives::<$game>();
        };
    }
    for_each_game!(survives);
}
