"""The ground that a viewpoint has explored, as stored between commands."""

import re
from dataclasses import dataclass, field, replace
from hashlib import blake2s
from typing import Annotated

import numpy as np

from skirmish.geometry.caching import cached_property
from skirmish.geometry.cell_masks import Mask
from skirmish.geometry.grid import Grid
from skirmish.rules import limits
from skirmish.rules.records.base import Record

CHUNK_CELLS = 8
CHUNKS_A_SIDE = -(-limits.MAP_CELLS // CHUNK_CELLS)
CHUNK_KEY = re.compile(r"(0|[1-9]\d?),(0|[1-9]\d?)", re.ASCII)
CHUNK_BITS = re.compile(r"[0-9a-f]{16}")


def explored_id(viewpoint: str, level: int, *, provisional: bool = False) -> str:
    """A side's own id may be too long to add to."""
    return f"{blake2s(viewpoint.encode(), digest_size=6).hexdigest()}_{level}{'_now' * provisional}"


@dataclass(frozen=True, kw_only=True)
class Explored(Record):
    """One viewpoint's explored cells on one level. The spectators' are those that the GM has revealed to all.

    A chunk is 8 by 8 cells, under its `column,row` among chunks, as a byte in hexadecimal for each row. History stores
    only the chunks that change. A `provisional` record holds what a side has in sight before the start.
    """

    record_kind = "explored"

    viewpoint: str
    level: Annotated[int, limits.LEVEL]
    provisional: bool = False
    chunks: dict[str, str] = field(default_factory=dict)

    @classmethod
    def blank(cls, viewpoint: str, level: int, *, provisional: bool = False) -> "Explored":
        uid = explored_id(viewpoint, level, provisional=provisional)
        return cls(id=uid, viewpoint=viewpoint, level=level, provisional=provisional)

    @property
    def is_well_formed(self) -> bool:
        return self.id == explored_id(self.viewpoint, self.level, provisional=self.provisional) and all(
            (place := CHUNK_KEY.fullmatch(key))
            and max(map(int, place.groups())) < CHUNKS_A_SIDE
            and CHUNK_BITS.fullmatch(bits)
            for key, bits in self.chunks.items()
        )

    def cells(self, grid: Grid) -> Mask:
        rows = self._bytes.transpose(0, 2, 1).reshape(-1, CHUNKS_A_SIDE)[: grid.rows]
        return np.unpackbits(rows, axis=1, count=grid.cols).view(bool)

    def with_cells(self, cells: Mask) -> "Explored":
        """With these cells and no others."""
        rows, packed = np.zeros((CHUNKS_A_SIDE * CHUNK_CELLS, CHUNKS_A_SIDE), np.uint8), np.packbits(cells, axis=1)
        rows[: packed.shape[0], : packed.shape[1]] = packed
        table, chunks = rows.reshape(-1, CHUNK_CELLS, CHUNKS_A_SIDE).transpose(0, 2, 1), dict(self.chunks)
        for row, col in np.argwhere((table != self._bytes).any(axis=2)).tolist():
            chunks[f"{col},{row}"] = table[row, col].tobytes().hex()
            if not table[row, col].any():
                del chunks[f"{col},{row}"]
        changed = replace(self, chunks=chunks)
        vars(changed)["_bytes"] = table
        return changed

    @cached_property
    def _bytes(self) -> np.ndarray:
        """By the chunk's row and column, and then the row within it."""
        table = np.zeros((CHUNKS_A_SIDE, CHUNKS_A_SIDE, CHUNK_CELLS), np.uint8)
        cols, rows = np.array([key.split(",") for key in self.chunks], dtype=np.intp).reshape(-1, 2).T
        table[rows, cols] = np.frombuffer(bytes.fromhex("".join(self.chunks.values())), np.uint8).reshape(-1, 8)
        return table
