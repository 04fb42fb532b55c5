"""All that needs SQLAlchemy, which is slow to import: nothing loads this until there is a database."""
