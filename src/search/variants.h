/* The search operation, whose problem is a tw_search_problem, and the functions in its table. */
#ifndef TW_SEARCH_VARIANTS_H
#define TW_SEARCH_VARIANTS_H

#include "search/filters.h"

enum { TW_SEARCH_MOST_QUERIES = 1 << 17 }; /* of a block */

extern const tw_operation tw_search_operation;
extern const tw_test_cases tw_search_test_cases;
extern const tw_exercises tw_search_exercises;

/* The cheapest plan that is no sieve. */
tw_plan tw_search_plan_unsieved(const tw_search_problem *problem, tw_device device);

tw_predictor tw_search_predict_reference, tw_search_predict_sweep, tw_search_predict_pairs,
    tw_search_predict_sieve, tw_search_predict_cuda_sweep, tw_search_predict_cuda_pairs,
    tw_search_predict_cuda_sieve;
tw_runner tw_search_run_reference, tw_search_run_pairs, tw_search_run_sieve,
    tw_search_run_cuda_sweep;

#define TW_SEARCH_DECLARE(name, isa) tw_runner tw_search_run_sweep_##name;
TW_FOR_EACH_ISA(TW_SEARCH_DECLARE)
#undef TW_SEARCH_DECLARE

#endif
