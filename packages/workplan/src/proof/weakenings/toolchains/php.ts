import { parseXml, xmlSettings } from '../formats.ts';
import { excluded, required, type Setting } from '../settings.ts';
import { named, type Toolchain } from './toolchain.ts';

const OPTION = /^(?:bootstrap|defaultTestSuite|groups\..+|extensions\..+|listeners\..+|php\..+)$/;
const STRICTNESS = /^(?:failOn|convert|beStrictAbout)/;

export const php: Toolchain = {
  runners: /\b(?:phpunit|pest|paratest|artisan test)\b/,
  configs: [{ files: named('phpunit(?:\\.dist)?\\.xml(?:\\.dist)?'), read: readConfiguration }],
  setUpCode: named('tests/(?:Pest|bootstrap)\\.php'),
  loadedBy: ({ name, value }) => (name === 'bootstrap' ? [value] : []),
};

function readConfiguration(text: string): Setting[] {
  return xmlSettings(parseXml(text), '')
    .flatMap(({ name: path, value }) => {
      const name = path.slice(1).replace(/^testsuites\./, '');
      const place = value.replace(/^\.\/|\/$/g, '');
      if (/^testsuite\.(?:directory|file)$/.test(name)) return required(name, [place]);
      if (/^testsuite\.(?:exclude|\w+\.\w+)$/.test(name)) return excluded(name, [place]);
      if (STRICTNESS.test(name)) return value === 'true' ? required(name, [value]) : [];
      return OPTION.test(name) ? [{ name, value }] : [];
    })
    .concat(PRESENT);
}

/** A new phpunit.xml hides phpunit.xml.dist, with all the suites that it lists. */
const PRESENT: Setting = { name: 'a configuration of PHPUnit', value: '' };
