"""Turns the decoder's attention into a time for each letter of the script."""

import numpy as np

FRAME_SECONDS = 0.02
# Log attention that a step to the next letter costs for each frame, which keeps a doubtful letter
# beside its neighbours.
_COST_PER_FRAME = 0.03
_SILENT_FRAMES = 25  # after the clip, which take up the attention of a head that finds nothing


def align(attention: np.ndarray, clip_frames: int) -> tuple[np.ndarray, np.ndarray]:
    """The rising times that best explain `attention` (head, letter, frame).

    Also returns the share that each frame has in the last letter.
    """
    attention = attention[..., : clip_frames + _SILENT_FRAMES]
    shares = (attention / (attention.sum(-1, keepdims=True) + 1e-9)).mean(0)[:, :clip_frames]
    mean = np.pad(shares, ((0, 0), (1, 1)), "edge")
    scores = np.log(mean[:, :-2] + 2 * mean[:, 1:-1] + mean[:, 2:] + 1e-6)
    frames = np.arange(scores.shape[1])
    total, origins = scores[0], []
    for score in scores[1:]:
        reach = total + _COST_PER_FRAME * frames
        best = np.maximum.accumulate(reach)
        origins.append(np.maximum.accumulate(np.where(reach == best, frames, 0)))
        total = best - _COST_PER_FRAME * frames + score
    path = [int(total.argmax())]
    for origin in reversed(origins):
        path.append(int(origin[path[-1]]))
    return np.array(path[::-1]) * FRAME_SECONDS, shares[-1]
