export * from './regex-engine.ts';
