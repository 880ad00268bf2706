"""The bundled model folders."""

from pathlib import Path

FOLDER = Path(__file__).parent
DEFAULT_MODEL = "fast"
STANZA_MODELS = "stanza-ewt"


def is_bundled(name: str) -> bool:
    return name in bundled_names("README.md")


def bundled_names(holding: str) -> list[str]:
    """The bundled folders that hold a file of that name."""
    return sorted(path.parent.name for path in FOLDER.glob(f"*/{holding}"))


def locate(name_or_path: str | Path) -> Path:
    """A bundled name wins over a folder of that name, which stays reachable as ./NAME."""
    if isinstance(name_or_path, str) and is_bundled(name_or_path):
        return FOLDER / name_or_path
    return Path(name_or_path).expanduser()
