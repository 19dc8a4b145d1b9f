/* The functions that Python calls. The build hands this file, without its # lines, to cffi.
 *
 * A board is two 64-bit sets, for the side to move (`own`) and the other (`foe`). Bit 8 * row + column
 * stands for a square, counted from the top left as the board is drawn. Smaller boards use the top-left
 * corner of the same grid. */
#pragma once
#include <stdint.h>

uint64_t rv_moves(uint64_t own, uint64_t foe, int size);

/* The discs that a move would turn: none if it is illegal. */
uint64_t rv_flips(uint64_t own, uint64_t foe, int square);

/* Leaves at this depth, with a pass as a ply and a finished game as a leaf. */
uint64_t rv_perft(uint64_t own, uint64_t foe, int size, int depth);

/* Play `count` plies from the start, Black first; square 64 is a pass. Writes the discs that each turns to
 * `flips`, and the final Black and White discs to `discs`. Returns how many plies were legal. */
int rv_replay(int size, const uint8_t *squares, int count, uint64_t *flips, uint64_t *discs);

/* The engine, for the 8x8 board only. Values are for the side to move, in eighths of a disc, with empty squares
 * going to the winner. An engine serves one thread at a time. */
typedef struct Engine Engine;

/* Once, before any function below. */
void rv_prepare(void);

int rv_has_avx2(void);
int rv_weight_count(void);

/* `weights` must outlive the engine. Each of its two tables has 2^`table_bits` entries. NULL if memory is short. */
Engine *rv_engine_new(const int8_t *weights, int table_bits, int avx2);
void rv_engine_free(Engine *engine);
uint64_t rv_nodes(const Engine *engine);

/* The minimax value `depth` moves ahead, which is exact if that reaches the end of the game. It does not depend on
 * what the engine searched before. `guess` only affects the speed. */
int rv_value(Engine *engine, uint64_t own, uint64_t foe, int depth, int guess);

/* A move with that value, or 64 if there is none. */
int rv_move_worth(Engine *engine, uint64_t own, uint64_t foe, int depth, int value);

/* The move whose value plus `bonus[square]` is greatest, the lowest square among equals; 64 if there is none. */
int rv_choose(Engine *engine, uint64_t own, uint64_t foe, int depth, const int *bonus);

uint64_t rv_perft8(const Engine *engine, uint64_t own, uint64_t foe, int depth);

/* Play whole games at random, and write Black's wins, White's wins and the draws to `tally`. */
void rv_random_games(const Engine *engine, int games, uint64_t seed, int *tally);
