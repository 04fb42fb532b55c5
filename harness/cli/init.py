"""Write a working project into a folder."""

import argparse
import os
from pathlib import Path

from harness.errors import CouldNotTell
from harness.profile import bundled_names, load_profile
from harness.profile.loading import default_name

_PACKAGE = Path(__file__).parent.parent
# The wheel has the examples among the templates. In a checkout they are beside the package.
_TEMPLATES = (_PACKAGE / "templates", _PACKAGE.parent / "examples")
_NOT_COPIED = {"__pycache__", ".harness"}
_OWN_PROFILE = "game.toml"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--profile", default=default_name(), help="a bundled profile's name, or a TOML file")


def run(args: argparse.Namespace) -> int:
    folder: Path = args.folder
    profile_file = load_profile(args.profile).files[0]
    bundled = args.profile in bundled_names()
    template = _template(args.profile) if bundled else None
    files = _files_in(_TEMPLATES[0] / "common")
    files[".gitignore"] = files.pop("gitignore")
    profile = args.profile if bundled else Path(os.path.relpath(profile_file, folder.resolve())).as_posix()
    own = _files_in(template or _TEMPLATES[0] / "other")
    if bundled and template is None:
        own[_OWN_PROFILE] = _starter_profile(args.profile).encode()
    if _OWN_PROFILE in own:
        profile = _OWN_PROFILE
    files["behave.ini"] += f"\n[behave.userdata]\nprofile = {profile.replace('%', '%%')}\n".encode()
    files |= own
    if (folder / ".gitignore").exists():
        del files[".gitignore"]
    _write(folder, files)
    then = "behave" if template else "mud-harness doctor"
    print(f"Wrote {len(files)} files to {folder}. In that folder, run: {then}")
    return 0


def _template(name: str) -> Path | None:
    return next((root / name for root in _TEMPLATES if (root / name).is_dir()), None)


def _files_in(template: Path) -> dict[str, bytes]:
    paths = (path.relative_to(template) for path in sorted(template.rglob("*")) if path.is_file())
    return {
        path.as_posix(): (template / path).read_bytes() for path in paths if not _NOT_COPIED & {*path.parts}
    }


def _starter_profile(parent: str) -> str:
    return f'extends = "{parent}"\n\n# Say here how your server is started.\n[server]\n'


def _write(folder: Path, files: dict[str, bytes]) -> None:
    if taken := [name for name in files if (folder / name).exists()]:
        raise CouldNotTell(f"{folder} already has {', '.join(taken)}. Nothing was written.")
    (folder / "fixtures").mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
