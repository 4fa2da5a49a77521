/** Which folder a person means by "this project". */
import { homedir } from 'node:os';
import { HubError, isInside, resolveLinks } from '@repohub/core';
import { findGitLayout, statIfPresent } from '@repohub/core/files';

/** `true` is the repository around the working directory, or else that directory. */
export function projectFolder(given: string | true, remedyIfTooWide: string): string {
  const folder = given === true ? (repositoryHere() ?? resolveLinks('.')) : resolveLinks(given);
  if (!statIfPresent(folder)?.isDirectory())
    throw new HubError('source_not_found', `${folder} is not a folder.`);
  if (isInside(folder, resolveLinks(homedir())))
    throw new HubError(
      'invalid_argument',
      `${folder} is too wide for a project. ${remedyIfTooWide}`,
    );
  return folder;
}

/** A repository of dotfiles in the home folder does not count. */
export function repositoryHere(): string | undefined {
  const top = findGitLayout(resolveLinks('.'))?.top;
  return top === resolveLinks(homedir()) ? undefined : top;
}
