// Loaded into a hub with --import. It prints a line whenever a write finds the database locked.
const isNode20 = process.versions.node.startsWith('20.');
const { default: Sqlite } = await import(isNode20 ? 'better-sqlite3-node20' : 'better-sqlite3');

const statements = Object.getPrototypeOf(new Sqlite(':memory:').prepare('SELECT 1'));

for (const [target, method] of [
  [statements, 'run'],
  [Sqlite.prototype, 'exec'],
]) {
  const original = target[method];
  target[method] = function (...parameters) {
    try {
      return original.apply(this, parameters);
    } catch (error) {
      if (error.code?.startsWith('SQLITE_BUSY')) console.error('met the write lock');
      throw error;
    }
  };
}
