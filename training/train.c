/* Trains the pattern evaluation from nothing, by self-play and the solver. `make weights` runs it; it needs AVX2.
 *
 * Each round, two threads play seeded games with the weights so far. A position's target is its own search value
 * blended with those that follow it (TD-lambda), down to an exact score near the end. One pass of gradient descent
 * then moves the weights. The result is written as signed bytes, in eighths of a disc. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "avx2.c"

enum { THREADS = 2, WEIGHTS = PHASES * PHASE_WEIGHTS, FEATURES = PATTERNS + 3 };

typedef struct {
    int rounds, games, depth, exact_from;
    float first_rate, last_rate, lambda;
} Stage;

static const Stage STAGES[] = {
    {40, 5000, 1, 8, 0.004f, 0.003f, 0.8f},
    {60, 5000, 2, 10, 0.003f, 0.002f, 0.7f},
    {60, 2000, 4, 12, 0.002f, 0.0005f, 0.6f},
};

typedef struct {
    uint64_t own, foe;
    float target;
} Example;

typedef struct {
    const Stage *stage;
    uint64_t seed;
    Example *examples;
    int count;
} Job;

static float learned[WEIGHTS];
static int8_t rounded[WEIGHTS];

/* Models play far worse than the engine, so the games must reach bad positions too. */
static int play_game(Engine *engine, const Stage *stage, uint64_t *seed, Example *examples) {
    uint64_t own = START_BLACK, foe = START_WHITE;
    int count = 0, sign = 1, signs[60], random_move[60], opening = (int)(next_random(seed) % 14);
    int sloppiness[2] = {next_random(seed) % 4 ? 4 : 25, 4};
    for (int passes = 0; passes < 2 && empties_of(own, foe) > 2; sign = -sign) {
        uint64_t moves = moves_of(own, foe), mover = own;
        passes = moves ? 0 : passes + 1;
        if (moves) {
            int empties = empties_of(own, foe), depth = empties <= stage->exact_from ? empties : stage->depth;
            int value = value_of(engine, own, foe, depth, evaluate(rounded, own, foe));
            int careless = (int)(next_random(seed) % 100) < sloppiness[(sign > 0) ^ (opening & 1)];
            random_move[count] = count < opening || careless || depth == empties;
            int square = random_move[count] && (depth < empties || careless) ? random_bit(moves, seed)
                                                                             : move_worth(engine, own, foe, depth, value);
            signs[count] = sign;
            examples[count++] = (Example){own, foe, (float)value / UNIT};
            uint64_t flips = flips_of(own, foe, square);
            mover |= flips | bit_at(square), foe ^= flips;
        }
        own = foe, foe = mover;
    }
    /* What follows a random move says nothing of the position before it, and an exact value needs no help. */
    for (int at = count - 2; at >= 0; at--) {
        float next = examples[at + 1].target * (float)(signs[at] * signs[at + 1]);
        if (!random_move[at]) examples[at].target += stage->lambda * (next - examples[at].target);
    }
    return count;
}

static void *play_games(void *argument) {
    Job *job = argument;
    Engine *engine = rv_engine_new(rounded, 14, 1);
    for (int game = 0; game < job->stage->games / THREADS; game++)
        job->count += play_game(engine, job->stage, &job->seed, job->examples + job->count);
    rv_engine_free(engine);
    return NULL;
}

static void features_of(uint64_t own, uint64_t foe, float **features) {
    int empties = empties_of(own, foe);
    float *weights = learned + phase_of(empties) * PHASE_WEIGHTS;
    uint16_t indices[PATTERN_SLOTS];
    pattern_indices(own, foe, indices);
    for (int slot = 0; slot < PATTERNS; slot++) features[slot] = weights + rv_tables.pattern_starts[slot] + indices[slot];
    features[PATTERNS] = weights + OWN_MOBILITY + mobility_step(moves_of(own, foe));
    features[PATTERNS + 1] = weights + FOE_MOBILITY + mobility_step(moves_of(foe, own));
    features[PATTERNS + 2] = weights + TEMPO + (empties & 1);
}

/* The position and its mirror image take the same step, which keeps the evaluation symmetric. */
static float learn(const Example *example, float rate) {
    float *features[2 * FEATURES], error = example->target;
    features_of(example->own, example->foe, features);
    features_of(__builtin_bswap64(example->own), __builtin_bswap64(example->foe), features + FEATURES);
    for (int at = 0; at < 2 * FEATURES; at++) error -= *features[at] / 2;
    for (int at = 0; at < 2 * FEATURES; at++) *features[at] += rate * error;
    return error * error;
}

static double train_round(const Stage *stage, float rate, uint64_t *seed) {
    Job jobs[THREADS];
    pthread_t threads[THREADS];
    for (int at = 0; at < THREADS; at++) {
        jobs[at] = (Job){stage, next_random(seed), malloc(60 * (size_t)stage->games * sizeof(Example)), 0};
        pthread_create(threads + at, NULL, play_games, jobs + at);
    }
    for (int at = 0; at < THREADS; at++) pthread_join(threads[at], NULL);
    double squares = 0, count = 0;
    /* One phase at a time, so that its weights stay in the cache. */
    for (int phase = 0; phase < PHASES; phase++)
        for (int offset = 0; offset < 5; offset++)
            for (Job *job = jobs; job < jobs + THREADS; job++)
                for (int at = offset; at < job->count; at += 5)
                    if (phase_of(empties_of(job->examples[at].own, job->examples[at].foe)) == phase)
                        squares += learn(job->examples + at, rate), count++;
    for (int at = 0; at < THREADS; at++) free(jobs[at].examples);
    for (int at = 0; at < WEIGHTS; at++) rounded[at] = (int8_t)fmaxf(-127, fminf(127, roundf(UNIT * learned[at])));
    return sqrt(squares / count);
}

int main(int count, char **arguments) {
    if (count != 2) return fputs("usage: train OUTPUT\n", stderr), 2;
    uint64_t seed = 1;
    rv_prepare();
    for (const Stage *stage = STAGES; stage < STAGES + sizeof STAGES / sizeof *STAGES; stage++) {
        for (int round = 1; round <= stage->rounds; round++) {
            float rate = stage->first_rate + (stage->last_rate - stage->first_rate) * (float)round / (float)stage->rounds;
            double error = train_round(stage, rate, &seed);
            if (round % 10 == 0) fprintf(stderr, "depth %d, round %d: %.2f discs from the targets\n", stage->depth, round, error);
        }
        FILE *file = fopen(arguments[1], "wb");
        if (!file || fwrite(rounded, 1, WEIGHTS, file) != WEIGHTS || fclose(file)) return perror(arguments[1]), 1;
    }
    return 0;
}
