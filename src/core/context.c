#include "core/context.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void tw_set_message(tw_context *context, const char *format, ...) {
    char message[TW_MESSAGE_SIZE]; /* the old message may be among the arguments */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(context->message, message, sizeof message);
}

tw_status tw_read_struct(tw_context *context, const char *name, void *known, const void *given,
                         size_t first_size) {
    if (!given)
        return TW_OK;
    size_t size = *(const size_t *)given;
    if (size < first_size || size > *(const size_t *)known)
        return TW_FAIL(context, TW_ERROR_ARGUMENT,
                       "%s has size %zu: it was not set with its INIT macro, or comes from a later "
                       "version than " TW_VERSION,
                       name, size);
    memcpy(known, given, size);
    return TW_OK;
}

tw_status tw_check_count(tw_context *context, const char *what, int64_t count, int64_t least,
                         int64_t most) {
    if (count >= least && count <= most)
        return TW_OK;
    return TW_FAIL(context, count < least ? TW_ERROR_ARGUMENT : TW_ERROR_LIMIT,
                   "the number of %s must be from %" PRId64 " to %" PRId64 ", not %" PRId64, what,
                   least, most, count);
}
