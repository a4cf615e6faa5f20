"""Runs `chess uci` under python-chess, which refuses any illegal move. Usage: uci.py PROGRAM"""

import logging
import sys
import time

import chess
from chess.engine import Limit, Mate, SimpleEngine


class FailOnWarning(logging.Handler):
    """python-chess only logs an `info` line that it cannot read."""

    records = []

    def emit(self, record):
        self.records.append(record.getMessage())


def play_on_a_clock(engine, board, seconds=3.0, increment=0.05):
    clocks, game = {chess.WHITE: seconds, chess.BLACK: seconds}, object()
    while not board.is_game_over() and not board.is_repetition() and not board.is_fifty_moves():
        limit = Limit(white_clock=clocks[chess.WHITE], black_clock=clocks[chess.BLACK],
                      white_inc=increment, black_inc=increment)
        began = time.monotonic()
        move = engine.play(board, limit, game=game, info=chess.engine.INFO_ALL).move
        clocks[board.turn] -= time.monotonic() - began
        assert clocks[board.turn] > 0, f"lost on time in {board.fen()}"
        clocks[board.turn] += increment
        board.push(move)
    print(board.result(claim_draw=True), "after", board.ply(), "moves of either side")
    return board


logging.getLogger("chess.engine").addHandler(FailOnWarning(logging.WARNING))
with SimpleEngine.popen_uci([sys.argv[1], "uci"]) as engine:
    engine.configure({"Hash": 32})

    # The client's moves include en passant, promotion, and castling on both sides.
    board = chess.Board()
    for san in "e4 Nf6 e5 d5 exd6 Nc6 dxc7 Bf5 cxd8=N Nxd8 Nf3 Nc6 Be2 O-O-O O-O".split():
        board.push_san(san)
    play_on_a_clock(engine, board)
    play_on_a_clock(engine, chess.Board())
    assert play_on_a_clock(engine, chess.Board("8/8/8/4k3/8/8/8/KQ6 w - - 0 1")).is_checkmate()

    # In each position only a special move mates at once.
    for fen, san in [
        ("8/8/8/8/8/8/6R1/k3K2R w K - 0 1", "O-O#"),
        ("8/8/8/8/8/8/1R6/R3K1k1 w Q - 0 1", "O-O-O#"),
        ("6nb/5Ppk/6pp/8/8/8/8/K7 w - - 0 1", "f8=N#"),
        ("5K2/8/2qk4/2nPp3/3r4/6B1/B7/3R4 w - e6 0 1", "dxe6#"),
    ]:
        board = chess.Board(fen)
        assert board.san(engine.play(board, Limit(depth=4)).move) == san, fen

    info = engine.analyse(chess.Board("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"), Limit(nodes=100_000))
    assert info["score"].white() == Mate(2) and len(info["pv"]) == 3, info
    assert engine.analyse(chess.Board(), Limit(depth=5))["depth"] == 5

    with engine.analysis(chess.Board()) as analysis:
        next(info for info in analysis if info["depth"] >= 4)
        analysis.stop()
        assert analysis.wait().move in chess.Board().legal_moves
    engine.quit()
assert engine.returncode.result() == 0 and not FailOnWarning.records, FailOnWarning.records
