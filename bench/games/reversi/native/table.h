/* The transposition tables. An entry holds the whole position, so a hit is never false. */
#pragma once
#include "engine.h"

/* A position may be in either of two neighbouring entries. */
static ALWAYS_INLINE Entry *bucket_for(const Engine *engine, Entry *table, uint64_t own, uint64_t foe) {
    uint64_t mixed = own * 0x9E3779B97F4A7C15ULL ^ (foe >> 32 | foe << 32) * 0xC2B2AE3D27D4EB4FULL;
    return table + ((mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9ULL >> engine->table_shift & ~(uint64_t)1);
}

static ALWAYS_INLINE Entry *find_entry(Entry *bucket, uint64_t own, uint64_t foe) {
    if (bucket[0].own == own && bucket[0].foe == foe) return bucket;
    return bucket[1].own == own && bucket[1].foe == foe ? bucket + 1 : NULL;
}

/* The first entry of a bucket keeps the deeper search. `value` came from the window (alpha, beta). */
static ALWAYS_INLINE void store_entry(
    Entry *bucket, uint64_t own, uint64_t foe, int depth, int alpha, int beta, int value, int move) {
    Entry *entry = find_entry(bucket, own, foe);
    if (!entry && depth >= bucket[0].depth) bucket[1] = bucket[0];
    if (!entry || entry->depth != depth) {
        if (!entry) entry = bucket + (depth < bucket[0].depth);
        *entry = (Entry){own, foe, -INFINITE, INFINITE, (uint8_t)depth, (uint8_t)move};
    }
    if (value > alpha) entry->lower = (int16_t)value, entry->move = (uint8_t)move;
    if (value < beta) entry->upper = (int16_t)value;
}

/* A move and the position that it leads to, from the side of the player who must then reply. */
typedef struct {
    uint64_t own, foe;
    int square, promise;
} Child;

static ALWAYS_INLINE Child *next_best(Child *children, int from, int count) {
    int best = from;
    for (int at = from + 1; at < count; at++)
        if (children[at].promise > children[best].promise) best = at;
    Child chosen = children[best];
    children[best] = children[from], children[from] = chosen;
    return children + from;
}
