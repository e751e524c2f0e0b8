"""Where compiled kernels are kept, and when they are stale.

numba's own cache watches only the kernel's file, so it keeps old code when a helper in another file
changes. Here the folder's name is a hash of the kernel's module and of all that it imports.
"""

import contextlib
import hashlib
import os
import pickle
import re
import shutil
import threading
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

_PACKAGE = Path(__file__).parents[2]
# Kernels see only what their module imports at its top level.
_IMPORT = re.compile(rb"^from (sim[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_TURN_SECONDS = 240  # after which the other process is taken to be stuck
_KEEP_SECONDS = 14 * 24 * 3600


def _root() -> Path:
    return Path(os.environ.get("SIM_CACHE_DIR") or platformdirs.user_cache_dir("sim")) / "kernels"


def _source(module: str) -> bytes:
    try:
        return _PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py").read_bytes()
    except OSError:  # a package, or a name inside one
        return b""


def _imports(source: bytes) -> list[str]:
    found = []
    for home, listed in _IMPORT.findall(source):
        names = [b""] if _source_at_import(home.decode()) else re.findall(rb"\w+", listed)
        found += [(home + b"." + name).decode().rstrip(".") for name in names]
    return found


def _hash_sources(module: str, read: Callable[[str], bytes]) -> str:
    sources: dict[str, bytes] = {}
    waiting = [module]
    while waiting:
        if (name := waiting.pop()) not in sources:
            sources[name] = read(name)
            waiting += _imports_of(sources[name])
    digest = hashlib.sha256()
    for name, source in sorted(sources.items()):
        digest.update(name.encode() + source)
    return digest.hexdigest()[:20]


_source_at_import = cache(_source)
_imports_of = cache(_imports)


@cache
def _hash_at_import(module: str) -> str:
    return _hash_sources(module, _source_at_import)


def watch(function: Callable[..., Any]) -> bool:
    """Note the state of a kernel's sources as it is imported. Only the package's own are cached."""
    own = function.__module__.startswith("sim.")
    if own:
        _hash_at_import(function.__module__)
    return own


class _Locator(caching._CacheLocator):
    def __init__(self, function: Callable[..., Any]) -> None:
        self._py_file = function.__code__.co_filename
        self.module = function.__module__
        self.folder = self.module.removeprefix("sim.")

    def get_cache_path(self) -> str:
        checked = "-checked" * BOUNDS_CHECKED
        return str(_root() / f"{self.folder}-{_hash_at_import(self.module)}{checked}")

    def get_source_stamp(self) -> str:
        return _hash_at_import(self.module)

    def get_disambiguator(self) -> str:
        return self.module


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

    def __init__(self, function: Callable[..., Any], compiling: threading.Event) -> None:
        super().__init__(function)
        self.turn = contextlib.ExitStack()  # to be closed once the kernel is compiled
        self._compiling = compiling
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _Files(self._cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: Any, context: Any) -> Any:
        found = self._load(signature, context)
        if found is None:
            self._wait_for_turn()
            found = self._load(signature, context)
        return found

    def _load(self, signature: Any, context: Any) -> Any:
        # numba would first register every function it can compile, and import SciPy to do so.
        # Finished machine code needs none of that, and it is half of a short run's time.
        try:
            return self._load_overload(signature, context)
        except ValueError:  # a damaged index can name a file that cannot exist
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def _wait_for_turn(self) -> None:
        """Of the processes that start together, one compiles, and the others load its work."""
        from filelock import FileLock

        lock = Path(self._cache_path, f"{self._impl.filename_base}.lock")
        self._compiling.set()
        self.turn.callback(self._compiling.clear)
        with contextlib.suppress(OSError, NotImplementedError):  # a timeout is an OSError too
            self.turn.enter_context(FileLock(lock, timeout=_TURN_SECONDS))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        locator = self._impl.locator
        # After an edit made while this process runs, its code may be a mix of old and new.
        with contextlib.suppress(OSError):
            if _hash_sources(locator.module, _source) == _hash_at_import(locator.module):
                super().save_overload(signature, compiled)
                self._sweep(locator.folder)

    def _sweep(self, name: str) -> None:
        for folder in _root().glob(f"{name}-*"):
            if time.time() - folder.stat().st_mtime > _KEEP_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
