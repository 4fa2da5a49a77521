import { appendFileSync, copyFileSync, rmSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import {
  GO_PROGRESS,
  goEventIn,
  MAX_REPORT_BYTES,
  printsTests,
  SAMPLE_BYTES,
} from '../results/printed-tests.ts';
import { type Job, type LogName, type StreamName, type Streams, WHOLE_STDOUT } from './messages.ts';
import { HEAD_BYTES, OutputCapture } from './output-capture.ts';

const MAX_EVENT_LENGTH = 1024 * 1024;

/** Takes all that one command prints, and stores each part where it belongs. */
export class JobOutput {
  private readonly captures: Record<LogName, OutputCapture>;
  private readonly goEvents: Spool | undefined;
  private readonly decoder = new StringDecoder();
  private unfinishedLine = '';
  private wholeStdout: Spool | undefined;
  private stdoutBytes = 0;

  constructor(private readonly job: Job) {
    const output = new OutputCapture(this.logOf('output'), []);
    const stdout = new OutputCapture(this.logOf('stdout'), job.secrets, (bytes) => {
      output.write(bytes);
      this.spoolTests(bytes);
    });
    const stderr = new OutputCapture(this.logOf('stderr'), job.secrets, (bytes) =>
      output.write(bytes),
    );
    this.captures = { stdout, stderr, output };
    this.goEvents = job.goEventsFile ? new Spool(job.goEventsFile) : undefined;
  }

  write(name: StreamName, bytes: Buffer): void {
    this.goEvents?.write(bytes);
    this.captures[name].write(this.goEvents ? this.textOfEvents(bytes) : bytes);
  }

  /** With the last `count` bytes of each, from no earlier than `from`. */
  state(count: number, from?: Record<StreamName, number>): Streams {
    const { stdout, stderr, output } = this.captures;
    return {
      stdout: stdout.state(count, from?.stdout),
      stderr: stderr.state(count, from?.stderr),
      // A terminal, which gives positions, keeps the streams apart.
      output: output.state(from ? 0 : count),
    };
  }

  close(count: number): Streams {
    this.captures.stdout.write(Buffer.from(this.unfinishedLine));
    const [stdout, stderr] = [this.captures.stdout.close(count), this.captures.stderr.close(count)];
    const output = this.captures.output.close(count);
    const file = this.logOf('output');
    if (file && (stdout.totalBytes === 0 || stderr.totalBytes === 0)) rmSync(file, { force: true });
    return { stdout, stderr, output };
  }

  private logOf(name: LogName): string | undefined {
    return this.job.folder && `${this.job.folder}/${name}.log`;
  }

  /** The log is about to lose its middle, where test results would be. */
  private spoolTests(bytes: Buffer): void {
    const log = this.logOf('stdout');
    const fillsHead =
      this.stdoutBytes <= HEAD_BYTES && this.stdoutBytes + bytes.length > HEAD_BYTES;
    this.stdoutBytes += bytes.length;
    if (
      log &&
      fillsHead &&
      printsTests(this.captures.stdout.state(16 * SAMPLE_BYTES).latest.toString())
    ) {
      this.wholeStdout = new Spool(`${this.job.folder}/${WHOLE_STDOUT}`, log);
    }
    this.wholeStdout?.write(bytes);
  }

  /** What plain `go test` would have printed, and the logs of passing tests. */
  private textOfEvents(bytes: Buffer): Buffer {
    const lines = (this.unfinishedLine + this.decoder.write(bytes)).split('\n');
    this.unfinishedLine =
      (lines.at(-1) as string).length > MAX_EVENT_LENGTH ? '' : (lines.pop() as string);
    const texts = lines.map((line) => {
      const event = goEventIn(line);
      return event ? (event.Output ?? '') : `${line}\n`;
    });
    return Buffer.from(texts.filter((text) => !GO_PROGRESS.test(text)).join(''));
  }
}

/** A file for the results thread. It stops just past that thread's limit, which then says why it read nothing. */
class Spool {
  private bytes = 0;
  private hasFailed = false;

  constructor(
    private readonly file: string,
    start?: string,
  ) {
    if (start) this.attempt(() => copyFileSync(start, file));
  }

  write(bytes: Buffer): void {
    if (this.bytes > MAX_REPORT_BYTES) return;
    this.bytes += bytes.length;
    this.attempt(() => appendFileSync(this.file, bytes, { mode: 0o600 }));
  }

  /** A full disk must not stop the command, and part of a report must not pass for all of it. */
  private attempt(write: () => void): void {
    if (this.hasFailed) return;
    try {
      write();
    } catch {
      this.hasFailed = true;
      rmSync(this.file, { force: true });
    }
  }
}
