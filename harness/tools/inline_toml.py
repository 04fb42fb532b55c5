"""TOML on one line. tomli-w would give a table a heading, and each item of an array a line."""

import tomli_w


def inline(value: object) -> str:
    # Inside two arrays a table is inline. Strings have their line ends escaped, so the rest are layout.
    lines = tomli_w.dumps({"value": [[value]]}, indent=0).split("\n")[2:-3]
    return "\n".join(lines).replace("[\n", "[").replace(",\n]", "]").replace("\n", " ").removesuffix(",")


def assignment(key: str, value: object) -> str:
    return inline({key: value}).removeprefix("{ ").removesuffix(" }")
