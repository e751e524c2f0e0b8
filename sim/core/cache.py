"""Where compiled kernels are kept, and when they are stale.

numba's own cache watches only the kernel's file, so it keeps old code when a helper in another file
changes. Here the folder's name is a hash of all the source that a game's kernels can reach.
"""

import contextlib
import hashlib
import os
import pickle
import shutil
import time
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs
from numba.core import caching

# An overrun in a record silently corrupts the next field, so the tests set this.
BOUNDS_CHECKED = os.environ.get("SIM_BOUNDS_CHECK") == "1"

_PACKAGE = Path(__file__).parents[1]
_SHARED = ("core", "tabletop")
_KEEP_SECONDS = 14 * 24 * 3600


def _root() -> Path:
    return Path(os.environ.get("SIM_CACHE_DIR") or platformdirs.user_cache_dir("sim")) / "kernels"


def _hash_sources(game: str) -> str:
    digest = hashlib.sha256()
    for folder in sorted({"core"} if game == "core" else {game, *_SHARED}):
        for source in sorted((_PACKAGE / folder).rglob("*.py")):
            digest.update(source.relative_to(_PACKAGE).as_posix().encode() + source.read_bytes())
    return digest.hexdigest()[:20]


_hash_at_import = cache(_hash_sources)


def watch(function: Callable[..., Any]) -> str | None:
    """Note the state of a kernel's sources as it is imported, and name its game if it has one."""
    package, _, rest = function.__module__.partition(".")
    if package != "sim":
        return None
    game = rest.partition(".")[0]
    _hash_at_import(game)
    return game


class _Locator(caching._CacheLocator):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._py_file = function.__code__.co_filename
        self._module = function.__module__
        self.game = self._module.split(".")[1]

    def get_cache_path(self) -> str:
        checked = "-checked" * BOUNDS_CHECKED
        return str(_root() / f"{self.game}-{_hash_at_import(self.game)}{checked}")

    def get_source_stamp(self) -> str:
        return _hash_at_import(self.game)

    def get_disambiguator(self) -> str:
        return self._module


class _Storage(caching.CompileResultCacheImpl):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._lineno = function.__code__.co_firstlineno
        self._locator = _Locator(function)
        self._filename_base = self.get_filename_base(function.__qualname__, "")


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)


class _Files(caching.IndexDataCacheFile):
    """A damaged file counts as missing. Loading damaged machine code would crash the process."""

    def _dump(self, content: Any) -> bytes:
        data: bytes = super()._dump(content)
        return data + _checksum(data)  # pickle stops reading before it

    def _load_data(self, name: str) -> Any:
        data = Path(self._data_path(name)).read_bytes()
        return pickle.loads(data) if data[-4:] == _checksum(data[:-4]) and data[:-4] else None

    def _load_index(self) -> Any:
        try:
            return super()._load_index()
        except Exception:  # a damaged pickle can raise anything
            return {}


class KernelCache(caching.FunctionCache):
    """A cache that is only ever a saving: if it cannot be read or written, the kernel compiles."""

    _impl_class = _Storage

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _Files(self._cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first register every function it can compile, and import SciPy to do so.
        # Finished machine code needs none of that, and it is half of a short run's time.
        try:
            return self._load_overload(signature, context)
        except ValueError:  # a damaged index can name a file that cannot exist
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        game = self._impl.locator.game
        # After an edit made while this process runs, its code may be a mix of old and new.
        with contextlib.suppress(OSError):
            if _hash_sources(game) == _hash_at_import(game):
                super().save_overload(signature, compiled)
                self._sweep(game)

    def _sweep(self, game: str) -> None:
        for folder in _root().glob(f"{game}-*"):
            if time.time() - folder.stat().st_mtime > _KEEP_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
