// Prints the mean seconds that the example's kernel takes for the two words of its arguments.

#include <stdio.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

uint32_t distance(const uint32_t *a, uint32_t n, const uint32_t *b, uint32_t m, uint32_t *row);

enum { RUNS = 200 };

static uint32_t *widen(const char *word) {
    uint32_t *points = calloc(strlen(word), sizeof *points);
    for (size_t i = 0; word[i]; i++) {
        points[i] = word[i];
    }
    return points;
}

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec + t.tv_nsec * 1e-9;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        return 2;
    }
    uint32_t n = strlen(argv[1]), m = strlen(argv[2]);
    uint32_t *a = widen(argv[1]), *b = widen(argv[2]), *row = calloc(m, sizeof *row);
    double start = now();
    for (int i = 0; i < RUNS; i++) {
        distance(a, n, b, m, row);
    }
    printf("%g\n", (now() - start) / RUNS);
}
