/** Completes a command line from commander's own tree, so that there is no second list to keep. */
import type { Command, Option } from 'commander';

export interface Candidate {
  word: string;
  meaning: string;
}

/** Where the words that are already typed have led. */
interface Position {
  command: Command;
  /** How many arguments the command has been given. */
  given: number;
  /** The option whose value may come next. */
  open?: Option;
  isPastOptions?: boolean;
}

/** The last word is the one being typed. With no candidate, the shell completes a file's name. */
export function candidatesFor(program: Command, words: string[]): Candidate[] {
  const typed = words.at(-1) ?? '';
  const position = words.slice(0, -1).reduce(advance, { command: program, given: 0 });
  return allAt(position, typed).filter(({ word }) => word.startsWith(typed));
}

function advance({ command, given, open, isPastOptions }: Position, word: string): Position {
  if (isPastOptions) return { command, given: given + 1, isPastOptions };
  if (isValueOf(open, word)) return { command, given };
  if (word === '--') return { command, given, isPastOptions: true };
  if (word.startsWith('-')) return { command, given, open: optionNamed(command, word) };
  // `help` takes the name of a command beside it.
  if (given === 0 && word === 'help' && command.commands.length > 0) return { command, given };
  const below = command.commands.find((each) => given === 0 && each.name() === word);
  return below ? { command: below, given: 0 } : { command, given: given + 1 };
}

function allAt({ command, given, open, isPastOptions }: Position, typed: string): Candidate[] {
  if (isValueOf(open, typed)) return choicesOf(open);
  if (typed.startsWith('-') && !isPastOptions) {
    const [flag = '', value] = typed.split('=');
    if (value !== undefined) return choicesOf(optionNamed(command, flag), `${flag}=`);
    return optionsOf(command).flatMap(({ short, long, description }) =>
      [short, long].flatMap((word) => (word ? { word, meaning: description } : [])),
    );
  }
  const commands = given === 0 ? command.createHelp().visibleCommands(command) : [];
  return [
    ...commands.map((below) => ({ word: below.name(), meaning: below.description() })),
    ...choicesOf(command.registeredArguments[given]),
  ];
}

function isValueOf(option: Option | undefined, word: string): boolean {
  return Boolean(option?.required || (option?.optional && !word.startsWith('-')));
}

function choicesOf(taker: { argChoices?: string[] } | undefined, prefix = ''): Candidate[] {
  return (taker?.argChoices ?? []).map((choice) => ({ word: prefix + choice, meaning: '' }));
}

function optionNamed(command: Command, flag: string): Option | undefined {
  return optionsOf(command).find(({ short, long }) => flag === short || flag === long);
}

/** Those that its help shows: its own, and the program's. */
function optionsOf(command: Command): Option[] {
  const own = command.createHelp().visibleOptions(command);
  let program = command;
  while (program.parent) program = program.parent;
  return program === command ? own : [...own, ...program.options];
}
