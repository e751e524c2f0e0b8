/* The survival kernel's loop, for the machine's own compiler: one SplitMix64 word for each trial
   picks one of the 8,000 ways in which three d20 fall, and each way is counted. */
#include <stdint.h>

enum { OUTCOMES = 8000, AT_ONCE = 512 };

void roll_outcomes(uint64_t key, int64_t trials, int64_t *restrict counts) {
    int64_t codes[AT_ONCE];
    for (int64_t start = 0; start < trials; start += AT_ONCE) {
        int64_t size = trials - start < AT_ONCE ? trials - start : AT_ONCE;
        for (int64_t i = 0; i < size; i++) {
            uint64_t z = key + (uint64_t)(start + i) * 0x9E3779B97F4A7C15u;
            z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9u;
            z = (z ^ (z >> 27)) * 0x94D049BB133111EBu;
            codes[i] = (((z ^ (z >> 31)) >> 32) * OUTCOMES) >> 32;
        }
        for (int64_t i = 0; i < size; i++) counts[codes[i]]++;
    }
}
