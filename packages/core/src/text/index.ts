export * from './encodings.ts';
export * from './text-source.ts';
