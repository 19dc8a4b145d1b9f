/* Fixed-depth search. Nothing is pruned that could change the result, so the value is plain minimax's. */
#pragma once
#include "evaluate.h"
#include "table.h"

static ALWAYS_INLINE int list_children(uint64_t own, uint64_t foe, uint64_t moves, Child *children) {
    int count = 0;
    for (; moves; moves &= moves - 1) {
        int square = lowest_bit(moves);
        uint64_t flips = flips_of(own, foe, square);
        children[count++] = (Child){foe ^ flips, own | flips | bit_at(square), square, 0};
    }
    return count;
}

static int search(Engine *engine, uint64_t own, uint64_t foe, int depth, int alpha, int beta);

static int search_one_move(Engine *engine, uint64_t own, uint64_t foe, uint64_t moves, int beta) {
    static const uint64_t GOOD_SQUARES_FIRST[] = {0x8100000000000081ULL, 0x3C3CFFFFFFFF3C3CULL, 0x42C300000000C342ULL};
    int best = -INFINITE;
    for (int tier = 0; tier < 3; tier++)
        for (uint64_t rest = moves & GOOD_SQUARES_FIRST[tier]; rest; rest &= rest - 1) {
            int square = lowest_bit(rest);
            uint64_t flips = flips_of(own, foe, square);
            int value = -evaluate(engine->weights, foe ^ flips, own | flips | bit_at(square));
            engine->nodes++;
            if (value > best && (best = value) >= beta) return best;
        }
    return best;
}

/* Fail-soft. A pass uses up no depth. */
static int search(Engine *engine, uint64_t own, uint64_t foe, int depth, int alpha, int beta) {
    engine->nodes++;
    if (depth <= 0) return evaluate(engine->weights, own, foe);
    uint64_t moves = moves_of(own, foe);
    if (!moves) return moves_of(foe, own) ? -search(engine, foe, own, depth, -beta, -alpha) : UNIT * final_score(own, foe);
    if (depth == 1) return search_one_move(engine, own, foe, moves, beta);

    Entry *bucket = bucket_for(engine, engine->estimated, own, foe), *known = find_entry(bucket, own, foe);
    int known_move = known ? known->move : NO_MOVE;
    if (known && known->depth == depth) {
        if (known->lower >= beta || known->lower == known->upper) return known->lower;
        if (known->upper <= alpha) return known->upper;
    }
    Child children[MAX_MOVES];
    int count = list_children(own, foe, moves, children), first = 0;
    for (int at = 0; at < count; at++)
        if (children[at].square == known_move) children[at].promise = INFINITE, first = 1;

    int best = -INFINITE, best_move = NO_MOVE, floor = alpha;
    for (int at = 0; at < count && best < beta; at++) {
        /* The others are ordered only once the known move has failed to end the search. */
        for (int rest = at; at == first && rest < count && count - at > 1; rest++) {
            Child *child = children + rest;
            int replies = count_bits(moves_of(child->own, child->foe));
            child->promise = depth == 2 ? 4 * !!(bit_at(child->square) & CORNERS) - replies
                : -search(engine, child->own, child->foe, depth >= 7 ? 2 : 0, -INFINITE, INFINITE) - 4 * replies;
        }
        Child *child = next_best(children, at, count);
        int value = -search(engine, child->own, child->foe, depth - 1, at ? -floor - 1 : -beta, -floor);
        if (at && value > floor && value < beta) value = -search(engine, child->own, child->foe, depth - 1, -beta, 1 - value);
        if (value > best) best = value, best_move = child->square;
        if (best > floor) floor = best;
    }
    store_entry(bucket, own, foe, depth, alpha, beta, best, best_move);
    return best;
}
