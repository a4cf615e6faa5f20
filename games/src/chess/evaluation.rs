//! The static evaluation: material, mobility, passed pawns, and the place of the king.

use cozy_chess::{BitBoard, Board, Color, Piece, Square};

/// The phase of the opening. It falls to 0 as the pieces are exchanged.
const OPENING_PHASE: i32 = 24;

/// In centipawns. A king is never captured, so it counts for nothing.
pub(super) fn piece_value(piece: Piece) -> i32 {
    [100, 315, 330, 510, 960, 0][piece as usize]
}

/// The squares that a piece on `square` attacks.
pub(super) fn attacks(piece: Piece, color: Color, square: Square, occupied: BitBoard) -> BitBoard {
    let diagonals = || cozy_chess::get_bishop_moves(square, occupied);
    let lines = || cozy_chess::get_rook_moves(square, occupied);
    match piece {
        Piece::Pawn => cozy_chess::get_pawn_attacks(square, color),
        Piece::Knight => cozy_chess::get_knight_moves(square),
        Piece::Bishop => diagonals(),
        Piece::Rook => lines(),
        Piece::Queen => diagonals() | lines(),
        Piece::King => cozy_chess::get_king_moves(square),
    }
}

/// White's lead. It is a tapered evaluation: a mean of a middlegame value and an endgame value,
/// weighted by the pieces that are left.
pub(super) fn evaluate(board: &Board) -> i32 {
    let (mut lead, mut middlegame, mut endgame, mut phase) = (0, 0, 0, 0);
    for (color, sign) in [(Color::White, 1), (Color::Black, -1)] {
        for piece in Piece::ALL {
            for square in board.colored_pieces(color, piece) {
                let (early, late) = placement(board, piece, color, square);
                lead += sign * piece_value(piece);
                middlegame += sign * early;
                endgame += sign * late;
                phase += [0, 1, 1, 2, 4, 0][piece as usize];
            }
        }
    }
    let phase = phase.min(OPENING_PHASE);
    lead + (middlegame * phase + endgame * (OPENING_PHASE - phase)) / OPENING_PHASE
}

/// What the square of a piece is worth in the middlegame, and in the endgame.
fn placement(board: &Board, piece: Piece, color: Color, square: Square) -> (i32, i32) {
    let (file, rank) = (square.file() as i32, square.rank().relative_to(color) as i32);
    let central_file = file.min(7 - file);
    let centrality = central_file + rank.min(7 - rank);
    let reach = attacks(piece, color, square, board.occupied());
    let mobility = (reach - board.colors(color)).len() as i32;
    match piece {
        Piece::Pawn => {
            let passed = if is_passed(board, color, square) { rank * rank } else { 0 };
            (central_file * central_file * rank.min(3) + passed, 3 * rank + 3 * passed)
        }
        Piece::Knight => (6 * centrality + 3 * mobility - 30, 5 * centrality + 2 * mobility - 25),
        Piece::Bishop => (2 * centrality + 4 * mobility - 20, 4 * mobility - 20),
        Piece::Rook => (2 * central_file + 2 * mobility - 15, 4 * mobility - 10),
        Piece::Queen => (mobility - 10, 3 * centrality + 2 * mobility - 25),
        Piece::King => {
            let shelter = (reach & board.colored_pieces(color, Piece::Pawn)).len() as i32;
            (10 * shelter - 20 * rank - if central_file == 3 { 30 } else { 0 }, 10 * centrality)
        }
    }
}

/// Whether no enemy pawn can block or capture this pawn on its way.
fn is_passed(board: &Board, color: Color, square: Square) -> bool {
    let files = square.file().bitboard() | square.file().adjacent();
    let enemies = files & board.colored_pieces(!color, Piece::Pawn);
    let progress = |pawn: Square| pawn.rank().relative_to(color);
    enemies.iter().all(|enemy| progress(enemy) <= progress(square))
}
