/* Runs a stage on either device, so that trees are built by one piece of code. */
#ifndef TW_PAIRS_RUN_STAGE_H
#define TW_PAIRS_RUN_STAGE_H

#include "pairs/tree/stages.h"
#include "primitive/workshop.h"

#define TW_STAGE_NAME(stage, cycles) TW_STAGE_##stage,
typedef enum tw_build_stage { TW_FOR_EACH_STAGE(TW_STAGE_NAME) } tw_build_stage;

tw_status tw_run_stage(tw_workshop *workshop, tw_build_stage stage, tw_build *build, int64_t first,
                       int64_t end);

#endif
