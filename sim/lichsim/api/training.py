"""What `lichsim train` asks of a policy, and the checkpoints that let it go on after a stop."""

import hashlib
import io
import json
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from lichsim.errors import InputError, RunError

Arrays = Mapping[str, np.ndarray[Any, Any]]
FIRST_TRAINING_SEED = 1 << 40
"""Training plays seeds from here up, so a run with a smaller seed meets only games that it never saw."""
_SIGNATURE = "signature"


def pack_arrays(arrays: Arrays, compress: bool) -> bytes:
    """An .npz file, without the dates that would make the same arrays give other bytes."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            member = io.BytesIO()
            np.save(member, array, allow_pickle=False)
            method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), member.getvalue(), method)
    return file.getvalue()


def read_arrays(path: Path, what: str) -> dict[str, np.ndarray[Any, Any]]:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            return {name: np.asarray(archive[name]) for name in archive.files}
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}. Check the path.") from None
    except Exception:  # zipfile, zlib and NumPy each have errors of their own for a damaged file.
        raise InputError(f"{path} is damaged, or is not {what}.") from None


def write_whole(path: Path, data: bytes) -> None:
    unfinished = path.with_name(f".{path.name}.unfinished")
    try:
        unfinished.write_bytes(data)
        unfinished.replace(path)
    except OSError as error:
        raise RunError(f"cannot write {path}: {error.strerror}. The same command goes on from there.") from None


@dataclass(frozen=True)
class Training:
    policy: str
    content: Any
    seed: int
    games: int
    """The most games that it may play."""
    jobs: int
    start: Path | None
    """Weights to improve on, in place of the trainer's own start."""
    checkpoint: Path
    report: Callable[[int, int, str], None]
    """Told the games done, the games in all, and a few words on how it is going."""

    def _signature(self) -> np.ndarray[Any, Any]:
        start = hashlib.sha256(self.start.read_bytes()).hexdigest() if self.start else None
        asked = json.dumps([self.policy, self.content.model_dump(mode="json"), self.seed, self.games, start])
        return np.array(hashlib.sha256(asked.encode()).hexdigest())

    def save(self, arrays: Arrays) -> None:
        write_whole(self.checkpoint, pack_arrays({**arrays, _SIGNATURE: self._signature()}, compress=False))

    def has_own_checkpoint(self) -> bool:
        """Return whether the checkpoint exists, and was saved by this same training."""
        try:
            return bool(self.resume())
        except InputError:
            return False

    def resume(self) -> Arrays:
        """What was last saved, or nothing."""
        if not self.checkpoint.exists():
            return {}
        arrays = read_arrays(self.checkpoint, "a checkpoint. Remove it to start again")
        if arrays.pop(_SIGNATURE, None) != self._signature():
            raise InputError(
                f"{self.checkpoint} is from a training with other content, seed, games or start, or of another policy. "
                "Repeat that command, or choose another --out."
            )
        return arrays


@dataclass(frozen=True)
class Trainer:
    train: Callable[[Training], bytes]
    """Returns the weights file."""
    read: Callable[[Path], object]
    """Checks a weights file, and returns something that is equal for equal weights."""
    shipped: Path
    """What `train` gives for the boxed content, seed 0 and `games`."""
    games: int
    least_games: Callable[[Any], int]
    """Returns how many games one step of training takes with this content. A smaller budget can do nothing."""
