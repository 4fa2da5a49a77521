import { type BriefingSource, IMPORTANCE } from '@repohub/core';
import { readSyncMark, syncPlaceOf } from '@repohub/core/sync';

const TEXT =
  'The Git remote has memos or plans that this hub lacks. The person can get them with: repohub sync --fetch-only';

export const syncBriefing: BriefingSource = {
  async brief({ project }) {
    const place = syncPlaceOf(project.root);
    if (!place || !readSyncMark(place).isBehind) return { sections: [] };
    return {
      sections: [{ name: 'project', lines: [{ text: TEXT, importance: IMPORTANCE.high }] }],
    };
  },
};
