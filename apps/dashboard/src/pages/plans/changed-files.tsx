import type { ChangedPath, PlanReview } from '@repohub/workplan';
import type { JSX } from 'preact';
import { count } from '../../format.ts';
import { useRemembered } from '../../history.ts';
import { useLive } from '../../hub.ts';
import { Badge } from '../../parts/badge.tsx';
import { FileChanges } from '../../parts/code.tsx';
import { Fold } from '../../parts/layout.tsx';
import { Loaded } from '../../parts/notices.tsx';
import { linkToCode } from '../../route.ts';

const FIRST_SHOWN = 50;
const POLLING = { intervalMs: 3000 };

/** With `taskID`, the diffs are those of the worktree in which that task was claimed. */
interface Place {
  planID: string;
  base?: string;
  taskID?: string;
  project: string;
}

interface ListedFile extends Partial<ChangedPath> {
  path: string;
  /** It no longer differs from the base. */
  isRestored?: boolean;
}

export function placeOf({ planID, project, base }: PlanReview): Place {
  return { planID, project, base };
}

/** A task's files, as the plan's change has them now. */
export function filesAt(paths: string[] | undefined, { files }: PlanReview): ListedFile[] {
  return (paths ?? []).map(
    (path) =>
      files?.find((file) => file.path === path) ?? { path, isRestored: files !== undefined },
  );
}

export function ChangedFiles({
  name,
  place,
  files,
  areOpen,
}: {
  name: string;
  place: Place;
  files: ListedFile[];
  areOpen?: boolean;
}): JSX.Element | null {
  const [showsAll, setShowsAll] = useRemembered(`${name} whole`, false);
  if (files.length === 0) return null;
  const shown = showsAll ? files : files.slice(0, FIRST_SHOWN);
  return (
    <div class="card rows files">
      {shown.map((file) => (
        <Fold
          key={file.path}
          name={`${name} ${file.path}`}
          isOpenAtFirst={areOpen}
          summary={<FileSummary {...file} />}
        >
          <WholeDiff place={place} file={file} />
        </Fold>
      ))}
      {shown.length < files.length && (
        <button type="button" class="button quiet" onClick={() => setShowsAll(true)}>
          Show all {count(files.length)} files
        </button>
      )}
    </div>
  );
}

function FileSummary({ path, kind, counts, isRestored }: ListedFile): JSX.Element {
  return (
    <>
      <code>{path}</code>
      {counts && (
        <span class="muted counts">
          +{counts.added} −{counts.removed}
        </span>
      )}
      {kind && kind !== 'changed' && <Badge state={kind} />}
      {isRestored && <Badge state="as in the base" />}
    </>
  );
}

export function WholeDiff({
  place: { project, ...where },
  file: { path, kind },
}: {
  place: Place;
  file: ListedFile;
}): JSX.Element {
  return (
    <Loaded live={useLive('diff', { ...where, path }, POLLING)}>
      {(diff) => (
        <>
          <FileChanges project={project} path={path} diff={diff} />
          {kind !== 'removed' && (
            <a href={linkToCode(project, path, diff.hunks[0]?.newStart)}>Open the file</a>
          )}
        </>
      )}
    </Loaded>
  );
}
