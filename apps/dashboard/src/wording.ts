/** The hub's messages tell an agent which tool or argument to use next. A person has neither. */

/** Where an argument's name is part of the fact, the page's own word takes its place. */
const REWORDINGS: [RegExp, string][] = [
  [/The scan stopped at max_matches\..*/, 'More lines match than were counted.'],
  [/Pass encoding to find non-ASCII text in/, 'Only ASCII text is found in'],
  [/For plain text use mode exact\./, 'For plain text, choose Exact text.'],
  [/\bmode=regex\b/g, 'Regex chosen'],
  [/^pattern(?= )/, 'The pattern'],
  [/^(?:root|filter_path|include|file_glob)(?= )/, 'The path'],
  [/Narrow the search, or raise \w+\./, 'Narrow the search.'],
  [/ needs a person's approval: runtime_access .*? asks for it/, ' has not been approved'],
  [/^This token has no run (\S+)\..*/, 'There is no run $1 in your projects.'],
  [/\bon other bytes\b/, 'on files that have changed since'],
  [/ ?Its last run failed: run_\w+\./, ''],
];
const TOOL =
  /\b(?:workplan_[a-z]+|run_(?:execute|prepare|inspect)|runtime_(?:access|config)|workspace_search|get_chunk|find_impact|memo_write|project_records|data_query|catalog_query|path_explain)\b(?![./])/;
const ARGUMENT =
  /\b(?:(?:time|byte|item)_limit\w*|filter_path|mode=|[Pp]ass (?:project|group|--base)|raise limit)|\b(?:the person|(?:the|this) call)\b/;

export function forPeople(message: string): string {
  const reworded = REWORDINGS.reduce((text, [from, to]) => text.replace(from, to), message);
  const facts = reworded
    .split(/(?<=\.) (?=[A-Za-z])/)
    .filter((sentence) => !TOOL.test(sentence) && !ARGUMENT.test(sentence));
  // It is better to show an agent's words than to hide that something is wrong.
  return facts.length > 0 ? facts.join(' ') : reworded;
}
