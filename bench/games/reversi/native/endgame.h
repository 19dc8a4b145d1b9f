/* The exact solver. Scores are in discs, and every search has a null window, as in last_squares.h. */
#pragma once
#include "last_squares.h"
#include "midgame.h"

/* The fewest empty squares at which each technique repays its cost. */
enum { ORDERING_FROM = 7, TABLE_FROM = 8, EVALUATION_FROM = 11, LOOKAHEAD_FROM = 12, SEARCH_FROM = 14 };

static ALWAYS_INLINE uint64_t around(uint64_t discs) {
    uint64_t wide = discs | (discs << 1 & 0xFEFEFEFEFEFEFEFEULL) | (discs >> 1 & 0x7F7F7F7F7F7F7F7FULL);
    return wide | wide << 8 | wide >> 8;
}

/* A good first move is one that is likely to win and that leaves few replies to refute. */
static ALWAYS_INLINE void rate_children(Engine *engine, Child *children, int count, int alpha, int empties, int odd) {
    for (Child *child = children; child < children + count; child++) {
        uint64_t replies = moves_of(child->own, child->foe);
        int mobility = count_bits(replies) + count_bits(replies & CORNERS);
        if (empties >= EVALUATION_FROM) {
            int depth = empties < SEARCH_FROM ? 0 : (empties - SEARCH_FROM) / 2 + 1, hopeless = UNIT * (alpha - 10);
            child->promise = -search(engine, child->own, child->foe, depth, -INFINITE, -hopeless) - 2 * UNIT * mobility;
        } else {
            int frontier = count_bits(around(child->foe) & ~(child->own | child->foe));
            int bonus = 4 * !!(bit_at(child->square) & CORNERS) + 3 * !!(odd & quadrant_bit(child->square));
            child->promise = bonus - 8 * mobility - frontier;
        }
    }
}

static int solve(Engine *engine, uint64_t own, uint64_t foe, int alpha, int empties, int odd) {
    if (empties < ORDERING_FROM && empties > 3) return solve_by_parity(engine, own, foe, alpha, empties, odd);
    engine->nodes++;
    Entry *bucket = empties >= TABLE_FROM ? bucket_for(engine, engine->solved, own, foe) : NULL;
    PREFETCH(bucket);
    int best = score_ceiling(own, foe, alpha, empties), known_move = NO_MOVE;
    if (best <= alpha) return best;
    uint64_t moves = moves_of(own, foe);
    if (!moves) return moves_of(foe, own) ? -solve(engine, foe, own, -alpha - 1, empties, odd) : final_score(own, foe);
    Child children[MAX_MOVES];
    int count = list_children(own, foe, moves, children), first = 0;
    Entry *known = bucket ? find_entry(bucket, own, foe) : NULL;
    if (known) {
        if (known->lower > alpha) return known->lower;
        if (known->upper <= alpha) return known->upper;
        known_move = known->move;
    }
    for (int at = 0; at < count; at++) {
        if (children[at].square == known_move) children[at].promise = INFINITE, first = 1;
        if (empties > TABLE_FROM) PREFETCH(bucket_for(engine, engine->solved, children[at].own, children[at].foe));
    }
    /* A child that the table has already refuted ends the search at once. */
    for (Child *child = children; empties >= LOOKAHEAD_FROM && child < children + count; child++) {
        known = find_entry(bucket_for(engine, engine->solved, child->own, child->foe), child->own, child->foe);
        if (known && -known->upper > alpha) return -known->upper;
    }

    best = -INFINITE;
    int best_move = NO_MOVE;
    for (int at = 0; at < count && best <= alpha; at++) {
        if (at == first && count - at > 1) rate_children(engine, children + at, count - at, alpha, empties, odd);
        Child *child = next_best(children, at, count);
        int value = -solve(engine, child->own, child->foe, -alpha - 1, empties - 1, odd ^ quadrant_bit(child->square));
        if (value > best) best = value, best_move = child->square;
    }
    if (bucket) store_entry(bucket, own, foe, empties, alpha, alpha + 1, best, best_move);
    return best;
}

static int solve_against(Engine *engine, uint64_t own, uint64_t foe, int alpha) {
    int odd = 0;
    for (uint64_t empty = ~(own | foe); empty; empty &= empty - 1) odd ^= quadrant_bit(lowest_bit(empty));
    return solve(engine, own, foe, alpha, empties_of(own, foe), odd);
}

/* Closes in on the score from a guess. Scores are even, so each probe is at an odd number. */
static int exact_score(Engine *engine, uint64_t own, uint64_t foe, int guess) {
    int lower = -64, upper = 64, score = guess < -64 ? -64 : guess > 64 ? 64 : guess & ~1;
    while (lower < upper) {
        int alpha = score == lower ? score + 1 : score - 1;
        score = solve_against(engine, own, foe, alpha);
        if (score > alpha) lower = score;
        else upper = score;
    }
    return lower;
}
