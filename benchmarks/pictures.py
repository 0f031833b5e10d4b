"""The picture tags on COCO's photographs, with COCO's 80 tags as the user's own list. It needs the `images` extra.

python -m benchmarks.pictures DATA [dev|test]
"""

import sys
import tarfile
import time
from pathlib import Path

from benchmarks.common import copy_of, read


def main(data: str, split: str = "test") -> None:
    folder = Path(data, "images")
    tags = [row["tag"] for row in read(folder / "coco.tags.jsonl.gz")]
    gold = {row["file"]: row["tags"] for row in read(folder / "coco.labels.jsonl.gz") if row["split"] == split}
    with tarfile.open(folder / "coco.tar") as archive, copy_of(None) as graph:
        files = {Path(each.name).name: each for each in archive}
        pictures = [archive.extractfile(files[name]).read() for name in gold]
        graph.tag_pictures(pictures[0], tags=tags)
        started = time.perf_counter()
        found = [each["tags"] for each in graph.tag_pictures(*pictures, tags=tags, min_score=0)]
    pairs = list(zip(found, gold.values(), strict=True))
    print(f"{(time.perf_counter() - started) / len(gold):.2f} s a picture")
    print(f"the best tag is right: {sum(own[0]['tag'] in due for own, due in pairs) / len(gold):.1%}")
    for least in (0.5,) if split == "test" else (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8):
        right = [each["tag"] in due for own, due in pairs for each in own if each["score"] >= least]
        f1 = 2 * sum(right) / (len(right) + sum(map(len, gold.values())))
        print(f"from a score of {least}: micro-F1 {f1:.1%}, precision {sum(right) / len(right):.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
