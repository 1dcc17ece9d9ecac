/* truewarp: exact parallel algorithms for NVIDIA GPUs and SIMD CPUs. This is the whole API.
 *
 * Results   are the same bits on every device, thread count, instruction set and variant.
 * Errors    come back as a tw_status, and tw_message() names the cause. After a failure the outputs
 *           are unspecified and the context is still usable. The library never prints or exits,
 *           though the OpenMP runtime does both if the system refuses it a thread.
 * Threads   A context serves one call at a time. Different contexts may work at once. Neither
 *           OpenMP nor CUDA survives fork(): in such a child, use one thread on the CPU.
 * Memory    The library keeps no pointer to your data after a call returns, except in work that it
 *           says it has queued. Pointers that it returns belong to it; each function says how long
 *           they last.
 * Growth    Structs of options and results start with `size`: initialise them with their TW_*_INIT
 *           macro. Later releases only append fields, to these and to the structs that the library
 *           returns, and may add values to any enum. tw_strings, tw_segments, tw_value and
 *           tw_scan_carry will not change. */
#ifndef TRUEWARP_H
#define TRUEWARP_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TW_VERSION "0.1.0"

#if defined(__GNUC__)
#define TW_API __attribute__((visibility("default")))
#else
#define TW_API
#endif

/* ---- Contexts ---- */

typedef enum tw_status {
    TW_OK = 0,
    TW_ERROR_ARGUMENT = 1,    /* a null pointer, a bad option, counts that do not agree */
    TW_ERROR_LIMIT = 2,       /* input past a stated limit */
    TW_ERROR_MEMORY = 3,      /* out of host or GPU memory */
    TW_ERROR_NO_GPU = 4,      /* no driver, no such GPU, or a build without kernels */
    TW_ERROR_GPU = 5,         /* the driver reported a failure */
    TW_ERROR_UNSUPPORTED = 6, /* the forced variant cannot do this job on this machine */
    TW_ERROR_MISMATCH = 7,    /* the self-test found a wrong answer */
    TW_CANCELLED = 8,         /* the progress callback asked to stop */
    TW_NO_PATH = 9,           /* from tw_viterbi, whose outputs are complete all the same */
    TW_ERROR_FILE = 10        /* from tw_tune: a profile could not be saved */
} tw_status;

typedef enum tw_device { TW_DEVICE_AUTO = 0, TW_DEVICE_CPU = 1, TW_DEVICE_CUDA = 2 } tw_device;

/* Where all the arrays of a call are, inputs and outputs. The structs that point at them are always
 * in host memory. */
typedef enum tw_memory { TW_MEMORY_HOST = 0, TW_MEMORY_GPU = 1 } tw_memory;

typedef struct tw_context tw_context;

/* The version of the library in use, which may be later than TW_VERSION. */
TW_API const char *tw_version(void);

/* Makes a context that chooses its own device and uses every CPU thread. It reads the user's tuning
 * profiles, if there are any, and does not touch the GPU. Returns NULL if memory runs out. */
TW_API tw_context *tw_create(void);

/* Waits for the work that the context has queued, and frees it and its pooled memory. Accepts NULL.
 */
TW_API void tw_destroy(tw_context *context);

/* Why the last call failed. After a success it is empty, or a warning: that TW_DEVICE_AUTO had to
 * give GPU work to the CPU, or that tw_tune found the machine busy. Lasts until the next call on
 * this context. */
TW_API const char *tw_message(const tw_context *context);

/* TW_DEVICE_CUDA starts GPU number `gpu` now, and fails if it cannot. TW_DEVICE_AUTO starts it only
 * for a job that it should end sooner than the CPU, the start and the copies included. A started
 * GPU stays ready whatever the device is set to later, and the context cannot then move to another.
 */
TW_API tw_status tw_set_device(tw_context *context, tw_device device, int gpu);

/* How many GPUs the driver lists: 0 if there is no driver that works. It starts none of them. */
TW_API int tw_gpu_count(void);

/* The most bytes of GPU memory that a later call takes for its work. With 0, as at first, that is
 * what is free at the time. A job in host memory that needs more is done in portions, with the same
 * results. TW_ERROR_MEMORY means that not even its smallest portion fits, or for arrays in GPU
 * memory the scratch that they need: docs/scale.md has both for each operation. */
TW_API tw_status tw_set_gpu_memory(tw_context *context, uint64_t bytes);

/* Tells TW_DEVICE_AUTO that each later computation is followed by `times` as much work of its kind,
 * which would share the cost of starting the GPU. It is 0 at first, and holds until it is set
 * again.
 */
TW_API tw_status tw_set_work_ahead(tw_context *context, double times);

#define TW_MAX_THREADS 1024

/* The most CPU threads a call may use. 0 restores the default, which follows OMP_NUM_THREADS. */
TW_API tw_status tw_set_threads(tw_context *context, int threads);

/* The CUstream or cudaStream_t on which calls on GPU memory run: NULL, the default stream, at
 * first. It must belong to the GPU's primary context, which is the one the CUDA runtime uses. */
TW_API tw_status tw_set_stream(tw_context *context, void *stream);

/* Called on the calling thread, about twenty times a second, during calls that last that long.
 * `fraction` is an estimate from 0 to 1 that never falls. Return non-zero to cancel the call.
 * The callback must not use the context. */
typedef int (*tw_progress_callback)(void *user, double fraction);

/* NULL removes the callback. */
TW_API tw_status tw_set_progress(tw_context *context, tw_progress_callback callback, void *user);

/* ---- GPU memory, for programs that do not link CUDA themselves ----
 * Each of these starts the GPU if need be. Copies are ordered on the context's stream, are complete
 * on return, and are staged so that ordinary host memory moves at close to the speed of the bus. */

TW_API tw_status tw_gpu_alloc(tw_context *context, size_t bytes, void **memory);
/* Accepts NULL. Call it before the context is destroyed. */
TW_API tw_status tw_gpu_free(tw_context *context, void *memory);
TW_API tw_status tw_gpu_upload(tw_context *context, void *gpu, const void *host, size_t bytes);
TW_API tw_status tw_gpu_download(tw_context *context, void *host, const void *gpu, size_t bytes);

/* ---- Edit distance ---- */

/* The most symbols in one string. */
#define TW_MAX_LENGTH 1000000000

typedef enum tw_edit_mode {
    TW_EDIT_GLOBAL = 0, /* the query against the whole target */
    TW_EDIT_PREFIX = 1, /* against the target's best prefix */
    TW_EDIT_INFIX = 2   /* against the target's best substring */
} tw_edit_mode;

/* Symbols match when they are equal, `iupac` aside: the library folds no case and decodes no text.
 */
typedef enum tw_symbols {
    TW_SYMBOLS_BYTES = 0, /* uint8_t */
    TW_SYMBOLS_UINT32 = 1 /* uint32_t: Unicode code points, or any other tokens */
} tw_symbols;

#define TW_NO_LIMIT INT64_MAX
/* The distance, start and end of a pair whose distance is above the limit. */
#define TW_OVER_LIMIT (-1)

typedef struct tw_edit_options {
    size_t size;
    tw_edit_mode mode;
    tw_symbols symbols;
    int64_t limit; /* the largest distance of interest; a low one saves time */
    /* Non-zero: a swap of two neighbours is one edit, if neither is edited again. This is the
     * optimal string alignment distance. */
    int swaps;
    /* Non-zero: symbols are bytes that hold IUPAC nucleotide codes, of either case, and match if
     * they share a base. U is T. Any other byte matches nothing. */
    int iupac;
} tw_edit_options;
#define TW_EDIT_OPTIONS_INIT                                                                       \
    { sizeof(tw_edit_options), TW_EDIT_GLOBAL, TW_SYMBOLS_BYTES, TW_NO_LIMIT, 0, 0 }

/* Strings laid end to end, as in Arrow's large binary type: string i is the symbols from offsets[i]
 * up to offsets[i + 1]. There are count + 1 offsets; they never fall, and need not start at 0.
 * Kernels read GPU memory in aligned 16-byte blocks, so they may touch, but never use, the bytes
 * that share a block with the first or the last symbol. */
typedef struct tw_strings {
    const void *symbols;
    const int64_t *offsets;
    int64_t count;
} tw_strings;

/* Arrays with an entry for each query. The query matches the target's symbols from start up to end.
 * Of equally good matches the one with the lowest end wins, and then the one with the highest
 * start. Infix starts cost a second, smaller pass. */
typedef struct tw_edit_results {
    size_t size;
    int64_t *distances;
    int64_t *starts; /* may be NULL */
    int64_t *ends;   /* may be NULL */
} tw_edit_results;
#define TW_EDIT_RESULTS_INIT                                                                       \
    { sizeof(tw_edit_results), NULL, NULL, NULL }

/* The unit-cost Levenshtein distance of query i to target i, or to the only target. `options` may
 * be NULL. On GPU memory the work is ordered on the context's stream. The results are complete on
 * return. */
TW_API tw_status tw_edit_batch(tw_context *context, tw_memory memory, const tw_strings *queries,
                               const tw_strings *targets, const tw_edit_options *options,
                               const tw_edit_results *results);

/* The same for one pair in host memory. Lengths count symbols. `options`, `start` and `end` may be
 * NULL. The plain global distance of two words needs no plan, and then leaves no steps. */
TW_API tw_status tw_edit(tw_context *context, const void *query, int64_t query_length,
                         const void *target, int64_t target_length, const tw_edit_options *options,
                         int64_t *distance, int64_t *start, int64_t *end);

/* ---- Alignment and search ----
 * These prepare their work on the host, so strings in GPU memory are first read back from there. */

/* tw_edit_batch, and for each pair a CIGAR such as "3=1X2I" of the query against the target's
 * symbols from start up to end: = is a match, X a substitution, I a symbol of the query alone and D
 * one of the target alone. Of equally good alignments it is the one that, traced from its end,
 * takes an I wherever it can, and else an = or X. A pair over the limit gets an empty CIGAR.
 * `swaps` is refused, since a CIGAR cannot express one. Memory is linear in the lengths.
 *
 * `cigars` is set to strings of bytes, without terminators, in host memory. They last until the
 * next tw_align on this context. */
TW_API tw_status tw_align(tw_context *context, tw_memory memory, const tw_strings *queries,
                          const tw_strings *targets, const tw_edit_options *options,
                          const tw_edit_results *results, tw_strings *cigars);

/* The most queries, and the most targets, of a matrix or a search. */
#define TW_MAX_STRINGS 1000000000

/* The distance of every query to every target: a row for each query, of unsigned integers of
 * `distance_size` bytes, which is 1, 2, 4 or 8. A distance above the limit is written as the limit
 * plus 1. If the lengths and the limit allow a value that the size cannot hold, the call is refused
 * with TW_ERROR_LIMIT. `options` may be NULL. The matrix is complete on return. */
TW_API tw_status tw_edit_matrix(tw_context *context, tw_memory memory, const tw_strings *queries,
                                const tw_strings *targets, const tw_edit_options *options,
                                size_t distance_size, void *distances);

/* A candidate is a query, a target and a strand, and in infix mode also an end: any position from 0
 * to the target's length, with the least distance of a substring that ends there. The hits are the
 * candidates that pass `limit` and `least_similarity`, and then `best` and `top`. */
typedef struct tw_search_options {
    size_t size;
    tw_edit_mode mode;
    tw_symbols symbols;
    int64_t limit;
    int swaps, iupac; /* as in tw_edit_options */
    /* From 0 to 1. The similarity is the double nearest to (length - distance) / length, or 1 for a
     * length of 0. The length is the query's, or in global mode the greater of the two. */
    double least_similarity;
    int64_t top; /* non-zero: only this many of each query's nearest */
    int best;    /* non-zero: only those at each query's lowest distance */
    /* Non-zero: also try each query's reverse complement. Symbols are bytes. IUPAC codes keep their
     * case, and other bytes are their own complements. */
    int both_strands;
    int starts; /* non-zero: report starts and ends. Infix ends are always reported */
    int cigars; /* non-zero: report those, and CIGARs as tw_align makes them */
    /* Only so many queries are sought, from this one on; a count of 0 takes all the rest. Hits keep
     * their indices, and without targets the other queries are still met. So callers can share out
     * a search of the queries among themselves. */
    int64_t first_query, query_count;
} tw_search_options;
#define TW_SEARCH_OPTIONS_INIT                                                                     \
    {                                                                                              \
        sizeof(tw_search_options), TW_EDIT_GLOBAL, TW_SYMBOLS_BYTES, TW_NO_LIMIT, 0, 0, 0, 0, 0,   \
            0, 0, 0, 0, 0                                                                          \
    }

/* Some hits, as arrays in host memory with an entry for each. On the reverse strand it is the
 * query's reverse complement that matches the target from start up to end, and that the CIGAR
 * describes. Of several starts a hit has the highest, and in prefix mode of several ends the
 * lowest.
 */
typedef struct tw_hits {
    int64_t count;
    const int64_t *queries, *targets, *distances;
    const uint8_t *reversed;      /* 1 on the reverse strand, else 0 */
    const int64_t *starts, *ends; /* NULL unless they are reported */
    tw_strings cigars;            /* without terminators; its count is 0 unless they are reported */
} tw_hits;

/* Called on the calling thread, with at least one hit. The arrays last until it returns. Return
 * non-zero to cancel the search. The callback must not use the context. */
typedef int (*tw_hit_callback)(void *user, const tw_hits *hits);

/* Compares every query with every target, and hands the hits to `callback`, a block at a time. They
 * come in the order of the query; then, with `top` or `best`, the distance; then the target, the
 * forward strand first, and the end. `top` keeps the first in that order. Beside the strings,
 * memory follows a block of hits, or one query's if they are more.
 *
 * If `targets` is NULL, the queries are compared with each other. In global mode without `top` or
 * `best` each pair then comes once, with its earlier string as the query. Otherwise the two sides
 * of a pair can differ, so each query meets all the others. `options` may be NULL. */
TW_API tw_status tw_search(tw_context *context, tw_memory memory, const tw_strings *queries,
                           const tw_strings *targets, const tw_search_options *options,
                           tw_hit_callback callback, void *user);

/* ---- Arrays of numbers: what scan, compaction and sorting share ----
 * Arrays are aligned to their type and have from 0 to 2^48 items. An output may be the very array
 * that its function says it may be; any other overlap is refused. Only the start of a compaction's
 * output can be checked, since its length is not yet known. `options` may be NULL.
 *
 * On GPU memory these functions queue their work on the context's stream and return without waiting
 * for it, so the arrays must last until the stream gets there. Only the first use of a kernel,
 * which loads it, may wait. A failure on the GPU shows when the stream is next waited for. */

typedef enum tw_type {
    TW_INT32 = 0,
    TW_UINT32 = 1,
    TW_FLOAT32 = 2,
    TW_INT64 = 3,
    TW_UINT64 = 4,
    TW_FLOAT64 = 5
} tw_type;

/* Cuts an array into segments, each of which is worked on alone. Segment i runs from offsets[i] up
 * to offsets[i + 1]. There are count + 1 offsets: the first is 0, the last is the length of the
 * array, and none falls. NULL offsets and a count of 0 leave the array whole.
 *
 * Bad offsets in host memory are refused. In GPU memory that would take a wait: there they give
 * unspecified outputs, but touch nothing outside the arrays. */
typedef struct tw_segments {
    const int64_t *offsets;
    int64_t count;
} tw_segments;

/* ---- Scan ---- */

/* Integer sums wrap. Float sums are accumulated in float64, in the one order that docs/scan.md
 * gives. The minimum and maximum take -0 to be below +0, and are NaN from the first NaN on. Every
 * NaN that a scan writes is the positive quiet one. */
typedef enum tw_scan_op { TW_SCAN_SUM = 0, TW_SCAN_MIN = 1, TW_SCAN_MAX = 2 } tw_scan_op;

/* How far a scan has come whose input arrives in parts. Its content is the library's. */
typedef struct tw_scan_carry {
    uint64_t state[66];
} tw_scan_carry;
#define TW_SCAN_CARRY_INIT                                                                         \
    {                                                                                              \
        { 0 }                                                                                      \
    }

typedef struct tw_scan_options {
    size_t size;
    tw_scan_op op;
    /* Non-zero leaves each input out of its own output. A segment then starts with 0 for a sum, and
     * with the type's highest value for a minimum or its lowest for a maximum: for floats, an
     * infinity. */
    int exclusive;
    tw_segments segments;
    /* NULL, or for arrays in host memory: the call goes on where the last one with this carry
     * ended, and the outputs are the bits of one call on all the parts. They must have one type and
     * operator, and may have any lengths, of which a constant power of two is the fastest. A part's
     * first segment continues the last one before it, so let it be empty to start anew. A call that
     * fails leaves the carry as it was. */
    tw_scan_carry *carry;
} tw_scan_options;
#define TW_SCAN_OPTIONS_INIT                                                                       \
    { sizeof(tw_scan_options), TW_SCAN_SUM, 0, {NULL, 0}, NULL }

/* Output i is the sum, minimum or maximum of the inputs up to i. `output` may be `input`. */
TW_API tw_status tw_scan(tw_context *context, tw_memory memory, tw_type type, int64_t count,
                         const void *input, void *output, const tw_scan_options *options);

/* ---- Compaction ---- */

/* Comparisons are C's: -0 equals +0, and a NaN passes only TW_KEEP_NOT_EQUAL. */
typedef enum tw_keep {
    TW_KEEP_NOT_EQUAL = 0,
    TW_KEEP_EQUAL = 1,
    TW_KEEP_LESS = 2,
    TW_KEEP_LESS_EQUAL = 3,
    TW_KEEP_GREATER = 4,
    TW_KEEP_GREATER_EQUAL = 5,
    TW_KEEP_MASK = 6
} tw_keep;

typedef union tw_value {
    uint64_t uint64;
    int64_t int64;
    double float64;
    uint32_t uint32;
    int32_t int32;
    float float32;
} tw_value;

/* As initialised, these keep what is not zero. */
typedef struct tw_compact_options {
    size_t size;
    tw_keep keep;
    int partition;       /* non-zero: what is not kept follows what is, also in its input order */
    tw_value value;      /* what to compare with: set the member of the input's type */
    const uint8_t *mask; /* for TW_KEEP_MASK alone: a byte for each input, non-zero to keep it */
} tw_compact_options;
#define TW_COMPACT_OPTIONS_INIT                                                                    \
    { sizeof(tw_compact_options), TW_KEEP_NOT_EQUAL, 0, {0}, NULL }

/* Only `*kept` entries of an array are written, or all of them in a partition. With neither array,
 * the call just counts. */
typedef struct tw_compact_results {
    size_t size;
    int64_t *kept;    /* how many; like every output, in GPU memory if the input is */
    void *values;     /* may be NULL */
    int64_t *indices; /* where in the input they were; may be NULL */
} tw_compact_results;
#define TW_COMPACT_RESULTS_INIT                                                                    \
    { sizeof(tw_compact_results), NULL, NULL, NULL }

/* Keeps the inputs that pass a test, in their order. `input` may be NULL if a mask decides and no
 * values are wanted. */
TW_API tw_status tw_compact(tw_context *context, tw_memory memory, tw_type type, int64_t count,
                            const void *input, const tw_compact_options *options,
                            const tw_compact_results *results);

/* ---- Sorting ----
 * In both directions equal keys keep their input order, -0 equals +0, and every NaN comes last.
 * Keys are moved, never changed. `sorted` may be `keys`. */

typedef struct tw_sort_options {
    size_t size;
    int descending;
    tw_segments segments;
} tw_sort_options;
#define TW_SORT_OPTIONS_INIT                                                                       \
    {                                                                                              \
        sizeof(tw_sort_options), 0, {                                                              \
            NULL, 0                                                                                \
        }                                                                                          \
    }

TW_API tw_status tw_sort(tw_context *context, tw_memory memory, tw_type type, int64_t count,
                         const void *keys, void *sorted, const tw_sort_options *options);

/* Each key takes a value of 4 or 8 bytes with it. `sorted_values` may be `values`, and `sorted` may
 * be NULL. */
TW_API tw_status tw_sort_pairs(tw_context *context, tw_memory memory, tw_type type, int64_t count,
                               const void *keys, void *sorted, size_t value_size,
                               const void *values, void *sorted_values,
                               const tw_sort_options *options);

/* Sorted key i is keys[indices[i]]: with segments too, indices count from the start of the array.
 * `sorted` may be NULL. */
TW_API tw_status tw_sort_indices(tw_context *context, tw_memory memory, tw_type type, int64_t count,
                                 const void *keys, void *sorted, int64_t *indices,
                                 const tw_sort_options *options);

/* ---- Pair counts on the sky ----
 * Angles are in degrees. docs/pairs.md defines the bin of a pair and the rounding of weights. */

#define TW_MAX_POINTS 2000000000 /* in a catalogue */
#define TW_MAX_WEIGHT 1e100      /* in magnitude; a catalogue's largest is 0 or at least 1e-100 */
#define TW_MAX_BINS 100000
#define TW_MAX_PATCHES 10000
#define TW_MAX_PATCH_BINS 10000000 /* patches times bins */

/* A point that breaks the rules here is refused, with its index. */
typedef struct tw_catalogue {
    size_t size;
    int64_t count;
    const double *ra;       /* any finite angle */
    const double *dec;      /* from -90 to 90 */
    const double *weights;  /* of either sign, or zero; NULL makes each 1 */
    const int32_t *patches; /* from 0 to the number of patches - 1; unused if that number is 0 */
} tw_catalogue;
#define TW_CATALOGUE_INIT                                                                          \
    { sizeof(tw_catalogue), 0, NULL, NULL, NULL, NULL }

typedef struct tw_pair_options {
    size_t size;
    /* bins + 1 rising angles from 0 to 180. Bin b runs from edges[b] up to edges[b + 1], and
     * includes that end only if it is 180. */
    const double *edges;
    int bins;
    int patches; /* how many the jackknife has, or 0 for no jackknife */
} tw_pair_options;
#define TW_PAIR_OPTIONS_INIT                                                                       \
    { sizeof(tw_pair_options), NULL, 0, 0 }

/* Each array has 1 + patches rows, and may be NULL. Row 0 is for all points, and row 1 + p for all
 * but those of patch p. */
typedef struct tw_pair_counts {
    size_t size;
    int64_t *pairs;   /* a row has the number of pairs in each bin */
    double *weighted; /* a row has, for each bin, the sum of the products of its pairs' weights */
    double *norms;    /* a row has one number: that sum over all pairs, in a bin or not */
} tw_pair_counts;
#define TW_PAIR_COUNTS_INIT                                                                        \
    { sizeof(tw_pair_counts), NULL, NULL, NULL }

/* Counts the pairs of a point of `first` and a point of `second`, even if those are one catalogue.
 * If `second` is NULL, counts each pair of two points of `first` once. `memory` says where the
 * catalogues' arrays are: the edges and the counts are always in host memory. On GPU memory the
 * work is ordered on the context's stream. The counts are complete on return. */
TW_API tw_status tw_count_pairs(tw_context *context, tw_memory memory, const tw_catalogue *first,
                                const tw_catalogue *second, const tw_pair_options *options,
                                const tw_pair_counts *counts);

/* A count can be made in parts, by several processes or at several times. Parts give exact totals:
 * an array of 64-bit words that holds no pointers, and may be sent or stored as integers. Later
 * releases accept them. All zeros are the totals of no parts. This gives the number of words. */
TW_API tw_status tw_pair_totals_length(tw_context *context, const tw_pair_options *options,
                                       int64_t *length);

/* Cuts the count of tw_count_pairs, for catalogues in host memory, into `parts` parts of about
 * equal work, and writes the totals of those from `from` up to `to`. Which pairs these are depends
 * only on the catalogues, the options and the fractions from / parts and to / parts. So calls may
 * differ in `parts`, and in everything that a context sets. Each call checks all the points. */
TW_API tw_status tw_count_pair_parts(tw_context *context, const tw_catalogue *first,
                                     const tw_catalogue *second, const tw_pair_options *options,
                                     int64_t from, int64_t to, int64_t parts, uint64_t *totals);

/* Adds `more` to `totals`. Any order of additions gives the same words. Totals of other options are
 * refused, as are, by their sizes and a sample of their points, those of other catalogues; `totals`
 * is then unchanged. */
TW_API tw_status tw_add_pair_totals(tw_context *context, const tw_pair_options *options,
                                    uint64_t *totals, const uint64_t *more);

/* Writes the counts that tw_count_pairs would. Refuses totals that lack a part or have one twice.
 */
TW_API tw_status tw_finish_pair_totals(tw_context *context, const tw_pair_options *options,
                                       const uint64_t *totals, const tw_pair_counts *counts);

/* Arrays in host memory, any of which may be NULL. What cannot be estimated is NaN: w where RR or
 * a norm is 0, and the errors where that is so with any one patch left out, or with under two
 * patches. */
typedef struct tw_correlation {
    size_t size;
    double *w;          /* in rows, as the counts are */
    double *errors;     /* for each bin, the jackknife's standard error */
    double *covariance; /* bins x bins */
} tw_correlation;
#define TW_CORRELATION_INIT                                                                        \
    { sizeof(tw_correlation), NULL, NULL, NULL }

/* The Landy-Szalay estimate w = (DD - DR - RD + RR) / RR, with each count divided by its norm. The
 * counts were made with `options`, and have `weighted` and `norms`. For an autocorrelation `rd` is
 * NULL, which stands for `dr`. Every patch is a sample of the jackknife, even an empty one. */
TW_API tw_status tw_landy_szalay(tw_context *context, const tw_pair_options *options,
                                 const tw_pair_counts *dd, const tw_pair_counts *dr,
                                 const tw_pair_counts *rd, const tw_pair_counts *rr,
                                 const tw_correlation *correlation);

/* Finds the centres of `patches` compact patches by k-means on the positions of a catalogue in host
 * memory. Each centre is one of its points, so there must be as many distinct positions as patches.
 * The same catalogue and seed always give the same centres. */
TW_API tw_status tw_find_patches(tw_context *context, const tw_catalogue *catalogue, int patches,
                                 uint64_t seed, double *centre_ra, double *centre_dec);

/* Gives each point of a catalogue in host memory the number of the nearest centre, or the lowest of
 * several that are as near. */
TW_API tw_status tw_assign_patches(tw_context *context, const tw_catalogue *catalogue, int patches,
                                   const double *centre_ra, const double *centre_dec,
                                   int32_t *labels);

/* ---- The (max, +) matrix product ---- */

/* c[i][j] is the largest of a[i][k] + b[k][j]. The matrices are in row-major order, without gaps:
 * `a` is rows x depth, `b` is depth x columns, and `c`, which overlaps neither, is rows x columns.
 * Each size is below 2^31. The type is TW_INT32, TW_FLOAT32 or TW_FLOAT64.
 *
 * Integer sums wrap, so let -2^30 stand for minus infinity, and raise results to it before you
 * multiply them again. A float sum that is NaN is left out, and a zero is written as +0. The
 * largest of no sums is INT32_MIN, or minus infinity. On GPU memory the work is queued, as a scan's
 * is. */
TW_API tw_status tw_max_plus(tw_context *context, tw_memory memory, tw_type type, int64_t rows,
                             int64_t columns, int64_t depth, const void *a, const void *b, void *c);

/* ---- Viterbi decoding ----
 * A score is the natural logarithm of a probability, or any other number to be added along a path:
 * nothing need be normalised. docs/viterbi.md defines the rounding of scores and the best path. */

#define TW_MAX_STATES 32768
#define TW_MAX_SYMBOLS 100000000
#define TW_MAX_FEATURES 100000
/* A score at or below minus this is forbidden, as probability 0 is. One at or above it is refused,
 * as NaN and negative probabilities are. */
#define TW_MAX_SCORE 1e9

/* A hidden Markov model. Matrices are in row-major order. */
typedef struct tw_hmm {
    size_t size;
    int states;
    tw_type type; /* of all its arrays: TW_FLOAT64 or TW_FLOAT32 */
    int logs; /* non-zero: start, transitions, end and emissions hold scores, not probabilities */
    const void *start;       /* for each state; NULL makes each score 0 */
    const void *transitions; /* [from][to] */
    const void *end;         /* for each state; NULL makes each score 0 */

    /* For observations that are symbols, and otherwise unused. */
    int symbols;
    const void *emissions; /* [state][symbol] */

    /* For observations that are features: Gaussians with diagonal covariance. */
    int features;
    const void *means;     /* [state][feature] */
    const void *variances; /* [state][feature], each from 1e-300 to 1e300 */
} tw_hmm;
#define TW_HMM_INIT                                                                                \
    { sizeof(tw_hmm), 0, TW_FLOAT64, 0, NULL, NULL, NULL, 0, NULL, 0, NULL, NULL }

/* What is observed at each step. */
typedef enum tw_observed {
    TW_OBSERVED_SYMBOLS = 0,     /* an int32_t: the index of a symbol */
    TW_OBSERVED_BYTES = 1,       /* the same in a uint8_t */
    TW_OBSERVED_FEATURES = 2,    /* a number for each feature */
    TW_OBSERVED_LIKELIHOODS = 3, /* a probability for each state */
    TW_OBSERVED_SCORES = 4       /* a score for each state */
} tw_observed;

/* The symbol for missing data, which every state emits with a score of 0. In a byte it is 255,
 * unless the model has a symbol with that index. */
#define TW_MISSING (-1)

typedef struct tw_observations {
    size_t size;
    tw_observed kind;
    tw_type type;  /* of features, likelihoods or scores: TW_FLOAT64 or TW_FLOAT32 */
    int64_t steps; /* of all sequences together, up to 2^40 */
    const void *values;
    tw_segments sequences; /* as initialised, there is one. Bad offsets are refused in any memory */
} tw_observations;
#define TW_OBSERVATIONS_INIT                                                                       \
    {                                                                                              \
        sizeof(tw_observations), TW_OBSERVED_SYMBOLS, TW_FLOAT64, 0, NULL, {                       \
            NULL, 0                                                                                \
        }                                                                                          \
    }

/* The grid to which scores are rounded before paths are compared. */
typedef enum tw_grid {
    TW_GRID_AUTO = 0,  /* coarse if the model, the likelihoods or the scores are TW_FLOAT32 */
    TW_GRID_FINE = 1,  /* 2^-32 */
    TW_GRID_COARSE = 2 /* 2^-20, which is faster with many states */
} tw_grid;

typedef struct tw_viterbi_options {
    size_t size;
    tw_grid grid;
    /* The most bytes for the trellis and its checkpoints, on the device that decodes. 0 stands for
     * 2 GiB. It never changes a result. One too small for the fast variants is TW_ERROR_LIMIT on
     * the GPU, and on the CPU leaves the far slower reference. */
    uint64_t memory_budget;
} tw_viterbi_options;
#define TW_VITERBI_OPTIONS_INIT                                                                    \
    { sizeof(tw_viterbi_options), TW_GRID_AUTO, 0 }

/* Any of the arrays may be NULL, and none may overlap another of the call. An empty sequence has
 * the empty path, with a score of 0. */
typedef struct tw_viterbi_results {
    size_t size;
    void *paths;       /* a state for each step; all bits are set in a sequence without a path */
    size_t state_size; /* the bytes of a state in `paths`: 4, 2, or for up to 256 states 1 */
    /* For each sequence, the sum of its path's unrounded scores, or minus infinity. */
    double *log_probabilities;
    /* For each sequence, -1 if it has a path. If not, the first of its steps at which every state
     * is forbidden, or its length if only the end scores forbid them. */
    int64_t *dead_ends;
} tw_viterbi_results;
#define TW_VITERBI_RESULTS_INIT                                                                    \
    { sizeof(tw_viterbi_results), NULL, 4, NULL, NULL }

/* Finds the best path through each sequence. Ties go to the lowest state, at the last step and then
 * at each step before. If some sequences have no path, the others are still decoded: the call
 * returns TW_NO_PATH, and the message names the first of them and its dead end. `options` may be
 * NULL. On GPU memory, where the model's arrays are too, the work is ordered on the context's
 * stream. The results are complete on return. Each call checks and rounds the model, so give it
 * many short sequences together. */
TW_API tw_status tw_viterbi(tw_context *context, tw_memory memory, const tw_hmm *model,
                            const tw_observations *observations, const tw_viterbi_options *options,
                            const tw_viterbi_results *results);

/* ---- Tuning ----
 * It is never needed, and never changes a result. A profile that is damaged or foreign is passed
 * over, and tw_get_info says why. */

typedef struct tw_tune_options {
    size_t size;
    int thorough;   /* non-zero: also time the most promising variants of every operation */
    double seconds; /* about how long thorough tuning takes in all, up to a day; 0 stands for 100 */
} tw_tune_options;
#define TW_TUNE_OPTIONS_INIT                                                                       \
    { sizeof(tw_tune_options), 0, 0 }

/* Measures the CPU, on the context's threads, and the GPU, unless there is none or the device is
 * TW_DEVICE_CPU. That takes a few seconds. The context then plans with the results, which replace
 * the profiles of those devices in its folder. After a failure the files are as they were, or
 * complete, and the context may keep part of the results: tw_set_profile_folder drops them.
 * `options` may be NULL. */
TW_API tw_status tw_tune(tw_context *context, const tw_tune_options *options);

/* Forgets what the context has measured or read, and reads the profiles in `folder`, where tw_tune
 * then saves them. With NULL none are read or saved. A new context has $XDG_CACHE_HOME/truewarp, or
 * else $HOME/.cache/truewarp. */
TW_API tw_status tw_set_profile_folder(tw_context *context, const char *folder);

/* ---- Looking inside ----
 * The names of variants, parameters and constants, and the wording of steps may change between
 * releases. */

typedef struct tw_info {
    const char *instruction_set; /* the widest that this CPU runs */
    int threads;
    const char *gpu_architectures; /* what the kernels were compiled for; empty if they were not */
    const char *gpu_name;          /* NULL if no GPU is in use; the fields below are then 0 */
    const char *gpu_problem;       /* why not; NULL if one is */
    int gpu_index;
    int gpu_capability; /* 90 for compute capability 9.0 */
    int gpu_multiprocessors;
    uint64_t gpu_bytes;
    uint64_t gpu_pool_peak_bytes; /* the most that this context's pool has taken from the driver */
    const char *profile_folder;   /* NULL if there is none */
    const char *cpu_profile, *gpu_profile; /* the paths of those in use, or NULL */
    /* Why a profile, or a part of it, is not in use; otherwise NULL. */
    const char *cpu_profile_problem, *gpu_profile_problem;
} tw_info;

/* Describes the machine, starting the GPU unless the device is TW_DEVICE_CPU. Lasts until the next
 * call on this context. */
TW_API const tw_info *tw_get_info(tw_context *context);

/* One step of the last computation: a kernel, a copy, or the start of the GPU. */
typedef struct tw_step {
    const char *name;  /* for a kernel, its variant and parameters as tw_force_variant takes them */
    const char *work;  /* "pairs=1 rows=16499 columns=16569", "bytes=33068" */
    const char *bound; /* what the model expects to limit it: "latency", "issue rate", ... */
    tw_device device;
    double predicted_seconds;
    double seconds; /* for work that was only queued on the caller's stream, the time to queue it */
} tw_step;

/* Step `index` of the last computation, or NULL past the end. Lasts until the next call on this
 * context. */
TW_API const tw_step *tw_get_step(tw_context *context, int index);

/* Non-zero makes later computations keep the candidates of their steps, which takes some tens of
 * microseconds for each. TW_DEVICE_AUTO's choice of the device then shows as a step too. */
TW_API tw_status tw_set_explain(tw_context *context, int explain);

/* A way in which a step could have been done. */
typedef struct tw_candidate {
    const char *name, *bound; /* as in tw_step */
    tw_device device;
    double predicted_seconds;
    int chosen;
} tw_candidate;

/* Candidate `index` of a step of the last computation, or NULL past the end. They come fastest
 * first: the best setting of each variant, and those close to the best of all. Lasts until the next
 * call on this context. */
TW_API const tw_candidate *tw_get_candidate(tw_context *context, int step, int index);

/* A number that the cost model knows of the machine. */
typedef struct tw_constant_info {
    const char *name;
    tw_device device;
    double value;
    const char *source; /* "reported" by the device, "measured" by tuning, or "assumed" */
} tw_constant_info;

/* Constant `index`, or NULL past the end. Lasts until the next call on this context. */
TW_API const tw_constant_info *tw_get_constant(tw_context *context, int index);

typedef struct tw_variant_info {
    const char *operation;
    const char *name;
    const char *parameters; /* "words=1|2|4,ends=1|2" */
    tw_device device;
    int available; /* whether this machine runs it, with the context's device setting */
} tw_variant_info;

/* Variant `index` of all operations, or NULL past the end. Starts the GPU as tw_get_info does.
 * Lasts until the next call on this context. */
TW_API const tw_variant_info *tw_get_variant(tw_context *context, int index);

/* Makes later calls of `operation` ("edit", "align", "search", "viterbi", "maxplus", "pairs",
 * "scan", "compact" or "sort") use one variant, for tests and measurements: "avx2-strips",
 * "cuda-wavefront:words=2,ends=1", "avx2-pipeline:threads=4". The planner still chooses the
 * parameters that are left out. A NULL `variant` frees the operation again. */
TW_API tw_status tw_force_variant(tw_context *context, const char *operation, const char *variant);

typedef enum tw_verdict { TW_PASSED = 0, TW_FAILED = 1, TW_SKIPPED = 2 } tw_verdict;

/* `checks` counts the batches compared. `detail` explains a failure or a skip, or is empty. */
typedef void (*tw_selftest_callback)(void *user, const tw_variant_info *variant, tw_verdict verdict,
                                     int checks, const char *detail);

/* Compares every variant with the plain reference on input drawn from `seed`, and reports each to
 * `callback`, which may be NULL. Variants that the machine or the context's device setting rule out
 * are skipped. Returns TW_ERROR_MISMATCH if any failed. */
TW_API tw_status tw_selftest(tw_context *context, uint64_t seed, tw_selftest_callback callback,
                             void *user);

#ifdef __cplusplus
}
#endif

#endif
