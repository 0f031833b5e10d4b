"""Score any list of tags against a picture, with a model of pictures and text such as SigLIP."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from scipy.special import expit

from newsgraph.core.arrays import Floats, unit
from newsgraph.core.atomic import atomic_write
from newsgraph.core.errors import BadInput
from newsgraph.core.kernels import CACHE
from newsgraph.pictures.decoding import decoded

MODEL = "google/siglip-base-patch16-224"
NEWS_TAGS = Path(__file__).with_name("tags.txt").read_text().splitlines()
_PROMPTS = ("a photo of a {}.", "a photo with a {} in it.", "there is a {} in the scene.")
_CORNER = 0.6  # of each side. Small things show only in a part of the picture
_WHOLE = 0.65  # its weight beside the best corner
_MARGIN, _SCALE = 5.8, 1.5  # logits by which a tag must beat the mean of all, for a score of a half
_NEWS_MARGIN = 9  # the tags for news are far from most pictures, so some stand out by chance
_GENERAL = 10  # the tags for news count as so many in that mean, which a short list cannot give
_AT_ONCE = 64  # prompts


class Tagger:
    def __init__(self, model: str | None, tags: Sequence[str]) -> None:
        """`model` is a name on the Hugging Face hub, or a folder. None of its code runs, and no pickle is read."""
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self._model = transformers.AutoModel.from_pretrained(
                model or MODEL, use_safetensors=True, trust_remote_code=False
            )
            self._processor = transformers.AutoProcessor.from_pretrained(model or MODEL, trust_remote_code=False)
        except (OSError, ValueError) as cause:
            raise BadInput(f"the model {model or MODEL!r} cannot be loaded: {str(cause).splitlines()[0]}") from None
        if not hasattr(self._model, "logit_scale"):
            raise BadInput(f"{model!r} does not compare pictures with text, as SigLIP and CLIP do")
        self.tags, self._margin = list(tags or NEWS_TAGS), _MARGIN if tags else _NEWS_MARGIN
        vectors, general = self._of_tags(self.tags), self._of_tags(NEWS_TAGS).mean(axis=0)
        self._vectors = vectors - (vectors.sum(axis=0) + _GENERAL * general) / (len(vectors) + _GENERAL)

    def tag(self, content: bytes, min_score: float) -> dict[str, float]:
        """The best first. Raises BadInput for what is no sound picture."""
        whole = decoded(content)
        width, height = (max(round(_CORNER * side), 1) for side in whole.size)
        corners = [(x, y, x + width, y + height) for x in (0, whole.width - width) for y in (0, whole.height - height)]
        given = self._processor(images=[whole, *map(whole.crop, corners)], return_tensors="pt")
        logits = (
            self._run(self._model.get_image_features, given) @ self._vectors.T * self._model.logit_scale.exp().item()
        )
        scores = expit((_WHOLE * logits[0] + (1 - _WHOLE) * logits.max(axis=0) - self._margin) / _SCALE)
        return {self.tags[at]: round(float(scores[at]), 3) for at in np.argsort(-scores) if scores[at] >= min_score}

    def _of_tags(self, tags: Sequence[str]) -> Floats:
        """They take far longer than a picture does, so they are kept in the user's cache."""
        prompts = [prompt.format(tag) for tag in tags for prompt in _PROMPTS]
        weights = b"".join(each.detach().flatten()[:16].numpy().tobytes() for each in self._model.parameters())
        name = blake2b(weights + "\n".join(prompts).encode(), digest_size=12).hexdigest()
        if not (path := CACHE.parent / "picture-tags" / f"{name}.npy").exists():
            parts = (prompts[at : at + _AT_ONCE] for at in range(0, len(prompts), _AT_ONCE))
            given = (
                self._processor(text=it, padding="max_length", truncation=True, return_tensors="pt") for it in parts
            )
            vectors = np.concatenate([self._run(self._model.get_text_features, each) for each in given])
            vectors = unit(vectors.reshape(len(tags), len(_PROMPTS), -1).sum(axis=1))
            with suppress(OSError), atomic_write(path) as draft:
                path.parent.mkdir(parents=True, exist_ok=True)
                with draft.open("wb") as file:
                    np.save(file, vectors)
            return vectors
        kept: Floats = np.load(path)
        return kept

    @staticmethod
    def _run(half: Any, given: Any) -> Floats:
        with torch.inference_mode():
            return unit(half(**given).pooler_output.numpy())
