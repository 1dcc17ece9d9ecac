"""hmmlearn, librosa and torbi, each given its input in the form that it takes fastest.

They are imported late, so that the other tables run without them.
"""

from collections.abc import Callable

import numpy as np

from timing import median_seconds
from viterbi_calls import Array, Decoding, Job
from viterbi_workloads import dense

PYIN_LEAST_TRANSITION = 1e-4  # the default of librosa.pyin


class PeerCall:
    """A call that is ready to be timed, and that keeps its log-probability and its path."""

    def __init__(self, work: Callable[[], tuple[float, Array]]) -> None:
        self.work = work

    def __call__(self) -> None:
        self.log_probability, self.path = self.work()

    def has_score_of(self, decoding: Decoding) -> bool:
        return bool(np.allclose(self.log_probability, decoding.log_probabilities, 1e-10, 0))


def hmmlearn(job: Job) -> PeerCall:
    """Its compiled core, which takes a model of probabilities and a matrix of scores."""
    from hmmlearn._hmmc import viterbi

    start, transitions, scores = job.start, job.transitions, job.values[0]
    if job.logs:
        start, transitions = np.exp(start), np.exp(transitions)
    else:
        with np.errstate(divide="ignore"):
            scores = np.log(scores)
    return PeerCall(lambda: viterbi(start, transitions, scores))


def librosa(job: Job) -> PeerCall:
    """For probabilities. It leaves out unlikely transitions, so it may miss the best path."""
    from librosa.sequence import viterbi

    options = {"p_init": job.start, "transition_min_prob": PYIN_LEAST_TRANSITION}

    def work() -> tuple[float, Array]:
        path, score = viterbi(job.values[0].T, job.transitions, return_logp=True, **options)
        return score.item(), path

    return PeerCall(work)


def torbi(sequences: int, length: int, states: int) -> tuple[float, Array]:
    """Its time and its paths for a dense float32 job, from GPU memory to GPU memory."""
    import torch
    from torbi import decode

    job = dense(sequences, length, states, "float32")
    lengths = np.full(sequences, length, np.int32)
    arrays = job.values, lengths, job.transitions.T.copy(), job.start  # it takes [to][from]
    tensors = [torch.from_numpy(array).cuda() for array in arrays]
    paths = []

    def work() -> None:
        paths.append(decode(*tensors))
        torch.cuda.synchronize()

    return median_seconds(work, 0.2), paths[-1].cpu().numpy()


def path_scores(job: Job, paths: Array) -> Array:
    """For a job of scores."""
    emitted = np.take_along_axis(job.values, paths[..., None], axis=2)[..., 0]
    terms = [job.start[paths[:, :1]], job.transitions[paths[:, :-1], paths[:, 1:]], emitted]
    return np.asarray(np.hstack(terms).sum(axis=1, dtype=np.float64))
