export * from './encodings.ts';
export * from './line-ends.ts';
export * from './text-source.ts';
