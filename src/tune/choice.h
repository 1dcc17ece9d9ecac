/* Finding the cheapest variant and setting for one problem on one device. */
#ifndef TW_TUNE_CHOICE_H
#define TW_TUNE_CHOICE_H

#include "tune/variant.h"

typedef struct tw_question {
    const tw_context *context;
    const tw_machine *machine;
    const tw_operation *operation;
    tw_device device;
    const void *problem;
    const tw_plan *forced; /* may be NULL; its zeros are left open */
    double good_enough;    /* seconds: the first plan found that takes fewer will do */
} tw_question;

/* If no variant can do the problem, the plan has none, and its time is infinite. */
tw_plan tw_choose_plan(const tw_question *question);

/* Keeps a list of at most `room` plans in order. Returns its new length. */
int tw_insert_plan(tw_plan *list, int count, int room, const tw_plan *plan);

enum { TW_MAX_CANDIDATES = 32 };

/* Predicts every setting. Lists, cheapest first, the best of each variant and those that come close
 * to the best of all. Returns how many they are. */
int tw_list_candidates(const tw_question *question, tw_plan candidates[TW_MAX_CANDIDATES]);

#endif
