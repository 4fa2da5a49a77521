// Runs the built program once for each message, in this one process, which saves a third of a
// second for each example. A new query makes Node evaluate the program's entry file again.
import { Readable, Writable } from 'node:stream';

const [program] = process.argv.slice(2);
let runs = 0;

function replaceStream(name, value) {
  Object.defineProperty(process, name, { value, configurable: true });
}

process.on('message', async ({ args, cwd, home }) => {
  let output = '';
  const terminal = new Writable({
    write(bytes, _encoding, done) {
      output += bytes;
      done();
      // A command that watches goes on until its reader has had enough.
      if (args.includes('--watch')) terminal.end();
    },
  });
  replaceStream('stdout', terminal);
  replaceStream('stderr', terminal);
  replaceStream('stdin', Object.assign(Readable.from(['yes\n']), { isTTY: true }));
  process.chdir(cwd);
  process.env.HOME = home;
  process.argv = [process.execPath, program, ...args];
  process.exitCode = 0;
  try {
    await import(`${program}?run=${++runs}`);
    process.send({ status: process.exitCode, output });
  } catch (error) {
    process.send({ status: -1, output: `${output}${error.stack}` });
  }
});
