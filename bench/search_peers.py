"""RapidFuzz, edlib and Sassy on one thread, each in every way that may be its fastest.

Each does a sample of the queries, and is compared with truewarp's hits for those. They are imported
late, so that the other tables run without them.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from library import NO_LIMIT
from search_calls import Answer, Array, Hit, Matrix, Search
from search_workloads import reverse_complement
from timing import Timed, fastest

BUDGET = 0.2  # seconds for each way


@dataclass
class PeerResult:
    name: str
    timed: Timed
    agrees: bool


Peer = Callable[[Search, Answer, Array], PeerResult]


def hits_of(ours: Answer, sample: Array) -> list[Hit]:
    """In the order in which they came, with each query numbered by its place in the sample."""
    kept = np.isin(ours["queries"], sample)
    names = [name for name in ("targets", "distances", "reversed", "ends") if len(ours[name])]
    columns = np.searchsorted(sample, ours["queries"][kept]), *(ours[n][kept] for n in names)
    return [Hit(*row) for row in np.column_stack(columns).tolist()]


def least_distances(hits: Iterable[Hit]) -> dict[tuple[int, int], int]:
    """For each query and strand that has a hit."""
    falling = sorted(hits, key=lambda hit: -hit.distance)
    return {(hit.query, hit.reversed): hit.distance for hit in falling}


def rapidfuzz_matrix(job: Matrix, types: list[str]) -> Timed:
    """Into a ready matrix of each type. The way is the name of the type."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    queries, targets = job.queries.texts(), job.targets.texts()

    def way(name: str) -> Callable[[], object]:
        matrix = np.zeros((len(queries), len(targets)), name)
        return lambda: cdist(queries, targets, scorer=Levenshtein.distance, out=matrix)

    return fastest({name: way(name) for name in types}, BUDGET)


def rapidfuzz(job: Search, ours: Answer, sample: Array) -> PeerResult:
    """For global mode. Making its `Matcher` of the targets is not timed."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import Matcher, cdist

    queries, targets = job.queries[sample].texts(), job.targets.texts()
    matcher = Matcher(targets, Levenshtein.distance)
    if job.top:
        timed = fastest({"`topk`": lambda: matcher.topk(queries, job.top)}, BUDGET)
        columns = [np.arange(len(queries)).repeat(job.top), *map(np.ravel, timed.answer)]
    elif job.best:
        matrix = np.zeros((len(queries), len(targets)), np.uint8)
        fill = partial(cdist, queries, targets, scorer=Levenshtein.distance, out=matrix)
        ways = {"`best`": lambda: matcher.best(queries), "`cdist`, `min`": lambda: fill().min(1)}
        timed, ties = fastest(ways, BUDGET), matcher.best(queries)
        columns = [ties.query_indices, ties.indices, ties.scores]
    else:
        within = partial(matcher.within, queries, score_cutoff=job.limit)
        timed = fastest({"`within`": within}, BUDGET)
        columns = [timed.answer.query_indices, timed.answer.indices, timed.answer.scores]
    hits = [Hit(*row) for row in np.array(columns, np.int64).T.tolist()]
    if job.self_join:
        hits = [hit for hit in hits if hit.target > sample[hit.query]]
    return PeerResult("RapidFuzz", timed, hits == hits_of(ours, sample))


def strands(job: Search, sample: Array) -> list[tuple[bytes, bytes]]:
    return [
        (read, reverse_complement(read)) for read in map(str.encode, job.queries[sample].texts())
    ]


def starts_are_right(job: Search, ours: Answer, sample: Array) -> bool:
    """edlib may pick another start, so each of truewarp's is tried with a global distance."""
    from edlib import align

    reads, genome = strands(job, sample), job.targets.symbols.tobytes()
    starts = ours["starts"][np.isin(ours["queries"], sample)].tolist()
    return all(
        align(reads[hit.query][hit.reversed], genome[start : hit.end])["editDistance"]
        == hit.distance
        for hit, start in zip(hits_of(ours, sample), starts, strict=True)
    )


def edlib(job: Search, ours: Answer, sample: Array) -> PeerResult:
    """For infix mode. It finds only the best ends of a strand, and is not asked for starts."""
    from edlib import align

    reads, genome = strands(job, sample), job.targets.symbols.tobytes()
    limit = -1 if job.limit == NO_LIMIT else job.limit

    def both(forward: bytes, reverse: bytes) -> list[dict[str, Any]]:
        first = align(forward, genome, "HW", "distance", limit)
        second_limit = first["editDistance"] if job.best and first["locations"] else limit
        return [first, align(reverse, genome, "HW", "distance", second_limit)]

    timed = fastest({"`HW`": lambda: [both(*read) for read in reads]}, BUDGET)
    theirs = [
        Hit(query, 0, result["editDistance"], strand, last + 1)
        for query, results in enumerate(timed.answer)
        for strand, result in enumerate(results)
        for _, last in result["locations"]
    ]
    expected = hits_of(ours, sample)
    if job.best:  # an end on the reverse strand is never worse than the forward strand's best
        least = least_distances(theirs)
        theirs = [hit for hit in theirs if hit.distance <= least.get((hit.query, 1), NO_LIMIT)]
    else:
        least = least_distances(expected)
        expected = [hit for hit in expected if hit.distance == least[hit.query, hit.reversed]]
    agrees = theirs == expected and (not job.starts or starts_are_right(job, ours, sample))
    return PeerResult("edlib", timed, agrees)


def sassy(job: Search, ours: Answer, sample: Array) -> PeerResult:
    """For infix mode with a limit.

    The timed ways report only the ends at local minima, and must give each strand's least distance.
    `search_all`, given each strand as a pattern of its own, must give every end.
    """
    from sassy import Searcher

    reads, genome = strands(job, sample), job.targets.symbols.tobytes()
    patterns = [forward for forward, _ in reads]

    def each(searcher: Searcher) -> list[tuple[int, Any]]:
        found = (searcher.search(pattern, genome, job.limit) for pattern in patterns)
        return [(query, match) for query, matches in enumerate(found) for match in matches]

    def many(searcher: Searcher, mode: str) -> list[tuple[int, Any]]:
        matches = searcher.search_many(patterns, [genome], job.limit, 1, mode)
        return [(match.pattern_idx, match) for match in matches]

    # Only this alphabet has batches of patterns. Batches of texts are no use with one text.
    ways = {"iupac, `batch_patterns`": partial(many, Searcher("iupac"), "batch_patterns")}
    for alphabet in ["iupac"] if job.iupac else ["iupac", "dna"]:
        ways[f"{alphabet}, `search`"] = partial(each, Searcher(alphabet))
        ways[f"{alphabet}, `single`"] = partial(many, Searcher(alphabet), "single")
    timed = fastest(ways, BUDGET)
    minima = [Hit(query, 0, match.cost, match.strand == "-") for query, match in timed.answer]

    one_strand = Searcher("iupac", rc=False)
    every_end = [
        Hit(query, 0, match.cost, strand, match.text_end)
        for query, read in enumerate(reads)
        for strand, pattern in enumerate(read)
        for match in one_strand.search_all(pattern, genome, job.limit)
    ]
    expected = hits_of(ours, sample)
    agrees = every_end == expected and least_distances(minima) == least_distances(expected)
    return PeerResult("Sassy", timed, agrees)
