// Loaded into a hub with --import. SIGUSR2 moves its clocks ahead by the seconds in the URL's query.
const step = Number(new URL(import.meta.url).searchParams.get('seconds')) * 1000;
let shift = 0;

for (const clock of [Date, performance]) {
  const realNow = clock.now.bind(clock);
  clock.now = () => realNow() + shift;
}
process.on('SIGUSR2', () => {
  shift += step;
});
