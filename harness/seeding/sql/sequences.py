"""PostgreSQL's sequences do not notice ids that a fixture gives by hand."""

from sqlalchemy import Connection

# A sequence belongs to a column by ownership (serial, identity) or by being its default.
_CATCH_UP = """
DO $$
DECLARE item record;
BEGIN
  FOR item IN
    SELECT s.seqrelid::regclass AS counter, a.attrelid::regclass AS relation, a.attname, s.seqmax
    FROM (
      SELECT objid, refobjid, refobjsubid FROM pg_depend
      WHERE classid = 'pg_class'::regclass AND deptype IN ('a', 'i')
      UNION
      SELECT d.refobjid, f.adrelid, f.adnum FROM pg_attrdef f
      JOIN pg_depend d ON d.classid = 'pg_attrdef'::regclass AND d.objid = f.oid
    ) AS link (counter, relation, position)
    JOIN pg_sequence s ON s.seqrelid = link.counter AND s.seqincrement > 0
    JOIN pg_attribute a ON a.attrelid = link.relation AND a.attnum = link.position
    WHERE a.atttypid IN ('int2'::regtype, 'int4'::regtype, 'int8'::regtype)
  LOOP
    EXECUTE format(
      'SELECT setval(%L, top) FROM (SELECT max(%I) AS top FROM %s) AS t, %s '
      'WHERE top BETWEEN last_value AND %s',
      item.counter, item.attname, item.relation, item.counter, item.seqmax);
  END LOOP;
END $$
"""


def move_sequences_past_ids(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(_CATCH_UP, execution_options={"no_parameters": True})
