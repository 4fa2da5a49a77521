// Asks for /healthz every 10 ms until its input closes, then prints the times. It is a process
// of its own so that the benchmark's work is not counted as the hub's delay.
import { get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

const url = new URL('/healthz', process.argv[2]);
const times = [];
process.stdin.resume();
while (!process.stdin.readableEnded) {
  const start = performance.now();
  await new Promise((resolve) => get(url, (response) => response.resume().on('end', resolve)));
  times.push(performance.now() - start);
  await sleep(10);
}
console.log(JSON.stringify(times));
