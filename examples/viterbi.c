/* Viterbi decoding from C: when did the casino use its loaded die, in each of two games?
 *
 *   cc examples/viterbi.c -Iinclude -Lbuild -ltruewarp -o viterbi
 *   LD_LIBRARY_PATH=build ./viterbi
 */
#include <stdio.h>
#include <truewarp.h>

enum { STATES = 2, FACES = 6, GAMES = 2, ROLLS = 50 };

int main(void) {
    const double start[STATES] = {0.5, 0.5};
    const double transitions[STATES][STATES] = {{0.95, 0.05}, {0.1, 0.9}};
    const double emissions[STATES][FACES] = {{1. / 6, 1. / 6, 1. / 6, 1. / 6, 1. / 6, 1. / 6},
                                             {0.1, 0.1, 0.1, 0.1, 0.1, 0.5}};
    tw_hmm model = TW_HMM_INIT;
    model.states = STATES;
    model.start = start;
    model.transitions = transitions;
    model.symbols = FACES;
    model.emissions = emissions;

    /* The games lie end to end. Nobody saw one of the rolls. */
    const char rolls[ROLLS + 1] = "31524136666?6656662413524152"
                                  "6663666612453142531425";
    const int64_t offsets[GAMES + 1] = {0, 28, ROLLS};
    int32_t faces[ROLLS];
    for (int i = 0; i < ROLLS; i++)
        faces[i] = rolls[i] == '?' ? TW_MISSING : rolls[i] - '1';
    tw_observations observations = TW_OBSERVATIONS_INIT;
    observations.steps = ROLLS;
    observations.values = faces;
    observations.sequences = (tw_segments){offsets, GAMES};

    int32_t paths[ROLLS];
    double log_probabilities[GAMES];
    tw_viterbi_results results = TW_VITERBI_RESULTS_INIT;
    results.paths = paths;
    results.log_probabilities = log_probabilities;

    tw_context *context = tw_create();
    const int failed =
        !context || tw_viterbi(context, TW_MEMORY_HOST, &model, &observations, NULL, &results);
    if (failed)
        fprintf(stderr, "%s\n", tw_message(context));
    for (int game = 0; !failed && game < GAMES; game++) {
        printf("%.*s\n", (int)(offsets[game + 1] - offsets[game]), rolls + offsets[game]);
        for (int64_t i = offsets[game]; i < offsets[game + 1]; i++)
            putchar(paths[i] ? 'L' : '.');
        printf(" %.3f\n", log_probabilities[game]);
    }
    tw_destroy(context);
    return failed;
}
