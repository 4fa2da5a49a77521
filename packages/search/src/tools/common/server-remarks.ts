/** What a reply says of the language servers that did not answer. */
import type { Warning } from '@repohub/core';
import type { Consultation, ServerAbsence } from '../../servers/server-pool.ts';

interface ServerRemarks {
  hasAnswered: boolean;
  /** One for each server that should have answered. */
  warnings: Warning[];
  /** That an installed server only waits for approval. */
  offer: string | undefined;
}

export function describeAbsence({ server, detail }: ServerAbsence): string {
  return `The language server for ${server} ${detail}`;
}

export function serverRemarks(
  consultations: Consultation<unknown>[],
  consequence: string,
): ServerRemarks {
  const absences = consultations.filter((each) => 'reason' in each);
  const failures = absences.filter(({ reason }) => reason === 'unavailable').map(describeAbsence);
  const unapproved = absences.find(({ reason }) => reason === 'unapproved');
  return {
    hasAnswered: absences.length < consultations.length,
    warnings:
      failures.length > 0
        ? [
            {
              code: 'server_unavailable',
              message: `${[...new Set(failures)].join('. ')}, ${consequence}.`,
            },
          ]
        : [],
    offer: unapproved && `${describeAbsence(unapproved)}.`,
  };
}
