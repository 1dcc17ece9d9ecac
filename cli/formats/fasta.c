#include "formats/sequence.h"

void read_fasta(input *in, records *all) {
    append_name(in, all);
    while (input_next(in)) {
        if (line_marker(in) == '>') {
            records_end(all);
            append_name(in, all);
        } else if (!is_comment(in)) {
            append_sequence(in, all);
        }
    }
    records_end(all);
}
