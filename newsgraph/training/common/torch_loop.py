"""What the teacher's and the encoder's training share. A GPU is used where there is one."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch

from newsgraph.core.arrays import Ints
from newsgraph.core.records import OnProgress, Progress
from newsgraph.ner.crf import TAGS

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
torch.backends.cuda.enable_cudnn_sdp(False)  # it would be planned anew for each shape of batch
_WARM_UP = 0.06  # of the steps


def mixed_precision() -> Any:
    return torch.autocast(DEVICE, torch.bfloat16)


def like_lengths(sizes: Ints, budget: int, random: np.random.Generator) -> list[Ints]:
    """Batches of rows that are about as long as each other, so that little is padded. They come in a random order."""
    rows = np.argsort(sizes + 3 * random.random(len(sizes)))
    batches = np.split(rows, np.flatnonzero(np.diff(sizes[rows].cumsum() // budget)) + 1)
    return [batches[at] for at in random.permutation(len(batches)) if len(batches[at])]


def descend(parameters: Any, losses: Iterable[Any], steps: int, rate: float, task: str, progress: OnProgress) -> None:
    """A step of AdamW on each loss, at a rate that rises and then falls to nothing."""
    optimiser = torch.optim.AdamW(parameters, rate, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
    )
    trained = [parameter for group in optimiser.param_groups for parameter in group["params"]]
    for step, loss in enumerate(losses):
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        progress(Progress(task, step, "steps", step / steps))


def partial_label_loss(tags: Any, allowed: Any) -> Any:
    """`tags` are log-probabilities, and `allowed` has a bit for each tag that a token may have."""
    forbidden = (allowed[:, None] >> torch.arange(TAGS, device=allowed.device)) & 1 == 0
    return -tags.masked_fill(forbidden, -1e4).logsumexp(-1).mean()
