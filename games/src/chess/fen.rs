//! Reading a position in FEN or EPD. An error gives the cause and the remedy.

use cozy_chess::util::parse_uci_move;
use cozy_chess::{Board, Color, FenParseError, File, Move, Piece};
use gametree::GameState;

use super::{Chess, DRAWING_HALFMOVES};

/// Whether a word is meant as the first field of a FEN, even if it has mistakes.
pub(super) fn is_placement(word: &str) -> bool {
    word.matches('/').count() >= 4 && !word.contains("://")
}

/// Reads the words from the placement of the pieces on. It plays a list of `moves` that
/// follows the fields, and ignores any other text there.
pub(super) fn read(words: &[&str]) -> Result<Chess, String> {
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let mut words = words.iter().copied().peekable();
    let placement = words.next().unwrap_or_default().trim_end_matches('/');
    check_placement(placement)?;
    let side = words.next().unwrap_or_default().to_ascii_lowercase();
    // A word processor turns a hyphen between spaces into a dash.
    let [castling, en_passant] = [(); 2].map(|()| {
        let field = words.next_if(|word| !is_number(word) && *word != "moves");
        field.filter(|field| !["–", "—", "−"].contains(field)).unwrap_or("-")
    });
    let [halfmoves, move_number] = [(); 2].map(|()| {
        let field = words.next_if(|word| is_number(word));
        field.map_or(0, |number| number.parse().unwrap_or(u16::MAX))
    });
    let has_moves = words.next_if_eq(&"moves").is_some();
    // EPD has the halfmove clock as an operation.
    let operand = words.clone().skip_while(|&word| word != "hmvc").nth(1);
    let halfmoves = operand.and_then(|word| word.parse().ok()).unwrap_or(halfmoves);

    let (halfmoves, move_number) = (halfmoves.min(DRAWING_HALFMOVES.into()), move_number.max(1));
    let fen = format!("{placement} {side} {castling} {en_passant} {halfmoves} {move_number}");
    let board = Board::from_fen(&fen, false).and_then(check_kings);
    let mut game = Chess(board.map_err(|error| explain(error, castling, en_passant))?);
    for name in words.filter(|_| has_moves) {
        game.apply(read_move(&game, name)?);
    }
    Ok(game)
}

fn explain(error: FenParseError, castling: &str, en_passant: &str) -> String {
    match error {
        FenParseError::InvalidSideToMove => {
            "the side to move is missing; write w or b after the pieces".into()
        }
        FenParseError::InvalidCastlingRights => format!(
            "`{castling:.20}` is not the castling rights of this position; write - for none, or \
             those of KQkq whose king and rook are on their first squares (no Chess960)"
        ),
        FenParseError::InvalidEnPassant => format!(
            "`{en_passant:.20}` is not the en passant square of this position; write - for none, \
             or the square that a pawn has just skipped"
        ),
        _ => "no game has this position; give each side one king, at most 16 pieces and at most 8 \
              pawns, with no pawn on rank 1 or 8, and no check to the side that has just moved"
            .into(),
    }
}

fn check_placement(placement: &str) -> Result<(), String> {
    let ranks = placement.split('/').count();
    if ranks != 8 {
        return Err(format!("the board has {ranks} rank(s); write 8, with `/` between them"));
    }
    for (text, rank) in placement.split('/').zip((1..=8).rev()) {
        let width = |symbol: char| match symbol {
            '1'..='8' => Ok(symbol as usize - '0' as usize),
            _ if "KQRBNPkqrbnp".contains(symbol) => Ok(1),
            _ => Err(format!(
                "rank {rank} has {symbol:?}; write KQRBNP for White, kqrbnp for Black, and 1 to 8 \
                 for empty squares"
            )),
        };
        let squares = text.chars().map(width).sum::<Result<usize, _>>()?;
        if squares != 8 {
            return Err(format!("rank {rank}, `{text:.20}`, has {squares} square(s); make it 8"));
        }
    }
    Ok(())
}

/// `cozy-chess` accepts kings that touch, and panics when one takes the other. It also accepts the
/// castling of Chess960, whose moves UCI names in another way.
fn check_kings(board: Board) -> Result<Board, FenParseError> {
    let castles_from_elsewhere = |color| {
        let rights = board.castle_rights(color);
        rights.short.or(rights.long).is_some() && board.king(color).file() != File::E
    };
    let neighbours = cozy_chess::get_king_moves(board.king(Color::White));
    if !neighbours.is_disjoint(board.pieces(Piece::King)) {
        Err(FenParseError::InvalidBoard)
    } else if Color::ALL.into_iter().any(castles_from_elsewhere) {
        Err(FenParseError::InvalidCastlingRights)
    } else {
        Ok(board)
    }
}

/// The legal move that has this name in UCI.
pub(super) fn read_move(Chess(board): &Chess, name: &str) -> Result<Move, String> {
    let mv = parse_uci_move(board, &name.to_ascii_lowercase()).ok();
    mv.filter(|&mv| board.is_legal(mv))
        .ok_or_else(|| format!("`{name:.20}` is not legal in {board}; write a move such as e2e4"))
}
