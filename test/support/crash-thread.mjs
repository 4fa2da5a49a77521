// Loaded into a hub with --import. When the file that CRASH_ORDER names holds a thread's name, the
// next message for that thread, its first too, ends it instead, as running out of memory would.
import { readFileSync, writeFileSync } from 'node:fs';
import { isMainThread, MessagePort } from 'node:worker_threads';

// A thread loads the module that its message names, so the other threads of its pool live on.
const FATAL_MODULE = `${process.env.CRASH_ORDER}.cjs`;
if (isMainThread) writeFileSync(FATAL_MODULE, 'process.exit(1);');

const send = MessagePort.prototype.postMessage;
MessagePort.prototype.postMessage = function (message, ...rest) {
  const victim = message?.filename && readFileSync(process.env.CRASH_ORDER, 'utf8');
  if (!victim || !message.filename.endsWith(`/${victim}-thread.js`))
    return send.call(this, message, ...rest);
  writeFileSync(process.env.CRASH_ORDER, '');
  return send.call(this, { ...message, filename: FATAL_MODULE }, ...rest);
};
