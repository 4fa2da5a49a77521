// Loaded into a hub with --import. It kills the hub after the migration statement that DIE_AT counts.
const isNode20 = process.versions.node.startsWith('20.');
const { default: Sqlite } = await import(isNode20 ? 'better-sqlite3-node20' : 'better-sqlite3');

const statements = Object.getPrototypeOf(new Sqlite(':memory:').prepare('SELECT 1'));
const { run } = statements;
let left = Number(process.env.DIE_AT);

statements.run = function (...parameters) {
  const result = run.apply(this, parameters);
  const isStep = /^\s*(CREATE|ALTER|DROP|INSERT INTO "__drizzle)/.test(this.source);
  if (isStep && this.database.inTransaction && --left === 0) process.kill(process.pid, 'SIGKILL');
  return result;
};
