"""Keeps a dump in the scenario's database, whichever one it was taken from."""

import re
from collections.abc import Collection
from dataclasses import replace

from harness.seeding.splitting import BadScript, Statement

_DEFINE = r"(?:CREATE(?: OR REPLACE)?|DROP|ALTER)"
_ABOUT_A_DATABASE = rf"{_DEFINE} DATABASE\b"
_SKIPPED = {
    "sqlite": rf"USE\b|{_ABOUT_A_DATABASE}",
    # Owners are skipped as pg_dump --no-owner would: the dump's roles are seldom on a test server.
    "postgresql": (
        rf"USE\b|{_ABOUT_A_DATABASE}|(?:COMMENT|GRANT|REVOKE|SECURITY LABEL)\b.* ON DATABASE\b"
        r"|ALTER (?:ROLE|USER) \S+ IN DATABASE\b|ALTER [^,(]*(?:\(.*\))? OWNER TO \S+$"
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
_LEADING_USE = re.compile(r'USE\b\s*(?:\[[^\]]*\]|"[^"]*"|`[^`]*`|[\w$]+)\s*;?', re.IGNORECASE)
_QUALIFIER = re.compile(r'(?<![\w".@])"?(\w++)"? ?\.')


def confine(statements: list[Statement], dialect: str, other_databases: Collection[str]) -> list[Statement]:
    """Leave out what only picks or makes the dump's database. Refuse the rest of what would leave ours."""
    skipped, refused = (re.compile(patterns[dialect], re.IGNORECASE) for patterns in (_SKIPPED, _REFUSED))
    others = {re.sub(r"\W", "_", name).casefold() for name in other_databases}
    kept = []
    for statement in statements:
        statement = _without_leading_use(statement)
        outline = statement.outline
        if not outline or (skipped.match(outline) and not _CONTENT.search(outline)):
            continue
        if found := refused.search(outline):
            raise BadScript(
                statement.line,
                f"{found[0].strip('; ')} would reach outside the scenario's database. Take it out.",
            )
        for name in _QUALIFIER.findall(outline) if others else ():
            if name.casefold() in others:
                raise BadScript(
                    statement.line,
                    f'"{name}." names another database on the server. Take it out, or use an alias.',
                )
        kept.append(statement)
    return kept


def _without_leading_use(statement: Statement) -> Statement:
    """USE needs no semicolon, so another statement may come with it."""
    in_sql, in_outline = _LEADING_USE.match(statement.sql), _LEADING_USE.match(statement.outline)
    if not in_sql or not in_outline:
        return statement
    return replace(
        statement, sql=statement.sql[in_sql.end() :], outline=statement.outline[in_outline.end() :].strip()
    )
