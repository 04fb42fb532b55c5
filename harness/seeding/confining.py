"""Keeps a dump in the scenario's database, whichever one it was taken from."""

import re
from collections.abc import Collection
from dataclasses import replace

from harness.seeding.splitting import BadScript, Statement, rewrite

_DEFINE = r"(?:CREATE(?: OR REPLACE)?|DROP|ALTER)"
_ABOUT_A_DATABASE = rf"{_DEFINE} DATABASE\b"
_SKIPPED = {
    "sqlite": rf"USE\b|{_ABOUT_A_DATABASE}",
    # Owners are skipped as pg_dump --no-owner would: the dump's roles are seldom on a test server.
    "postgresql": (
        rf"USE\b|{_ABOUT_A_DATABASE}|(?:COMMENT|GRANT|REVOKE|SECURITY LABEL)\b.* ON DATABASE\b"
        r"|ALTER (?:ROLE|USER) \S+ IN DATABASE\b|ALTER [^,(]*(?:\(.*\))? OWNER TO \S+$"
        r"|SELECT \* FROM pg_catalog\.pg_restore_\w+_stats\b"
    ),
    "mariadb": rf"USE\b|{_DEFINE} (?:DATABASE|SCHEMA)\b|SET @@GLOBAL\.GTID_",
    "mssql": rf"{_ABOUT_A_DATABASE}|IF .*\bsp_fulltext_database\b|EXEC sys\.sp_db_vardecimal_",
}
_REFUSED = {
    "sqlite": r"^ATTACH\b|^VACUUM\b.* INTO\b",
    "postgresql": rf"^{_ABOUT_A_DATABASE}|^ALTER SYSTEM\b",
    "mariadb": rf"\b{_ABOUT_A_DATABASE}|\b{_DEFINE} SCHEMA\b|(?:^|; ?)USE\b",
    "mssql": rf'\b{_ABOUT_A_DATABASE}|(?<![\w"])USE\b(?! HINT| PLAN)',
}
_CONTENT = re.compile(r"\b(?:CREATE TABLE|INSERT)\b", re.IGNORECASE)
_NAME = r'(?:\[[^\]]*\]|"[^"]*"|`[^`]*`|[\w$]+)'
_LEADING_USE = re.compile(rf"USE\b\s*({_NAME})\s*;?", re.IGNORECASE)
_HAS_DEFINER = re.compile(rf"{_DEFINE}(?: ALGORITHM ?= ?\w+)? DEFINER\b", re.IGNORECASE)
_DEFINER = r"""\bDEFINER\s*=\s*(?:`[^`]*`|'[^']*'|"[^"]*"|[\w$.%@-]|\(\))++"""
_BEFORE_A_TABLE = r"\b(?:FROM|JOIN|INTO|UPDATE|TABLE|EXISTS|REFERENCES|VIEW)\s+"
_GRANT_ON_DATABASE = re.compile(r'(?:GRANT|REVOKE)\b.* ON "?(\w+)"?\.\*', re.IGNORECASE)
_QUALIFIER = re.compile(r'(?<![\w".@])"?(\w++)"? ?\.')


def confine(statements: list[Statement], dialect: str, other_databases: Collection[str]) -> list[Statement]:
    """Leave out what only picks or makes the dump's database. Refuse the rest of what would leave ours."""
    skipped, refused = (re.compile(patterns[dialect], re.IGNORECASE) for patterns in (_SKIPPED, _REFUSED))
    others = {_in_outline(name).casefold() for name in other_databases}
    kept, own = [], set()
    for statement in statements:
        if dialect in ("mariadb", "mssql") and (use := _LEADING_USE.match(statement.sql)):
            own.add(use[1].strip('[]"`'))
        statement = _without_leading_use(statement)
        outline = statement.outline
        if not outline or (skipped.match(outline) and not _CONTENT.search(outline)):
            continue
        if (grant := _GRANT_ON_DATABASE.match(outline)) and grant[1] in map(_in_outline, own):
            continue
        if found := refused.search(outline):
            raise BadScript(
                statement.line,
                f"{found[0].strip('; ')} would reach outside the scenario's database. Take it out.",
            )
        if dialect == "mariadb" and _HAS_DEFINER.match(outline):
            # The view or routine would load, and then fail at each use where its account is missing.
            statement = rewrite(statement, dialect, _DEFINER, count=1)
        for name in own:
            statement = _without_qualifier(statement, dialect, name)
        for name in _QUALIFIER.findall(statement.outline) if others else ():
            if name.casefold() in others:
                raise BadScript(
                    statement.line,
                    f'"{name}." names another database on the server. Take it out, or use an alias.',
                )
        kept.append(statement)
    return kept


def _in_outline(name: str) -> str:
    return re.sub(r"\W", "_", name)


def _without_qualifier(statement: Statement, dialect: str, database: str) -> Statement:
    """`game.hero` becomes `hero`, in a script that has said `USE game`."""
    in_outline = _in_outline(database)
    if in_outline.casefold() not in statement.outline.casefold():
        return statement
    name = re.escape(database)
    qualifier = rf"(?<![\w$.@])(?:`{name}`|\[{name}\]|{name})\s*\.\s*"
    of_three = rf"{qualifier}(?:\.|(?={_NAME}\s*\.))"
    if dialect == "mssql":
        return rewrite(statement, dialect, of_three)
    # With a table or an alias of the same name, `game.hero` may be a column.
    if re.search(rf'\b{in_outline}\b(?!"? ?\.)', statement.outline, re.IGNORECASE):
        return rewrite(statement, dialect, rf"(?P<word>{_BEFORE_A_TABLE}){qualifier}|{of_three}", r"\g<word>")
    return rewrite(statement, dialect, qualifier)


def _without_leading_use(statement: Statement) -> Statement:
    """USE needs no semicolon, so another statement may come with it."""
    in_sql, in_outline = _LEADING_USE.match(statement.sql), _LEADING_USE.match(statement.outline)
    if not in_sql or not in_outline:
        return statement
    return replace(
        statement, sql=statement.sql[in_sql.end() :], outline=statement.outline[in_outline.end() :].strip()
    )
