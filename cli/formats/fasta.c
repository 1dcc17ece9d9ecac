#include "formats/sequence.h"

bool read_fasta_record(input *in, records *all) {
    append_name(in, all);
    bool more;
    while ((more = input_next(in)) && line_marker(in) != '>')
        if (!is_comment(in) ||
            (all->own_symbols && all->own_symbols[(unsigned char)line_marker(in)]))
            append_sequence(in, all);
    records_end(all);
    return more;
}
