//! Dialogues with the chess engine in UCI.

use std::io::{BufRead, BufReader, Write, pipe};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use gametree_games::chess::uci;

const MORPHY: &str = "position fen kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1";

fn replies(commands: impl AsRef<[u8]>) -> String {
    let mut output = Vec::new();
    uci::run(commands.as_ref(), &mut output);
    String::from_utf8(output).unwrap()
}

/// The number after `name` in the last `info` line.
fn last_number(replies: &str, name: &str) -> u64 {
    let info = replies.lines().rfind(|line| line.starts_with("info depth")).unwrap();
    info.split(' ').skip_while(|&word| word != name).nth(1).unwrap().parse().unwrap()
}

#[test]
fn unknown_commands_and_tokens_are_ignored() {
    let talk =
        replies(b"uci\r\nxyzzy\n\n\xff\njoho  isready\nsetoption name stop value quit\nisready");
    assert!(talk.starts_with("id name ") && talk.ends_with("uciok\nreadyok\nreadyok\n"), "{talk}");
    assert_eq!(last_number(&replies("position startpos x\ngo joho depth 3 nodes x"), "depth"), 3);
}

#[test]
fn a_mate_is_counted_in_moves_for_the_mover() {
    let talk = replies(format!("{MORPHY}\ngo depth 9"));
    assert!(talk.contains("score mate 2 pv a1a6 ") && talk.ends_with("bestmove a1a6\n"), "{talk}");
    assert!(replies(format!("{MORPHY} moves a1a6\ngo depth 9")).contains("score mate -1 pv "));
}

#[test]
fn every_kind_of_limit_ends_the_search() {
    assert_eq!(last_number(&replies("go nodes 5000"), "nodes"), 5000);
    for limit in [
        "movetime 20",
        "wtime 300 btime 9999999 winc 10 binc 10",
        "wtime 100 btime 100 movestogo 1",
        "wtime -5 btime 0 movestogo 0",
        "nodes 0",
        "depth 0",
    ] {
        let talk = replies(format!("position startpos\ngo {limit}"));
        assert!(talk.contains("bestmove ") && !talk.contains("0000\n"), "{limit}: {talk}");
    }
    for ending in ["go infinite", "go", "go depth 99\nquit", "go depth 99\nstop"] {
        assert_eq!(replies(ending).matches("bestmove ").count(), 1, "{ending}");
    }
}

#[test]
fn only_a_position_without_a_legal_move_has_the_null_move() {
    let best = |position: &str| replies(format!("position fen {position}\ngo depth 2"));
    assert!(best("k6R/8/1K6/8/8/8/8/8 b").ends_with("score mate 0\nbestmove 0000\n"));
    assert!(best("k7/2Q5/1K6/8/8/8/8/8 b").ends_with("score cp 0\nbestmove 0000\n"));
    assert!(best("k7/8/8/8/8/8/8/K7 w - - moves a1a2").contains("bestmove a8"));
    assert!(best("k7/8/8/8/8/8/8/KR6 b - - 100 90").ends_with("bestmove a8a7\n"));
}

#[test]
fn a_wrong_position_is_reported() {
    for wrong in [
        "",
        "fen",
        "fen 8/8 w",
        "fen 8/8/8/8/8/8/8/Kk6 w",
        "startpos moves e2e5",
        "startpos moves é",
    ] {
        let talk = replies(format!("position {wrong}\ngo depth 1"));
        assert!(talk.starts_with("info string ") && talk.contains("bestmove "), "{wrong}: {talk}");
    }
}

#[test]
fn the_table_lasts_until_a_new_game() {
    let nodes = |between: &str| {
        let first = "position startpos moves e2e4\ngo depth 7";
        let second = "position startpos moves e2e4 e7e5\ngo depth 5";
        last_number(&replies(format!("{first}\n{between}\n{second}")), "nodes")
    };
    assert!(nodes("") < nodes("ucinewgame"));
}

#[test]
fn an_infinite_search_answers_isready_and_waits_for_stop() {
    let ((input, mut commands), (answers, output)) = (pipe().unwrap(), pipe().unwrap());
    let (sender, lines) = mpsc::channel();
    thread::spawn(|| uci::run(BufReader::new(input), output));
    thread::spawn(move || {
        BufReader::new(answers).lines().try_for_each(|line| sender.send(line.unwrap()))
    });
    let wait_for = |text: &str| loop {
        let line = lines.recv_timeout(Duration::from_secs(60)).unwrap();
        if line.contains(text) {
            break;
        }
        assert!(!line.starts_with("bestmove"), "{line} came before {text}");
    };
    // The first search never ends, and the second ends at once with a proof.
    for (position, sign) in [("position startpos", "depth 3"), (MORPHY, "mate 2")] {
        writeln!(commands, "{position}\ngo infinite").unwrap();
        wait_for(sign);
        thread::sleep(Duration::from_millis(100));
        writeln!(commands, "isready").unwrap();
        wait_for("readyok");
        writeln!(commands, "stop").unwrap();
        wait_for("bestmove");
    }
}
