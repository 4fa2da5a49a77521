export * from './parse-junit.ts';
