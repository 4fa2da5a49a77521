/** Finds out what each file of a run is, and reads those that report on tests or coverage. */

import { HubError, printable } from '@repohub/core';
import { readProjectFile } from '@repohub/core/contents';
import { Coverage, coverageReaderFor } from './coverage.ts';
import { FILE_FORMATS, PRINTED_FORMATS } from './formats/formats.ts';
import { MAX_REPORT_BYTES } from './printed-tests.ts';
import type { ProjectFiles } from './project-files.ts';
import { sampleOf } from './sample.ts';
import { ReportError, type ReportedTest } from './test-result.ts';

/** Files below one folder, which no link may leave. */
interface Files {
  root: string;
  paths: string[];
}

/** A runner may report one test in several ways, so only the first of these that has a report counts. */
export interface Reports {
  /** What the hub asked the test runner for. */
  requested: Files[];
  outputs: Files;
  /** Its stdout and then its stderr, which are read as one text. */
  streams: Files;
}

export class ReportReader {
  readonly problems: string[] = [];
  coverage: Coverage | undefined;
  private room = MAX_REPORT_BYTES;

  constructor(private readonly files: ProjectFiles) {}

  /** Undefined if there was no report, which is not the same as a report of no tests. */
  readAll({ requested, outputs, streams }: Reports): ReportedTest[] | undefined {
    const asked = joined(requested.map((files) => this.readEach(files, true)));
    const written = this.readEach(outputs, !asked);
    return asked ?? written ?? this.attempt('The output', () => this.readStreams(streams));
  }

  private readEach({ root, paths }: Files, wantsTests: boolean): ReportedTest[] | undefined {
    const read = (path: string): ReportedTest[] | undefined => {
      const sample = sampleOf(`${root}/${path}`);
      const readCoverage = coverageReaderFor(sample);
      if (readCoverage) {
        this.coverage ??= new Coverage();
        return void readCoverage(this.textOf(root, path), this.coverage, this.files);
      }
      if (!wantsTests) return undefined;
      const format = FILE_FORMATS.find((candidate) => candidate.recognises(sample));
      if (format) return format.read(this.textOf(root, path), this.files);
      return this.readPrinted(sample, () => this.textOf(root, path));
    };
    return joined(paths.map((path) => this.attempt(printable(path), () => read(path))));
  }

  private readStreams({ root, paths }: Files): ReportedTest[] | undefined {
    const sample = paths.map((path) => sampleOf(`${root}/${path}`)).join('\n');
    return this.readPrinted(sample, () => paths.map((path) => this.textOf(root, path)).join('\n'));
  }

  private readPrinted(sample: string, readText: () => string): ReportedTest[] | undefined {
    const formats = PRINTED_FORMATS.filter((format) => format.recognises(sample));
    const text = formats.length > 0 ? readText() : '';
    return joined(formats.map((format) => format.read(text, this.files)));
  }

  private textOf(root: string, path: string): string {
    const { bytes } = readProjectFile({ root }, path, 'The report', this.room);
    this.room -= bytes.length;
    return bytes.toString();
  }

  private attempt<Value>(subject: string, read: () => Value): Value | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof ReportError || error instanceof HubError)) throw error;
      this.problems.push(`${subject} was not read for tests: ${error.message}`);
      return undefined;
    }
  }
}

function joined(reports: (ReportedTest[] | undefined)[]): ReportedTest[] | undefined {
  const found = reports.filter((tests) => tests !== undefined);
  return found.length > 0 ? found.flat() : undefined;
}
