// Loaded into a hub with --import. When the file that CRASH_ORDER names holds a thread's name, the
// next message for that thread, its first too, ends it instead, as running out of memory would.
import { readFileSync, writeFileSync } from 'node:fs';
import { MessagePort, Worker } from 'node:worker_threads';

const workersByEntry = new Map();

const startWorker = Worker.prototype.postMessage;
Worker.prototype.postMessage = function (message, ...rest) {
  workersByEntry.set(message.filename, [...(workersByEntry.get(message.filename) ?? []), this]);
  return startWorker.call(this, message, ...rest);
};

const sendTask = MessagePort.prototype.postMessage;
MessagePort.prototype.postMessage = function (message, ...rest) {
  const victim = message?.filename && readFileSync(process.env.CRASH_ORDER, 'utf8');
  if (!victim || !message.filename.endsWith(`/${victim}-thread.js`))
    return sendTask.call(this, message, ...rest);
  writeFileSync(process.env.CRASH_ORDER, '');
  for (const worker of workersByEntry.get(message.filename)) worker.terminate();
};
