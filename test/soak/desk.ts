import { renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { entry, shell } from '../support/runs.ts';
import { writeFiles } from '../support/sandbox.ts';
import type { Dice } from './dice.ts';
import type { Repository } from './repository.ts';

/** The check writes down each pass itself, last of all, so that no pass rests on the hub's word. */
const CHECK_SCRIPT = 'sleep 0.02; grep -q "return True" "$1" && head -n 1 "$1" >> "$2"';

/** The files that one client alone writes, and so knows the truth about. */
export class Desk {
  /** A small module, which is the input of its check. */
  readonly module: string;
  readonly check: string;
  /** Where the check lists the first line of each version of the module that it passed. */
  readonly passLog: string;
  /** What begins each mark of this client, in the module and in `markedFile`. */
  readonly markPrefix: string;
  markedFile: string;
  markedLine = 0;
  moduleVersion = 0;
  isModuleSound = true;
  private markVersion = 0;
  private readonly homeOfMark: string;
  private readonly originalLines: string[];

  constructor(
    readonly name: string,
    readonly repository: Repository,
    private readonly dice: Dice,
  ) {
    this.module = `soak/${name}/module.py`;
    this.check = `check-${name}`;
    this.passLog = `${repository.root}-${name}.passes`;
    this.markPrefix = `soak_mark_${name}_`;
    this.homeOfMark = repository.takeFile();
    this.markedFile = this.homeOfMark;
    this.originalLines = repository.read(this.homeOfMark).split('\n');

    const command = shell(CHECK_SCRIPT, this.module, this.passLog);
    writeFiles(repository.root, entry(this.check, command, { inputs: [this.module] }));
    writeFileSync(this.passLog, '');
    this.editModule();
    this.moveMark();
  }

  get markLine(): string {
    return `// ${this.markPrefix}${padded(this.markVersion)}`;
  }

  functionName(version = this.moduleVersion): string {
    return `soak_function_${this.name}_${padded(version)}`;
  }

  /** Every version has the same size, and some keep their modification time too. */
  editModule(): void {
    const file = path.join(this.repository.root, this.module);
    const before = statSync(file, { throwIfNoEntry: false });
    this.moduleVersion++;
    this.isModuleSound = !this.dice.oneIn(4);
    const result = this.isModuleSound ? 'True' : 'None';
    this.write(this.module, `def ${this.functionName()}():\n    return ${result}\n`);
    if (before && this.dice.oneIn(3)) utimesSync(file, before.atime, before.mtime);
  }

  /** Puts a new mark on another line of a real source file, which may move to a new folder. */
  moveMark(): void {
    const { repository, dice } = this;
    const previous = this.markedFile;
    this.markVersion++;
    this.markedLine = 1 + dice.below(this.originalLines.length);
    const text = this.originalLines.toSpliced(this.markedLine - 1, 0, this.markLine).join('\n');
    const elsewhere = `soak/${this.name}/moved/${dice.below(4)}/${path.basename(previous)}`;
    if (dice.oneIn(4)) this.markedFile = previous === this.homeOfMark ? elsewhere : this.homeOfMark;

    if (this.markedFile !== previous) {
      const gone = previous === this.homeOfMark ? previous : `soak/${this.name}/moved`;
      rmSync(path.join(repository.root, gone), { recursive: true });
      repository.noteWritten([previous]);
    }
    if (dice.oneIn(3)) this.replace(this.markedFile, text);
    else this.write(this.markedFile, text);
  }

  private write(file: string, text: string): void {
    writeFiles(this.repository.root, { [file]: text });
    this.repository.noteWritten([file]);
  }

  /** As editors save. */
  private replace(file: string, text: string): void {
    const { root } = this.repository;
    this.write(`${file}.saving`, text);
    renameSync(path.join(root, `${file}.saving`), path.join(root, file));
    this.repository.noteWritten([file, `${file}.saving`]);
  }
}

function padded(version: number): string {
  return String(version).padStart(7, '0');
}
