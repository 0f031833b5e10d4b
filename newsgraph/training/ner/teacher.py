"""Label the names in unlabelled news with a large neural model, for the tagger to learn from."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

TEACHER = "dslim/bert-base-NER"
PIECES = 192  # word pieces a pass: enough context, before attention grows costly
SURE = 0.8


class Teacher:
    def __init__(self) -> None:
        import torch
        from transformers import AutoModelForTokenClassification, AutoTokenizer

        self.tokenizer = AutoTokenizer.from_pretrained(TEACHER)
        model = AutoModelForTokenClassification.from_pretrained(TEACHER).eval()
        self.tags = model.config.id2label
        by_channel = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
        self.model = torch.ao.quantization.quantize_dynamic(model, by_channel).requires_grad_(False)

    def names(self, text: str) -> list[dict[str, Any]]:
        """Names as {start, end, type}; one that the teacher is unsure of is `optional`."""
        names: list[dict[str, Any]] = []
        for offset, passage in self.passages(text):
            inside = False
            for start, end, tag, certainty in self.words(passage):
                if tag == "O" and certainty >= SURE:
                    inside = False
                    continue
                if not (inside and tag == f"I-{names[-1]['type']}"):
                    names.append({"start": offset + start, "type": tag[2:] or "MISC"})
                names[-1]["end"] = offset + end
                if certainty < SURE:
                    names[-1]["optional"] = True
                inside = True
        return names

    def passages(self, text: str) -> Iterator[tuple[int, str]]:
        """Whole sentences, as many as fit one pass."""
        start = end = pieces = 0
        for sentence in re.finditer(r"(?s).+?(?:\n+|(?<=[a-z]{4}[.?!]) |$)", text):
            more = len(self.tokenizer.tokenize(sentence.group()))
            if pieces and pieces + more > PIECES:
                yield start, text[start:end]
                start, pieces = end, 0
            end, pieces = sentence.end(), pieces + more
        yield start, text[start:end]

    def words(self, passage: str) -> Iterator[tuple[int, int, str, float]]:
        """Each word with the tag of its first piece."""
        plain = passage.translate(str.maketrans("‘’“”", "''\"\""))
        encoded = self.tokenizer(plain, truncation=True, max_length=512, return_tensors="pt")
        certainty, tag = self.model(**encoded).logits[0].softmax(-1).max(-1)
        for word, pieces in groupby(enumerate(encoded.word_ids()), key=lambda piece: piece[1]):
            if word is not None:
                first = next(pieces)[0]
                start, end = encoded.word_to_chars(word)
                yield start, end, self.tags[int(tag[first])], float(certainty[first])
