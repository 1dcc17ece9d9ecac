/* A call of scan, compaction or sort as data, so that tests can repeat it in other ways. */
#ifndef TESTS_CALL_H
#define TESTS_CALL_H

#include "primitive/types.h"
#include "support.h"

enum { INPUT, EXTRA, OFFSETS, OUTPUT, SECOND, KEPT, ARRAYS };

/* Serves as an answer when it is in host memory and its outputs hold what the call should write. */
typedef struct call {
    const char *operation;
    tw_type type;
    bool exclusive, partition, descending;
    int64_t count;
    union {
        struct {
            const void *input;
            const void *extra; /* the mask, or the values that go with keys */
            const int64_t *offsets;
            const void *output;
            const void *second; /* the indices, or the sorted values */
            const int64_t *kept;
        };
        void *arrays[ARRAYS];
    };
    int64_t segments;
    tw_value value;
    tw_scan_op op;
    tw_keep keep;
    tw_memory memory;
    int value_size; /* 0 unless keys take values with them */
} call;

/* The room that an array needs, if the call has it. */
size_t array_bytes(const call *job, int array);

tw_status run_call(tw_context *on, const call *job);

/* A copy of the answer's call in `memory`, with guard bytes around each array. It is reset. */
call place_call(const call *answer, tw_memory memory);
/* Gives a placed call the inputs of `answer`, or fills its outputs with guard bytes. */
void write_inputs(const call *placed, const call *answer);
void clear_outputs(const call *placed);
/* Checks the guards, and frees the arrays. */
void remove_call(const call *placed);

/* Fails unless the outputs equal the answer's, and are untouched past their ends. */
void assert_outputs(const call *placed, const call *answer, const char *variant);

/* Checks each variant that takes the call, of which there must be one. */
void assert_answer_in(const call *answer, tw_memory memory);
/* The same in each kind of memory that the context's device works on. */
void assert_answer(const call *answer);

#endif
