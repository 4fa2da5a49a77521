import { HubError } from '@repohub/core';

const NAME_SHAPE = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}._@-]{0,99}$/u;

/** Names appear in paths, replies and command lines, so they hold nothing that needs quoting. */
export function checkName(name: string, kind: string): string {
  if (NAME_SHAPE.test(name)) return name;
  throw new HubError(
    'invalid_argument',
    `${JSON.stringify(name)} cannot be the name of a ${kind}. Use up to 100 letters, digits, ` +
      '".", "_", "@" and "-", starting with a letter, digit or "_".',
  );
}

/** The nearest valid name to a folder's name. */
export function nameFromFolder(folderName: string): string {
  const cleaned = folderName.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '-').replace(/^[\p{M}.-]+/u, '');
  return [...cleaned].slice(0, 40).join('') || 'project';
}
