/* The last few empty squares, where lists and tables cost more than they save.
 *
 * Scores are in discs. Each search has a null window: a result above alpha is a lower bound, any other an upper bound. */
#pragma once
#include "stability.h"

static ALWAYS_INLINE int count_last_flips(uint64_t own, int square) {
    const uint64_t gather = 0x0101010101010101ULL;
    const uint8_t *by_column = rv_tables.last_flips[square & 7];
    return by_column[own >> (square & 56) & 255] + rv_tables.last_flips[square >> 3][column_of(own, square & 7)] +
           by_column[(own & rv_tables.diagonals[square][0]) * gather >> 56] +
           by_column[(own & rv_tables.diagonals[square][1]) * gather >> 56];
}

static ALWAYS_INLINE int solve_1(Engine *engine, uint64_t own, int alpha, int square) {
    int lead = 2 * count_bits(own) - 63, flips = count_last_flips(own, square);
    engine->nodes++;
    if (flips) return lead + 2 * flips + 1;
    int untouched = lead > 0 ? lead + 1 : lead - 1;
    if (untouched <= alpha) return untouched;
    flips = count_last_flips(~own, square);
    return flips ? lead - 2 * flips - 1 : untouched;
}

static ALWAYS_INLINE uint64_t flips_if_any(uint64_t own, uint64_t foe, int square) {
    return rv_tables.neighbours[square] & foe ? flips_of(own, foe, square) : 0;
}

/* -INFINITE if the mover has no move. */
static ALWAYS_INLINE int move_2(Engine *engine, uint64_t own, uint64_t foe, int alpha, int a, int b) {
    int best = -INFINITE, value;
    uint64_t flips;
    engine->nodes++;
    if ((flips = flips_if_any(own, foe, a)) && (best = -solve_1(engine, foe ^ flips, -alpha - 1, b)) > alpha) return best;
    if ((flips = flips_if_any(own, foe, b)) && (value = -solve_1(engine, foe ^ flips, -alpha - 1, a)) > best) return value;
    return best;
}

static ALWAYS_INLINE int solve_2(Engine *engine, uint64_t own, uint64_t foe, int alpha, int a, int b) {
    int best = move_2(engine, own, foe, alpha, a, b);
    if (best != -INFINITE) return best;
    best = move_2(engine, foe, own, -alpha - 1, a, b);
    return best != -INFINITE ? -best : final_score(own, foe);
}

static int move_3(Engine *engine, uint64_t own, uint64_t foe, int alpha, int a, int b, int c) {
    int best = -INFINITE;
    engine->nodes++;
    for (int tried = 0; tried < 3 && best <= alpha; tried++) {
        uint64_t flips = flips_if_any(own, foe, a);
        int value = flips ? -solve_2(engine, foe ^ flips, own | flips | bit_at(a), -alpha - 1, b, c) : -INFINITE;
        if (value > best) best = value;
        int done = a;
        a = b, b = c, c = done;
    }
    return best;
}

/* `odd` has the quadrants with an odd number of empty squares. A move there tends to be the quadrant's last. */
static ALWAYS_INLINE int solve_3(Engine *engine, uint64_t own, uint64_t foe, int alpha, int odd) {
    uint64_t empty = ~(own | foe);
    int a = lowest_bit(empty & rv_tables.quadrants[odd]);
    empty ^= bit_at(a);
    int b = lowest_bit(empty), c = highest_bit(empty), best = move_3(engine, own, foe, alpha, a, b, c);
    if (best != -INFINITE) return best;
    best = move_3(engine, foe, own, -alpha - 1, a, b, c);
    return best != -INFINITE ? -best : final_score(own, foe);
}

/* For four or more empty squares. */
static int solve_by_parity(Engine *engine, uint64_t own, uint64_t foe, int alpha, int empties, int odd) {
    engine->nodes++;
    int best = score_ceiling(own, foe, alpha, empties);
    if (best <= alpha) return best;
    uint64_t moves = moves_of(own, foe);
    if (!moves) return moves_of(foe, own) ? -solve_by_parity(engine, foe, own, -alpha - 1, empties, odd) : final_score(own, foe);
    best = -INFINITE;
    uint64_t favoured = rv_tables.quadrants[odd];
    while (moves) {
        uint64_t pool = moves & favoured ? moves & favoured : moves;
        int square = lowest_bit(pool & CORNERS ? pool & CORNERS : pool), next_odd = odd ^ quadrant_bit(square);
        uint64_t flips = flips_of(own, foe, square), next_foe = own | flips | bit_at(square);
        int value = empties == 4 ? -solve_3(engine, foe ^ flips, next_foe, -alpha - 1, next_odd)
                                 : -solve_by_parity(engine, foe ^ flips, next_foe, -alpha - 1, empties - 1, next_odd);
        if (value > best && (best = value) > alpha) break;
        moves ^= bit_at(square);
    }
    return best;
}
