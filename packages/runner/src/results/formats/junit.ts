import { JunitError, OtherXmlError, parseJunit, type TestCase } from '@repohub/core/junit';
import type { ProjectFiles } from '../project-files.ts';
import { ReportError, type ReportedTest, type ReportFormat } from '../test-result.ts';

const CLASS_FILE_ENDINGS = ['py', 'java', 'kt', 'scala', 'groovy', 'cs', 'php', 'rb'];
const MAX_CLASS_PARTS = 32;
/** These say nothing, and the reason is then in the text. */
const EMPTY_MESSAGE = /^(?:failed|collection failure|null)?$/i;
const EXCEPTION_TYPE = /(?<!(?:Assertion|Expectation)\w{0,8})(?:Error|Exception)$/;

export const junit: ReportFormat = {
  recognises: (sample) => /^\s*</.test(sample) && sample.includes('<testsuite'),
  read(text, files) {
    const filesByClass = new Map<string, string | undefined>();
    const fileOf = ({ file, className, id }: TestCase): string | undefined => {
      // Pest puts the test's name after its file.
      const named = file && files.find(file.replace(/::.*/, ''));
      // A file that pytest cannot collect has no class, and its module for a name.
      const owner = className || id;
      if (!named && !filesByClass.has(owner)) filesByClass.set(owner, fileOfClass(owner, files));
      return named || filesByClass.get(owner);
    };
    try {
      return parseJunit(text).cases.map((test) => reported(test, fileOf(test)));
    } catch (error) {
      if (error instanceof OtherXmlError) return undefined;
      throw error instanceof JunitError ? new ReportError(error.message) : error;
    }
  },
};

function reported(test: TestCase, file: string | undefined): ReportedTest {
  const { id, className, status, failure } = test;
  // CTest gives a test's name as its class too.
  const name = className && id === `${className}::${className}` ? className : id;
  if (!failure) return { name, file, outcome: status };
  const { type = '', text, message = phpunitMessageIn(text, id) } = failure;
  const exception = type.slice(type.lastIndexOf('.') + 1);
  const lacksType = EXCEPTION_TYPE.test(exception) && !message.includes(exception);
  const whole = lacksType ? `${exception}: ${message}` : message;
  const reason = EMPTY_MESSAGE.test(message) ? undefined : whole;
  return { name, file, outcome: status, message: reason, detail: text };
}

/** PHPUnit puts it between a line with the test's name and the trace. */
function phpunitMessageIn(text: string, id: string): string {
  const [first = '', ...lines] = text.trim().split('\n');
  const method = /::\w+/.exec(id)?.[0];
  if (!method || !first.includes(method) || !text.includes('.php:')) return '';
  return lines
    .filter((line) => !/^\S.*\.php:\d+$/.test(line))
    .join('\n')
    .trim();
}

/** A class is a path itself, or a dotted name that starts with that of its file. */
export function fileOfClass(className: string, files: ProjectFiles): string | undefined {
  const asPath = files.find(className);
  if (asPath) return asPath;
  const parts = className.replace(/[$+].*/, '').split(/[.\\]/, MAX_CLASS_PARTS);
  for (let count = parts.length; count > 0; count--) {
    const stem = parts.slice(0, count).join('/');
    const file = CLASS_FILE_ENDINGS.map((ending) => files.find(`${stem}.${ending}`)).find(Boolean);
    if (file) return file;
  }
  // Kotlin and C# need not keep a class in the folder of its package.
  return ['kt', 'cs'].map((ending) => files.find(`${parts.at(-1)}.${ending}`)).find(Boolean);
}
