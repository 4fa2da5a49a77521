// Loaded with --import, in every thread. It moves the clock by the milliseconds in its URL's query.
const shift = Number(new URL(import.meta.url).searchParams.get('by'));
const realNow = Date.now;

Date.now = () => realNow() + shift;
globalThis.Date = new Proxy(Date, {
  construct: (RealDate, given) => Reflect.construct(RealDate, given.length ? given : [Date.now()]),
});
