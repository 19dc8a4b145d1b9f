/* An engine's life, and the choice of its routines at run time. */
#include "engine.h"

#include <stdlib.h>

int rv_has_avx2(void) {
#if !defined(CAN_BUILD_AVX2)
    return 0;
#elif defined(_MSC_VER)
    int basic[4], extended[4];
    __cpuid(basic, 1), __cpuidex(extended, 7, 0);
    return (basic[2] >> 27 & 1) && (_xgetbv(0) & 6) == 6 && (extended[1] & 0x128) == 0x128;
#else
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
#endif
}

int rv_weight_count(void) { return PHASES * PHASE_WEIGHTS; }

Engine *rv_engine_new(const int8_t *weights, int table_bits, int avx2) {
    if (table_bits < 2 || table_bits > 26) return NULL;
    size_t entries = (size_t)1 << table_bits;
    Engine *engine = malloc(sizeof *engine);
    Entry *tables = calloc(2 * entries, sizeof *tables);
    if (!engine || !tables) {
        free(engine), free(tables);
        return NULL;
    }
    *engine = (Engine){&rv_portable, weights, tables, tables + entries, 64 - table_bits, 0};
#ifdef CAN_BUILD_AVX2
    if (avx2 && rv_has_avx2()) engine->routines = &rv_avx2;
#endif
    return engine;
}

void rv_engine_free(Engine *engine) {
    free(engine->solved);
    free(engine);
}

uint64_t rv_nodes(const Engine *engine) { return engine->nodes; }

int rv_value(Engine *engine, uint64_t own, uint64_t foe, int depth, int guess) {
    return engine->routines->value(engine, own, foe, depth, guess);
}

int rv_move_worth(Engine *engine, uint64_t own, uint64_t foe, int depth, int value) {
    return engine->routines->move_worth(engine, own, foe, depth, value);
}

int rv_choose(Engine *engine, uint64_t own, uint64_t foe, int depth, const int *bonus) {
    return engine->routines->choose(engine, own, foe, depth, bonus);
}

uint64_t rv_perft8(const Engine *engine, uint64_t own, uint64_t foe, int depth) {
    return engine->routines->perft(own, foe, depth);
}

void rv_random_games(const Engine *engine, int games, uint64_t seed, int *tally) {
    engine->routines->random_games(games, seed, tally);
}
