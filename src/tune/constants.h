/* The constants of a machine by name, and what they are taken to be until they are measured. */
#ifndef TW_TUNE_CONSTANTS_H
#define TW_TUNE_CONSTANTS_H

#include "tune/machine.h"

typedef struct tw_constant {
    const char *name; /* NULL after the last */
    size_t offset;    /* in a tw_machine */
    tw_device device;
    bool whole;    /* an int, not a double */
    bool reported; /* by the device, not measured */
    double typical;
} tw_constant;

extern const tw_constant tw_constants[];

/* For sets of constants. */
static inline uint64_t tw_bit_of(const tw_constant *constant) {
    return UINT64_C(1) << (constant - tw_constants);
}

double tw_constant_value(const tw_machine *machine, const tw_constant *constant);
void tw_set_constant(tw_machine *machine, const tw_constant *constant, double value);

/* Whether some machine could have the value. Models are sound for all such values. */
bool tw_is_plausible(const tw_constant *constant, double value);

/* Gives a device typical constants, and those that follow from its reported properties. A GPU that
 * is not started is taken to be a large one. */
void tw_assume_constants(const tw_context *context, tw_device device, tw_machine *machine);

/* Overwrites the reported constants alone. Launches rely on them, so no file has the last word. */
void tw_report_constants(const tw_context *context, tw_machine *machine);

#endif
