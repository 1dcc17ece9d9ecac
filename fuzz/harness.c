#include "harness.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz((sample){(const char *)data, size});
    return 0;
}

static sample take(sample *input, size_t size) {
    const sample taken = {input->data, size};
    *input = (sample){input->data + size, input->size - size};
    return taken;
}

unsigned take_choices(sample *input) {
    return input->size ? (unsigned char)*take(input, 1).data : 0;
}

sample take_part(sample *input) {
    static const char divider[] = "\n@@@@\n";
    const char *end = memmem(input->data, input->size, divider, strlen(divider));
    const sample part = take(input, end ? (size_t)(end - input->data) : input->size);
    take(input, end ? strlen(divider) : 0);
    return part;
}

/* Cutting the file after writing it is much faster than emptying it before. */
const char *as_file(const char *name, sample content) {
    const int descriptor = open(name, O_WRONLY | O_CREAT, 0600);
    const bool written = write(descriptor, content.data, content.size) == (ssize_t)content.size &&
                         !ftruncate(descriptor, (off_t)content.size) && !close(descriptor);
    assert(written);
    return name;
}
