/** Whether the hub fetches an embedding model. A no is stored, since other programs start the hub too. */
import { appendFileSync, existsSync, mkdirSync } from 'node:fs';
import { HubError, messageOf } from '@repohub/core';
import { readTextIfPresent } from '@repohub/core/hub';
import { loadProfile } from '@repohub/daemon/profile';
import { environmentFileIn, readEnvironmentFile, resolveSettings } from '@repohub/daemon/settings';
import { type Step, shortPath } from './steps.ts';

export const MODEL_NOTICE =
  'The hub can fetch a 33 MB embedding model from Hugging Face. Without one, search ranks by words.';

/** It is true only of the default model, where no one has chosen it and it is not there yet. */
export function wouldFetchModel(stateDir: string): boolean {
  const { REPOHUB_EMBEDDINGS, REPOHUB_PROFILE } = process.env;
  const profile = REPOHUB_PROFILE ? loadProfile(REPOHUB_PROFILE) : {};
  if (REPOHUB_EMBEDDINGS || profile.search?.embeddings) return false;
  const source = resolveSettings({ stateDir }, profile).search?.embeddings;
  return source?.kind === 'hub' && !source.isOffline && !existsSync(source.folder);
}

/** Gives no step if they are off already. */
export function switchEmbeddingsOff(stateDir: string, isRunning: boolean): Step[] {
  if (readEnvironmentFile(stateDir).REPOHUB_EMBEDDINGS === 'off') return [];
  const file = environmentFileIn(stateDir);
  const line = 'REPOHUB_EMBEDDINGS=off';
  const step: Step = {
    intent: `Switch embeddings off${isRunning ? ", from the hub's next start" : ''}`,
    details: [`add ${line} to ${shortPath(file)}`],
    async perform() {
      try {
        mkdirSync(stateDir, { recursive: true, mode: 0o700 });
        const isMidLine = /[^\n]$/.test(readTextIfPresent(file) ?? '');
        // Of two lines for one variable, the later counts.
        appendFileSync(file, `${isMidLine ? '\n' : ''}${line}\n`, { mode: 0o600 });
      } catch (error) {
        throw new HubError('storage_failure', `${file} cannot be written: ${messageOf(error)}`);
      }
      return `Switched embeddings off in ${shortPath(file)}.`;
    },
  };
  return [step];
}
