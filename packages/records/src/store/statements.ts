import { getTableColumns, type Placeholder, type SQL, sql } from 'drizzle-orm';
import type { SQLiteColumn, SQLiteTable } from 'drizzle-orm/sqlite-core';

/** For a prepared insert: each column takes the parameter of its own name. */
export function placeholdersFor<Table extends SQLiteTable>(
  table: Table,
): Record<keyof Table['$inferSelect'], Placeholder> {
  const entries = Object.keys(getTableColumns(table)).map((name) => [name, sql.placeholder(name)]);
  return Object.fromEntries(entries);
}

/** The list travels as one JSON parameter, so its length does not change the statement. */
export function isOneOf(column: SQLiteColumn, json: string | Placeholder): SQL {
  return sql`${column} in (select value from json_each(${json}))`;
}
