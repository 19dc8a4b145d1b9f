/* The engine's entry points. The file that includes this names the table of them, as ROUTINES. */
#include "endgame.h"

static int value_of(Engine *engine, uint64_t own, uint64_t foe, int depth, int guess) {
    if (depth >= empties_of(own, foe)) return UNIT * exact_score(engine, own, foe, (guess + UNIT) / UNIT);
    for (int shallow = 2 + depth % 2; shallow < depth; shallow += 2) search(engine, own, foe, shallow, -INFINITE, INFINITE);
    return search(engine, own, foe, depth, -INFINITE, INFINITE);
}

/* Whether the move that leads to `child` is worth more than `bar` to its mover. */
static int beats(Engine *engine, const Child *child, int depth, int bar) {
    if (depth - 1 < empties_of(child->own, child->foe))
        return -search(engine, child->own, child->foe, depth - 1, -bar - 1, -bar) > bar;
    if (bar >= 64 * UNIT || bar < -64 * UNIT) return bar < 0;
    int discs = (bar + 64 * UNIT) / UNIT - 64;
    return -solve_against(engine, child->own, child->foe, -discs - 1) > discs;
}

static int move_worth(Engine *engine, uint64_t own, uint64_t foe, int depth, int value) {
    Child children[MAX_MOVES];
    int count = list_children(own, foe, moves_of(own, foe), children);
    Entry *table = depth >= empties_of(own, foe) ? engine->solved : engine->estimated;
    Entry *known = find_entry(bucket_for(engine, table, own, foe), own, foe);
    for (int at = 0; at < count; at++) children[at].promise = known && known->move == children[at].square;
    for (int at = 0; at < count; at++)
        if (beats(engine, next_best(children, at, count), depth, value - 1)) return children[at].square;
    return NO_MOVE;
}

static int choose(Engine *engine, uint64_t own, uint64_t foe, int depth, const int *bonus) {
    Child children[MAX_MOVES];
    int count = list_children(own, foe, moves_of(own, foe), children), best = 0, best_move = NO_MOVE;
    if (count == 1) return children[0].square;
    for (Child *child = children; child < children + count; child++)
        child->promise = bonus[child->square] - search(engine, child->own, child->foe, depth > 4 ? 2 : 0, -INFINITE, INFINITE);
    for (int at = 0; at < count; at++) {
        Child *child = next_best(children, at, count);
        int extra = bonus[child->square];
        if (at && !beats(engine, child, depth, best - extra - (child->square < best_move))) continue;
        best = extra - value_of(engine, child->own, child->foe, depth - 1, extra - child->promise);
        best_move = child->square;
    }
    return best_move;
}

const Routines ROUTINES = {value_of, move_worth, choose, perft, random_games};
