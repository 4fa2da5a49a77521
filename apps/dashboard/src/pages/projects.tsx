import type { JSX } from 'preact';
import { count } from '../format.ts';
import { type Reply, useLive } from '../hub.ts';
import { Badge } from '../parts/badge.tsx';
import { Heading } from '../parts/layout.tsx';
import { Loaded, NoProject, Notice, Warnings } from '../parts/notices.tsx';
import { linkTo } from '../route.ts';

type Project = Reply<'projects'>['repos'][number];

const LAYERS = {
  text: 'Text',
  symbols: 'Symbols',
  ranking: 'Ranking',
  vectors: 'Vectors',
} as const;

export function ProjectsPage(): JSX.Element {
  return (
    <>
      <Heading title="Projects">
        Text search is complete at any time, even while an index is building.
      </Heading>
      <Loaded live={useLive('projects', {})}>
        {({ repos, warnings }) => (
          <>
            <Warnings warnings={warnings} />
            {repos.length === 0 && <NoProject />}
            <div class="cards">
              {repos.map((project) => (
                <ProjectCard key={project.alias} project={project} />
              ))}
            </div>
          </>
        )}
      </Loaded>
    </>
  );
}

function ProjectCard({ project }: { project: Project }): JSX.Element {
  const { alias, project_path, total_files, groups, layers, progress, error_message } = project;
  return (
    <article class="card">
      <header>
        <h2>{alias}</h2>
        <span class="muted">
          {count(total_files)} files{groups.length > 0 && ` · ${groups.join(', ')}`}
        </span>
      </header>
      <code class="muted">{project_path}</code>
      {error_message && <Notice>{error_message}</Notice>}
      {(Object.keys(LAYERS) as (keyof typeof LAYERS)[]).map((layer) => {
        const { done, total } = progress[layer];
        const share = layers[layer] === 'ready' ? 1 : done / (total || 1);
        return (
          <div key={layer} class="layer">
            <span>{LAYERS[layer]}</span>
            <progress
              value={share}
              aria-label={`${LAYERS[layer]} of ${alias}`}
              title={`${count(done)} of ${count(total)} files`}
            />
            <Badge state={layers[layer]} />
          </div>
        );
      })}
      {layers.ranking === 'idle' && (
        <p class="muted">
          This project is large, so its files are parsed only as questions need them.{' '}
          <a href={linkTo('search', { project: alias })}>Search it by meaning</a> to start that.
        </p>
      )}
    </article>
  );
}
