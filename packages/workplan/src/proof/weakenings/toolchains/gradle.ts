/** A build script is a program in Groovy or Kotlin, so only its blocks and statements are told apart. */
import { excluded, required, type Setting } from '../settings.ts';
import { JUNIT_PLATFORM } from './maven.ts';
import { named, type Toolchain } from './toolchain.ts';

const STRING_OR_COMMENT =
  /("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g;
const STATEMENT = /((?:"[^"\n]*"|'[^'\n]*'|[^{};\n])*)([{};\n]|$)/g;
const ABOUT_TESTS = /\b(?:test|Test|testing|check|\w+Test)\b/;
const ELSEWHERE = /\b(?:dependencies|configurations|testLogging|reports|jacoco\w*)\b/;
const SELECTS =
  /\b(?:(?:set|is)?(?:[eE]nabled|[oO]nlyIf|[iI]gnoreFailures|[dD]ryRun|[sS]canForTestClasses|[sS]rcDirs?|[aA]ctions)|(?:set)?(?:[eE]x|[iI]n)clude\w*|failOnNo\w+|testClassesDirs|maxRetries|enableAssertions|useTestNG)\b/;

export const gradle: Toolchain = {
  runners: /\bgradlew?\b/,
  configs: [{ files: named('[\\w.-]+\\.gradle(?:\\.kts)?'), read: readScript }, JUNIT_PLATFORM],
};

function readScript(text: string, path: string): Setting[] {
  const code = text.replace(STRING_OR_COMMENT, '$1').replace(/([,(])\s*\n/g, '$1');
  const blocks: string[] = [];
  const settings: Setting[] = [];
  for (const [, words = '', end] of code.matchAll(STATEMENT)) {
    const statement = words.replaceAll('"', "'").replace(/\s+/g, ' ').trim();
    const whole = [...blocks.slice(-4), statement].join(' > ');
    if (statement !== '') settings.push(...settingsOf(statement, whole, path));
    if (end === '{') blocks.push(statement);
    if (end === '}') blocks.pop();
  }
  return settings;
}

/** `whole` is the statement after the headings of the blocks around it. */
function settingsOf(statement: string, whole: string, path: string): Setting[] {
  if (/settings\.gradle/.test(path) && /^include\b/.test(statement))
    return required('include', statement.match(/(?<=':?)[\w-][\w:.-]*(?=')/g) ?? []);
  if (!ABOUT_TESTS.test(whole) || ELSEWHERE.test(whole)) return [];
  // Without it, Gradle finds none of JUnit's newer tests.
  if (/^useJUnitPlatform\b/.test(statement)) return required(whole.replace(/\(\)$/, ''), ['is on']);
  if (!SELECTS.test(statement) && !/\bonlyIf\b/.test(whole)) return [];
  return /\bexclude|ignoreFailures/.test(statement)
    ? excluded('', [whole])
    : [{ name: whole, value: '' }];
}
