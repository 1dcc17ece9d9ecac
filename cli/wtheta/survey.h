/* The catalogues of a run, with their patches, as the library takes them. */
#ifndef CLI_WTHETA_SURVEY_H
#define CLI_WTHETA_SURVEY_H

#include "wtheta/arguments.h"

typedef struct {
    catalogue files[ROLES]; /* one that is not given has no name */
    int32_t *labels[ROLES]; /* from 0 to patches - 1; NULL without patches */
    int patches;
} survey;

survey read_survey(tw_context *context, const wtheta_arguments *arguments);
void free_survey(survey *all);

tw_catalogue points_of(const survey *all, role which);

#endif
