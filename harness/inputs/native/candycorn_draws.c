/* Linked into a C or C++ generator, to supply its random choices. It is built as either language.

   It reads on standard input:  seed, max_draw, how many draws are narrowed (0: all), whether to
   record, and then for each track its place, its length and its draws.
   It records in the file .draws:  "PLACE VALUE" for a draw, and "% MODULUS" after a raw one.
   This mirrors DrawSource in python_host.py.

   With CANDYCORN_INTERACTOR, it mirrors ListedDraws in interactor_host.py instead: the draws come
   from the file `input`, and each is recorded at once as "VALUE TOP". */
#include <execinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#ifdef __cplusplus
#define C_FUNCTION extern "C"
#else
#define C_FUNCTION
#endif

/* A definition must match the C library's declaration. */
#if defined(__cplusplus) && defined(__GLIBC__)
#define NO_THROW throw()
#else
#define NO_THROW
#endif

typedef unsigned long long Number;
enum { CALLERS = 7, WIDEN_EVERY = 64, MAX_NARROW_DRAWS = 50000, MAX_TRACKS = 4096 };

static struct Track { Number place, length, used, *draws; } tracks[MAX_TRACKS];
static Number state, max_draw, narrowed, fresh_count, track_count;
static int last_was_raw;
static FILE *record;

/* How far a call lies from the start of the generator's own code, or 0 if it lies in a library. */
#ifdef __ELF__
extern char __executable_start, etext;
static Number offset_in_generator(char *call) {
    return &__executable_start <= call && call < &etext ? call - &__executable_start : 0;
}
#else
#include <dlfcn.h>
static Number offset_in_generator(char *call) {
    Dl_info own, its;
    if (!dladdr(&state, &own) || !dladdr(call, &its) || own.dli_fbase != its.dli_fbase) return 0;
    return call - (char *)own.dli_fbase;
}
#endif

/* SplitMix64. */
static Number random_bits(void) {
    Number bits = state += 0x9E3779B97F4A7C15ULL;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL;
    return bits ^ bits >> 31;
}

#ifdef CANDYCORN_INTERACTOR

enum { RECORD_BYTES = 42 };
static FILE *listed;
static Number last_value;

__attribute__((constructor(101))) static void read_list(void) {
    int matched = 0, letter;
    record = fopen(".draws", "w");
    listed = fopen("input", "r");
    if (!listed || fscanf(listed, " draws%n", &matched) < 0 || !matched) {
        listed = NULL, state = (Number)time(NULL) << 32 ^ clock() ^ (Number)&matched;
        return;
    }
    while ((letter = getc(listed)) != EOF) state = state * 1000003 + letter;
    fseek(listed, matched, SEEK_SET);
}

static void write_record(Number value, Number most) {
    fprintf(record, "%20llu %20llu\n", last_value = value, most);
    fflush(record);
}

static Number draw(Number most, int is_size, int is_raw) {
    Number value;
    (void)is_size, (void)is_raw;
    last_was_raw = 0;
    if (!listed || fscanf(listed, "%llu", &value) != 1) value = random_bits();
    write_record(most + 1 ? value % (most + 1) : value, most);
    return last_value;
}

static void write_modulus(Number modulus) {
    fseek(record, -RECORD_BYTES, SEEK_CUR);
    write_record(last_value % modulus, modulus - 1);
}

#else

static Number read_number(void) {
    Number number;
    return scanf("%llu", &number) == 1 ? number : 0;
}

/* Before the generator's own initialisers, which then find standard input at its end. */
__attribute__((constructor(101))) static void read_recipe(void) {
    state = read_number(), max_draw = read_number(), narrowed = read_number();
    if (read_number()) record = fopen(".draws", "w");
    while (track_count < MAX_TRACKS && (tracks[track_count].place = read_number())) {
        struct Track *track = &tracks[track_count++];
        Number index;
        track->length = read_number();
        track->draws = (Number *)malloc(track->length * sizeof(Number));
        for (index = 0; index < track->length; index++) track->draws[index] = read_number();
    }
}

/* The call that is drawing, with its callers, since it may lie in a helper. */
static Number place_in_generator(void) {
    void *calls[CALLERS];
    Number place = 0;
    int index, count = backtrace(calls, CALLERS);
    for (index = 0; index < count; index++) {
        Number offset = offset_in_generator((char *)calls[index]);
        if (offset) place = place * 1000003 + offset;
    }
    return place | 1;
}

static Number fresh(Number most, int is_size) {
    fresh_count++;
    if (max_draw && (!narrowed || fresh_count <= narrowed)) {
        Number doublings = fresh_count / WIDEN_EVERY;
        if (fresh_count > MAX_NARROW_DRAWS) _exit(1); /* Small draws cannot satisfy it. */
        if ((is_size || max_draw == 1) && doublings < 48 && max_draw << doublings <= most)
            most = (max_draw << doublings) - 1;
    }
    return most + 1 ? random_bits() % (most + 1) : random_bits();
}

static Number draw(Number most, int is_size, int is_raw) {
    struct Track *track = tracks;
    Number place, value;
    last_was_raw = 0;
    if (!record) return fresh(most, is_size);
    place = place_in_generator();
    while (track < tracks + track_count && track->place != place) track++;
    if (track < tracks + track_count && track->used < track->length)
        value = track->draws[track->used++];
    else
        value = fresh(most, is_size);
    /* Generators rely on a raw draw never being at its top, as in rand() / (float)RAND_MAX * n. */
    if (value > most) value = is_raw ? fresh(most, is_size) : most;
    fprintf(record, "%llu %llu\n", place, value);
    return value;
}

static void write_modulus(Number modulus) { fprintf(record, "%% %llu\n", modulus); }

#endif

/* A number from 0 to `most`. `is_size` says whether a small one makes for a small input. */
C_FUNCTION Number candycorn_draw(Number most, int is_size) { return draw(most, is_size, 0); }

/* A draw whose range the generator has yet to cut down, usually with %. */
C_FUNCTION Number candycorn_raw_draw(Number most) {
    Number value = draw(most, 1, 1);
    last_was_raw = 1;
    return value;
}

C_FUNCTION void candycorn_note_modulus(Number modulus) {
    if (record && last_was_raw && modulus) write_modulus(modulus);
    last_was_raw = 0;
}

/* Weak, since testlib and some generators define their own. */
C_FUNCTION __attribute__((weak)) int rand(void) NO_THROW { return candycorn_raw_draw(RAND_MAX); }
C_FUNCTION __attribute__((weak)) long random(void) NO_THROW { return candycorn_raw_draw(RAND_MAX); }
C_FUNCTION __attribute__((weak)) long lrand48(void) NO_THROW { return candycorn_raw_draw(RAND_MAX); }
C_FUNCTION __attribute__((weak)) double drand48(void) NO_THROW {
    return candycorn_draw(RAND_MAX, 0) / (RAND_MAX + 1.0);
}
