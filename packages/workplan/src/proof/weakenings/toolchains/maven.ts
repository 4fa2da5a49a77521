import { iniSection, parseXml, type XmlElement, xmlSettings } from '../formats.ts';
import { excluded, required, type Setting } from '../settings.ts';
import { type ConfigKind, named, type Toolchain } from './toolchain.ts';

const PROPERTY =
  /^(?:skip(?:Tests|ITs|Exec)|test|it\.test|groups|excludedGroups|testFailureIgnore|maven\.test\..+|(?:surefire|failsafe)\.(?:skip|exclude|include|rerun|suite).*)$/;
const RUNNER_OPTION =
  /\.(?:skip\w*|(?:ex|in)clude\w*|groups|test|testFailureIgnore|rerunFailingTestsCount|suiteXmlFile|test\w+Directory|enableAssertions|phase|jvm)$/;
const COMPILER_OPTION = /\.(?:skip|test(?:Ex|In)clude)$/;

export const JUNIT_PLATFORM: ConfigKind = {
  files: named('src/test/resources/junit-platform\\.properties'),
  read: (text) => iniSection(text, '').filter(({ name }) => /dryRun|autodetection/.test(name)),
};

export const maven: Toolchain = {
  runners: /\bmvn[wd]?\b/,
  configs: [
    { files: named('pom\\.xml'), read: readPom },
    {
      files: named('\\.mvn/(?:maven|jvm)\\.config'),
      read: (text) =>
        excluded('option', text.replace(/^#.*/gm, '').split(/\s+/).filter(isTestOption)),
    },
    JUNIT_PLATFORM,
  ],
};

function isTestOption(word: string): boolean {
  if (word.startsWith('-D')) return PROPERTY.test(word.slice(2).split('=')[0] ?? '');
  return /^(?:-fn|--fail-never|-pl|--projects|-N|--non-recursive|-P)/.test(word);
}

function readPom(text: string): Setting[] {
  const project = parseXml(text);
  const properties = new Map(at(project, 'properties', '*').map((one) => [one.name, one.text]));
  const ofProfiles = at(project, 'profiles', 'profile').flatMap((profile) => {
    const own = settingsOf(profile);
    if (own.every(({ mayBeAdded }) => mayBeAdded)) return [];
    const id = at(profile, 'id')[0]?.text;
    return [...own, ...at(profile, 'activation').flatMap((one) => xmlSettings(one))].map(
      (setting) => ({ ...setting, name: `profile ${id}: ${setting.name}` }),
    );
  });
  return [...settingsOf(project), ...ofProfiles]
    .map((setting) => ({
      ...setting,
      value: setting.value.replace(
        /\$\{([^}]+)\}/g,
        (whole, name) => properties.get(name) ?? whole,
      ),
    }))
    .filter(({ name, value }) => value !== 'false' || name.endsWith('enableAssertions'));
}

/** `part` is the project or one of its profiles. */
function settingsOf(part: XmlElement): Setting[] {
  const plugins = [
    ...at(part, 'build', 'plugins', 'plugin'),
    ...at(part, 'build', 'pluginManagement', 'plugins', 'plugin'),
  ];
  const plain = [
    ...at(part, 'properties', '*').filter(({ name }) => PROPERTY.test(name)),
    ...at(part, 'build', 'testSourceDirectory'),
    ...at(part, 'packaging').filter(({ text }) => text === 'pom'),
  ];
  return [
    ...plain.map(({ name, text }) => ({ name, value: text })),
    ...plugins.flatMap(pluginSettings),
    ...required(
      'module',
      at(part, 'modules', 'module').map(({ text }) => text),
    ),
  ];
}

function pluginSettings(plugin: XmlElement): Setting[] {
  const [, id] =
    /^maven-(surefire|failsafe|compiler)-plugin$/.exec(at(plugin, 'artifactId')[0]?.text ?? '') ??
    [];
  if (!id) return [];
  const option = id === 'compiler' ? COMPILER_OPTION : RUNNER_OPTION;
  return xmlSettings(plugin, id)
    .filter(({ name }) => option.test(name))
    .map(({ name, value }) => ({ name: name.replace('.configuration', ''), value }));
}

function at(element: XmlElement, ...names: string[]): XmlElement[] {
  return names.reduce(
    (found, wanted) =>
      found.flatMap(({ children }) =>
        children.filter(({ name }) => wanted === '*' || name === wanted),
      ),
    [element],
  );
}
