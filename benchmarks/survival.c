/* The survival test at jungle 15, for the machine's own compiler. One SplitMix64 word for each trial
   picks one of the 8,000 ways in which three d20 fall. Two loops count them. */
#include <stdint.h>

enum { OUTCOMES = 8000, AT_ONCE = 1024, PASSING = 6000, EACH_FACE = 400, RUNS = 7 };

static inline uint64_t roll(uint64_t key, int64_t trial) {
    uint64_t z = key + (uint64_t)trial * 0x9E3779B97F4A7C15u;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9u;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBu;
    return (((z ^ (z >> 31)) >> 32) * OUTCOMES) >> 32;
}

/* A counter for each of the 8,000 ways. */
void count_each(uint64_t key, int64_t trials, int64_t *restrict counts) {
    int64_t codes[AT_ONCE];
    for (int64_t start = 0; start < trials; start += AT_ONCE) {
        int64_t size = trials - start < AT_ONCE ? trials - start : AT_ONCE;
        for (int64_t i = 0; i < size; i++) codes[i] = roll(key, start + i);
        for (int64_t i = 0; i < size; i++) counts[codes[i]]++;
    }
}

/* Vector comparisons of 16-bit codes, with no scattered increment: how many failed tests reach each
   of the three penalties and the four hazards. */
void count_beyond(uint64_t key, int64_t trials, int64_t *restrict counts) {
    static const int16_t starts[RUNS] = {0, 120, 260, 380, 385, 390, 395};
    uint16_t codes[AT_ONCE];
    for (int64_t start = 0; start < trials; start += AT_ONCE) {
        int64_t size = trials - start < AT_ONCE ? trials - start : AT_ONCE;
        for (int64_t i = 0; i < size; i++) codes[i] = roll(key, start + i);
        uint16_t beyond[RUNS] = {0};
        for (int64_t i = 0; i < size; i++) {
            int16_t rest = codes[i] % EACH_FACE | -(codes[i] < PASSING);
            for (int run = 0; run < RUNS; run++) beyond[run] += rest >= starts[run];
        }
        for (int run = 0; run < RUNS; run++) counts[run] += beyond[run];
    }
}
