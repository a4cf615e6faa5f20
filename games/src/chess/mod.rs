//! Chess, on the move generator of `cozy-chess`. It demonstrates draws by repetition, a selective
//! search, and an [`Engine`](gametree::Engine) behind a protocol. It needs the feature `chess`.
//!
//! White is the first player. A value is in centipawns, and a checkmate is worth [`Chess::MATE`].

mod evaluation;
mod fen;
mod text;
pub mod uci;

use std::ops::RangeInclusive;

use cozy_chess::{BitBoard, Board, Color, Move, Piece, Rank, Square};
use gametree::{GameState, Keyed, MoveList, Player, TwoPlayer};

use evaluation::{attacks, piece_value};

const NULL_MOVE: Move = Move { from: Square::A1, to: Square::A1, promotion: None };
/// The fifty-move rule counts the moves of both sides.
const DRAWING_HALFMOVES: u8 = 100;

/// A position. The default is the opening. In a move, castling is the king taking its own rook.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Chess(Board);

impl Chess {
    /// The value of a game that White wins.
    pub const MATE: i32 = 30_000;

    /// The material that a move wins at once. Castling and an underpromotion win nothing.
    fn gain(&self, mv: Move) -> i32 {
        let board = &self.0;
        let captured = if board.colors(!board.side_to_move()).has(mv.to) {
            board.piece_on(mv.to).map_or(0, piece_value)
        } else if board.pieces(Piece::Pawn).has(mv.from) && mv.from.file() != mv.to.file() {
            piece_value(Piece::Pawn)
        } else {
            0
        };
        match mv.promotion {
            None => captured,
            Some(Piece::Queen) => captured + piece_value(Piece::Queen),
            Some(_) => 0,
        }
    }

    fn is_defended(&self, square: Square) -> bool {
        let (board, mover) = (&self.0, self.0.side_to_move());
        Piece::ALL.into_iter().any(|piece| {
            let defenders = board.colored_pieces(!mover, piece);
            !attacks(piece, mover, square, board.occupied()).is_disjoint(defenders)
        })
    }

    /// The key for move ordering. It is 0 for a quiet move, and negative for a capture that seems
    /// to lose material. Other captures rank by most valuable victim, then least valuable attacker.
    fn priority(&self, piece: Piece, mv: Move) -> i32 {
        match self.gain(mv) {
            0 => 0,
            gain if gain + 50 < piece_value(piece) && self.is_defended(mv.to) => -1,
            gain => 8 * gain - piece as i32,
        }
    }

    /// The moves with at least this priority, the best first.
    fn ordered_moves(&self, targets: BitBoard, least_priority: i32) -> MoveList<Move, 64> {
        let mut ranked = MoveList::<(i32, Move), 64>::new();
        self.0.generate_moves(|mut moves| {
            // A pawn may promote or capture en passant on an empty square.
            moves.to &= if moves.piece == Piece::Pawn { BitBoard::FULL } else { targets };
            for mv in moves {
                let priority = self.priority(moves.piece, mv);
                if priority >= least_priority {
                    ranked.push((priority, mv));
                }
            }
            false
        });
        ranked.sort_by_key(|&(priority, _)| -priority);
        ranked.iter().map(|&(_, mv)| mv).collect()
    }

    /// Whether only the kings and at most one bishop or knight are left.
    fn lacks_mating_material(&self) -> bool {
        let others = self.0.occupied() ^ self.0.pieces(Piece::King);
        others.len() <= 1
            && others.is_subset(self.0.pieces(Piece::Bishop) | self.0.pieces(Piece::Knight))
    }

    /// The rooks that may still castle, and the pawn that can be captured en passant.
    fn pieces_with_rights(&self) -> BitBoard {
        let (board, mover, mut pieces) = (&self.0, self.0.side_to_move(), BitBoard::EMPTY);
        for color in Color::ALL {
            let rights = board.castle_rights(color);
            for file in rights.short.into_iter().chain(rights.long) {
                pieces |= Square::new(file, Rank::First.relative_to(color)).bitboard();
            }
        }
        if let Some(file) = board.en_passant() {
            let to = Square::new(file, Rank::Sixth.relative_to(mover));
            let pawns = cozy_chess::get_pawn_attacks(to, !mover) & board.pieces(Piece::Pawn);
            if pawns.iter().any(|from| board.is_legal(Move { from, to, promotion: None })) {
                pieces |= Square::new(file, Rank::Fifth.relative_to(mover)).bitboard();
            }
        }
        pieces
    }
}

impl GameState for Chess {
    type Move = Move;
    type Moves = MoveList<Move, 64>;
    type Undo = Self;

    fn moves(&self) -> Self::Moves {
        self.ordered_moves(BitBoard::FULL, i32::MIN)
    }

    fn apply(&mut self, mv: Move) -> Self {
        let before = self.clone();
        if mv != NULL_MOVE {
            self.0.play_unchecked(mv);
        } else if let Some(passed) = self.0.null_move() {
            self.0 = passed;
        }
        before
    }

    fn undo(&mut self, _: Move, before: Self) {
        *self = before;
    }
}

impl TwoPlayer for Chess {
    fn turn(&self) -> Player {
        if self.0.side_to_move() == Color::White { Player::First } else { Player::Second }
    }

    fn result(&self) -> Option<i32> {
        if self.0.generate_moves(|_| true) {
            self.lacks_mating_material().then_some(0)
        } else {
            Some(if self.is_forcing() { -Self::MATE * self.turn().sign() } else { 0 })
        }
    }

    fn value_range(&self) -> RangeInclusive<i32> {
        -Self::MATE..=Self::MATE
    }

    fn evaluate(&self) -> i32 {
        evaluation::evaluate(&self.0)
    }

    fn noisy_moves(&self) -> Option<Self::Moves> {
        Some(self.ordered_moves(self.0.colors(!self.0.side_to_move()), 1))
    }

    fn move_slot(&self, mv: Move) -> Option<u16> {
        let piece = self.0.piece_on(mv.from).filter(|_| self.gain(mv) == 0)?;
        Some((6 * self.0.side_to_move() as u16 + piece as u16) * 64 + mv.to as u16)
    }

    fn repetition_draws(&self) -> bool {
        true
    }

    fn is_drawn_by_history(&self) -> bool {
        self.0.halfmove_clock() >= DRAWING_HALFMOVES
    }

    /// With only a king and pawns, zugzwang is common.
    fn null_move(&self) -> Option<Move> {
        let king_and_pawns = self.0.pieces(Piece::King) | self.0.pieces(Piece::Pawn);
        let has_piece = !self.0.colors(self.0.side_to_move()).is_subset(king_and_pawns);
        (has_piece && !self.is_forcing()).then_some(NULL_MOVE)
    }

    fn is_forcing(&self) -> bool {
        !self.0.checkers().is_empty()
    }
}

impl Keyed for Chess {
    /// The whole position in four bits a square, so no two positions collide as Zobrist hashes can.
    type Key = [u64; 4];

    /// Three bits number the pieces from 1 to 6. The number 7 is a rook that may castle or, on a
    /// middle rank, a pawn that can be captured en passant. The fourth bit marks White's pieces,
    /// and is inverted if Black is to move. The empty squares show whether it is.
    fn key(&self) -> [u64; 4] {
        let [pawns, knights, bishops, rooks, queens, kings] =
            Piece::ALL.map(|piece| self.0.pieces(piece).0);
        let (sevens, white) = (self.pieces_with_rights().0, self.0.colors(Color::White).0);
        [
            pawns | bishops | queens | sevens,
            knights | bishops | kings | sevens,
            rooks | queens | kings | sevens,
            if self.turn() == Player::First { white } else { !white },
        ]
    }
}
