// Loaded with --import, in every thread. It moves the clock by the milliseconds in its URL's query.
import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';

const shift = Number(new URL(import.meta.url).searchParams.get('by'));
const realNow = Date.now;

Date.now = () => realNow() + shift;
globalThis.Date = new Proxy(Date, {
  construct: (RealDate, given) => Reflect.construct(RealDate, given.length ? given : [Date.now()]),
});

// The helper process is given deadlines, so it needs the same clock.
const { fork } = childProcess;
childProcess.fork = (entry, args, options) =>
  fork(entry, args, { ...options, execArgv: [...options.execArgv, '--import', import.meta.url] });
syncBuiltinESMExports();
