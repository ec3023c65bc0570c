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
from lichsim.text import setting

Arrays = Mapping[str, np.ndarray[Any, Any]]
FIRST_TRAINING_SEED = 1 << 40
"""Training plays seeds from here up, so a run with a smaller seed meets only games that it never saw."""
_SIGNATURE = "signature"


def pack_arrays(arrays: Arrays, compress: bool) -> bytes:
    """Return the arrays as an .npz file. It holds no dates, so the same arrays always give the same bytes."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            member = io.BytesIO()
            np.save(member, array, allow_pickle=False)
            method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), member.getvalue(), method)
    return file.getvalue()


def read_arrays(path: Path, what: str) -> dict[str, np.ndarray[Any, Any]]:
    """Return the arrays in an .npz file, or raise an InputError that says that the file is not `what`."""
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            return {name: np.asarray(archive[name]) for name in archive.files}
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}. Check the path.") from None
    except Exception:  # zipfile, zlib and NumPy each have errors of their own for a damaged file.
        raise InputError(f"{path} is damaged, or is not {what}.") from None


def write_whole(path: Path, data: bytes) -> None:
    """Write a file so that a stop leaves either the old one or the whole new one. Raises RunError on failure."""
    unfinished = path.with_name(f".{path.name}.unfinished")
    try:
        unfinished.write_bytes(data)
        unfinished.replace(path)
    except OSError as error:
        raise RunError(f"cannot write {path}: {error.strerror}. The same command goes on from there.") from None


@dataclass(frozen=True)
class Training:
    """One request to train a policy, with the checkpoint that saves its progress."""

    policy: str
    content: Any
    seed: int
    games: int
    """The most games that the training may play."""
    jobs: int
    start: Path | None
    """Weights to improve on, in place of the trainer's own start."""
    checkpoint: Path
    report: Callable[[int, int, str], None]
    """`report(done, total, words)` receives the games played, the games in all, and a few words on the progress."""

    def _signature(self) -> np.ndarray[Any, Any]:
        """Return a hash of the request, which tells this training's checkpoint from any other."""
        start = hashlib.sha256(self.start.read_bytes()).hexdigest() if self.start else None
        asked = json.dumps([self.policy, self.content.model_dump(mode="json"), self.seed, self.games, start])
        return np.array(hashlib.sha256(asked.encode()).hexdigest())

    def save(self, arrays: Arrays) -> None:
        """Replace the checkpoint with these arrays."""
        write_whole(self.checkpoint, pack_arrays({**arrays, _SIGNATURE: self._signature()}, compress=False))

    def has_own_checkpoint(self) -> bool:
        """Return whether the checkpoint exists, and was saved by this same training."""
        try:
            return bool(self.resume())
        except InputError:
            return False

    def resume(self) -> Arrays:
        """Return the arrays last saved, if any. Raises InputError if the checkpoint is damaged or another's."""
        if not self.checkpoint.exists():
            return {}
        arrays = read_arrays(self.checkpoint, "a checkpoint. Remove it to start again")
        if arrays.pop(_SIGNATURE, None) != self._signature():
            raise InputError(
                f"{self.checkpoint} is from a training with other content, seed, games or start, or of another policy. "
                f"Repeat that command, or choose another {setting('out')}."
            )
        return arrays


@dataclass(frozen=True)
class Trainer:
    """What a policy with weights provides, so that it can be trained."""

    train: Callable[[Training], bytes]
    """`train(training)` plays the games and returns the bytes of the weights file."""
    read: Callable[[Path], object]
    """`read(path)` checks a weights file, and returns something that is equal for equal weights."""
    shipped: Path
    """The weights file that `train` gives for the boxed content, seed 0 and `games`."""
    games: int
    """The number of games that a training plays unless it is told otherwise."""
    least_games: Callable[[Any], int]
    """`least_games(content)` returns how many games one step of training takes. A smaller budget can do nothing."""
