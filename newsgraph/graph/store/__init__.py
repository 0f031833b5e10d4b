"""The SQLite file: its schema, transactions, ids, migrations and backups."""
