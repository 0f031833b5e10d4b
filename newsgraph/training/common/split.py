"""Which examples are held out. A hash decides, so copies fall on one side and stay there as the labels grow."""

from zlib import crc32

FOLDS = 5
HELD_OUT = 0  # a fold


def checksum(key: str | int) -> int:
    return crc32(str(key).encode())


def fold_of(key: str | int, folds: int = FOLDS) -> int:
    return checksum(key) % folds


def is_held_out(key: str | int, folds: int = FOLDS) -> bool:
    return fold_of(key, folds) == HELD_OUT
