export * from './describe-issues.ts';
export * from './json-schema.ts';
export * from './model-arguments.ts';
export * from './suggest-name.ts';
