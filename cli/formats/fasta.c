#include "formats/sequence.h"

void read_fasta(input *in, records *all) {
    append_name(in, all);
    while (input_next(in)) {
        const unsigned char marker = (unsigned char)line_marker(in);
        if (marker == '>') {
            records_end(all);
            append_name(in, all);
        } else if (!is_comment(in) || (all->own_symbols && all->own_symbols[marker])) {
            append_sequence(in, all);
        }
    }
    records_end(all);
}
