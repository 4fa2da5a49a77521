export * from './yaml-excess.ts';
