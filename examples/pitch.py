"""Pitch tracking: noise makes the best pitch of single frames jump, and the best path does not."""

import numpy as np

import truewarp

RATE, FRAME = 16_000, 400
NOTES = [220.0, 246.9, 277.2, 293.7]  # half a second each

phase = 2 * np.pi * np.repeat(NOTES, RATE // 2).cumsum() / RATE
sound = np.sin(phase) + 0.7 * np.sin(2 * phase) + np.random.default_rng(0).normal(0, 4, len(phase))

# A state is a pitch, in steps of a fifth of a semitone. Its score is the power of two harmonics.
pitches = 110 * 2 ** (np.arange(150) / 60)
times = np.arange(FRAME)[:, None] / RATE
frames = sound.reshape(-1, FRAME)
scores = (
    sum(abs(frames @ np.exp(2j * np.pi * h * pitches * times)) ** 2 for h in (1, 2)) / FRAME / 16
)

leaps = abs(np.subtract.outer(np.arange(150), np.arange(150)))
path, _ = truewarp.viterbi(scores, np.where(leaps <= 15, -0.5 * leaps, -np.inf), log=True)

for name, states in {"frame by frame": np.argmax(scores, axis=1), "decoded": path}.items():
    cents = 1200 * np.log2(pitches[states].reshape(4, -1) / np.array(NOTES)[:, None])
    print(f"{name}: {np.mean(abs(cents) < 50):.0%} of the frames are within a quarter tone")
