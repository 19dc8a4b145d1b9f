/* Every function of api.h, on any board whose discs do not overlap. Both builds of the engine must agree. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "api.h"

typedef struct {
    uint64_t black, filled;
    int16_t guess, bonus[64];
    uint8_t entry, size, table_bits;
    int8_t depth, square;
} Input;

static int8_t *weights;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    rv_prepare();
    weights = malloc(rv_weight_count());
    for (int at = 0; at < rv_weight_count(); at++) weights[at] = (int8_t)(rand() % 256 - 128);
    return 0;
}

/* Bytes over 127 pick a legal move, or a replay would seldom get far. */
static void replay(int size, const uint8_t *data, int count) {
    uint8_t *squares = malloc(count);
    uint64_t *flips = malloc(count * sizeof *flips), discs[2] = {0, 0};
    for (int ply = 0; ply < count; ply++) {
        squares[ply] = data[ply];
        if (data[ply] < 128 || ply > 130 || rv_replay(size, squares, ply, flips, discs) < ply) continue;
        uint64_t moves = rv_moves(discs[ply & 1], discs[~ply & 1], size);
        for (int skip = data[ply] & 15; skip && (moves & (moves - 1)); skip--) moves &= moves - 1;
        squares[ply] = moves ? __builtin_ctzll(moves) : 64;
    }
    assert(rv_replay(size, squares, count, flips, discs) <= count);
    assert(!(discs[0] & discs[1]));
    free(squares), free(flips);
}

static int64_t ask(Engine *engine, const Input *input, uint64_t own, uint64_t foe) {
    int exact = __builtin_popcountll(~input->filled) <= 10 && input->depth > 64;
    int depth = exact ? 64 : input->depth % 5, bonus[64], tally[3] = {0, 0, 0};
    switch (input->entry % 6) {
    case 2: {
        int value = rv_value(engine, own, foe, depth, input->guess);
        assert(value == rv_value(engine, own, foe, depth, 0));
        int move = rv_move_worth(engine, own, foe, depth, value);
        assert(depth < 1 || (move == 64 ? !rv_moves(own, foe, 8) : rv_flips(own, foe, move) != 0));
        rv_move_worth(engine, own, foe, depth, input->guess);
        return value;
    }
    case 3:
        for (int square = 0; square < 64; square++) bonus[square] = input->bonus[square] % 10001;
        return rv_choose(engine, own, foe, depth < 1 ? 1 : depth, bonus);
    case 4:
        assert(rv_perft8(engine, own, foe, depth % 4) == rv_perft(own, foe, 8, depth % 4));
        return (int64_t)rv_nodes(engine);
    default:
        rv_random_games(engine, input->depth % 4, input->black, tally);
        return tally[0] + 4 * tally[1] + 16 * tally[2];
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t length) {
    Input input = {0};
    memcpy(&input, data, length < sizeof input ? length : sizeof input);
    uint64_t own = input.black & input.filled, foe = ~input.black & input.filled;
    int size = input.size < 128 ? 4 + 2 * (input.size % 3) : input.size - 192;
    if (input.entry % 6 == 0) {
        replay(size, data, (int)length);
    } else if (input.entry % 6 == 1) {
        assert(!(rv_flips(own, foe, input.square) & ~foe));
        assert(!(rv_moves(own, foe, size) & input.filled));
        rv_perft(own, foe, size, input.depth % 4);
    } else {
        int64_t answers[2] = {0, 0};
        for (int avx2 = 0; avx2 < 2; avx2++) {
            Engine *engine = rv_engine_new(weights, input.table_bits % 11, avx2);
            if (!engine) return 0;
            answers[avx2] = ask(engine, &input, own, foe);
            rv_engine_free(engine);
        }
        assert(answers[0] == answers[1]);
    }
    return 0;
}
