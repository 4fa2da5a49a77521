import {
  type BriefingLine,
  type BriefingPart,
  SECTION_NAMES,
  type SectionName,
} from '@repohub/core';

export type Briefing = {
  sections: Partial<Record<SectionName, string[]>>;
  /** How many lines each section lost. */
  dropped?: Partial<Record<SectionName, number>>;
} & Record<string, unknown>;

type Line = BriefingLine & { section: SectionName };

/** The most important lines that fit. Both the text and the JSON stay within the budget. */
export function fitBriefing(parts: BriefingPart[], budget: number): Briefing {
  const sections = SECTION_NAMES.flatMap((name) =>
    parts.flatMap((part) => part.sections.filter((section) => section.name === name)),
  );
  const lines = sections.flatMap(({ name, lines }) =>
    lines.map((line): Line => ({ ...line, section: name })),
  );
  const facts = Object.assign({}, ...parts.map((part) => part.facts));

  const assemble = (kept: Set<Line>): Briefing => {
    const briefing: Briefing = { ...facts, sections: {} };
    const countDropped = (name: SectionName, count: number): void => {
      briefing.dropped = { ...briefing.dropped, [name]: (briefing.dropped?.[name] ?? 0) + count };
    };
    for (const line of lines) {
      const { section, text } = line;
      if (kept.has(line))
        briefing.sections[section] = [...(briefing.sections[section] ?? []), text];
      else countDropped(section, 1);
    }
    for (const { name, omitted } of sections) if (omitted) countDropped(name, omitted);
    return briefing;
  };
  const fits = (briefing: Briefing): boolean =>
    Math.max(JSON.stringify(briefing).length, renderBriefing(briefing).length) <= budget;

  const kept = new Set(lines);
  // Among equals, the later goes first.
  const expendable = lines.toReversed().sort((left, right) => left.importance - right.importance);
  let briefing = assemble(kept);
  for (const line of expendable) {
    if (fits(briefing)) break;
    kept.delete(line);
    briefing = assemble(kept);
  }
  return briefing;
}

export function renderBriefing({ sections, dropped, planID, revision }: Briefing): string {
  const shown = Object.entries(sections).flatMap(([name, lines]) => [
    `${name}:`,
    ...lines.map((line) => `  ${line}`),
  ]);
  if (planID && !sections.plan) shown.unshift(`${planID} revision ${revision}`);
  const counts = Object.entries(dropped ?? {}).map(([name, count]) => `${count} of ${name}`);
  return [...shown, ...(dropped ? [`Lines dropped: ${counts.join(', ')}.`] : [])].join('\n');
}
