"""Write a working project into a folder."""

import argparse
import os
from pathlib import Path

from harness.engine.settings import Settings
from harness.engine.setup import cached_profile
from harness.errors import CouldNotTell
from harness.gherkin.problems import listing
from harness.gherkin.project import ignored_settings, user_data_of
from harness.profile import bundled_names, load_profile
from harness.profile.loading import default_name
from harness.tools.editor_files import PHRASES, SCHEMA, editor_files, refresh

_PACKAGE = Path(__file__).parent.parent
# The wheel has the examples among the templates. In a checkout they are beside the package.
_TEMPLATES = (_PACKAGE / "templates", _PACKAGE.parent / "examples")
_NOT_COPIED = {"__pycache__", ".harness"}
_OWN_PROFILE = "game.toml"
_HOOKS = (
    "Add this line at its top:\n  from harness.hooks import *\n"
    "Your own before_all, before_scenario, after_scenario and after_all must each call the one in "
    "harness.hooks."
)
_SETTING = "Add this line under [behave.userdata]:\n  "


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--profile", default=default_name(), help="a bundled profile's name, or a TOML file")
    what.add_argument("--refresh", action="store_true", help="only bring the files for editors up to date")


def run(args: argparse.Namespace) -> int:
    folder: Path = args.folder
    if args.refresh:
        return _refresh(folder)
    loaded = load_profile(args.profile)
    profile_file = loaded.files[0]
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
        own[_OWN_PROFILE] = f"#:schema ./{SCHEMA}\n".encode() + own[_OWN_PROFILE]
        loaded = load_profile(template / _OWN_PROFILE) if template else loaded
    setting = f"profile = {profile.replace('%', '%%')}"
    files["behave.ini"] += f"\n[behave.userdata]\n{setting}\n".encode()
    files |= own | editor_files(loaded.phrases)
    to_do = []
    if (folder / ".gitignore").exists():
        ignored = files.pop(".gitignore").decode().strip()
        to_do.append(f".gitignore is left as it is. Add this line, unless it has it:\n  {ignored}")
    if not bundled:
        link = Path(os.path.relpath(folder.resolve() / SCHEMA, profile_file.parent)).as_posix()
        to_do.append(f"For editors to check {args.profile}, make this its first line:\n  #:schema ./{link}")
    # behave then looks for steps and hooks nowhere else.
    if (folder / "features/steps").is_dir() or (folder / "features/environment.py").exists():
        files = {f"features/{name}" if _is_code(name) else name: content for name, content in files.items()}
        for name, advice in (("features/environment.py", _HOOKS), ("behave.ini", _SETTING + setting)):
            if (folder / name).exists():
                del files[name]
                to_do.append(f"{name} is left as it is. {advice}")
    _write(folder, files)
    then = "behave" if template else "mud-harness doctor"
    said = [f"Wrote {len(files)} files to {folder}.", *to_do, f"In that folder, run: {then}"]
    print(*said, sep="\n" if to_do else " ")
    return 0


def _refresh(project: Path) -> int:
    if not (project / "behave.ini").is_file():
        raise CouldNotTell(f"{project} has no behave.ini. Give the folder of a project.")
    if problems := listing(ignored_settings(project)):
        raise CouldNotTell(problems)
    profile = cached_profile(Settings.parse(user_data_of(project)).profile, project.resolve())
    refresh(project, profile.phrases)
    print(f"Wrote {project / SCHEMA} and {project / PHRASES}.")
    return 0


def _is_code(name: str) -> bool:
    return name == "environment.py" or name.startswith("steps/")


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
    if taken := [name for name in files if os.path.lexists(folder / name)]:
        raise CouldNotTell(f"{folder} already has {', '.join(taken)}. Nothing was written.")
    folders = {folder / "fixtures", *(parent for name in files for parent in (folder / name).parents)}
    if blocked := sorted(str(each) for each in folders if os.path.lexists(each) and not each.is_dir()):
        raise CouldNotTell(f"{blocked[0]} is a file, and a folder is needed there. Nothing was written.")
    (folder / "fixtures").mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
