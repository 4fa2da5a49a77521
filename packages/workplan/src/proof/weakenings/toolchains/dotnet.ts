import { isTestPath } from '@repohub/core';
import { parseXml, xmlSettings } from '../formats.ts';
import { excluded, required, type Setting } from '../settings.ts';
import { named, type Toolchain } from './toolchain.ts';

const SELECTS =
  /\.(?:(?:VSTest)?TestCaseFilter|RunSettingsFilePath|VSTestSetting|VSTestListTests|TestingPlatformCommandLineArguments|Where|MapInconclusiveToFailed|TreatNoTestsAsError)$/;
const TEST_SDK = /^Microsoft\.NET\.Test\.Sdk$|TestAdapter$|^xunit\.runner\./;

export const dotnet: Toolchain = {
  runners: /\bdotnet (?:test|vstest)\b/,
  configs: [
    {
      files: named(
        '[^/]+\\.(?:cs|fs|vb)proj',
        'Directory\\.Build\\.(?:props|targets)',
        '[^/]*\\.runsettings',
      ),
      read: (text, path) => xmlSettings(parseXml(text)).flatMap((one) => bearing(one, path)),
    },
    {
      files: named('[^/]+\\.sln[xf]?'),
      read(text) {
        const projects = text.replace(/\\+/g, '/').match(/(?<=")[^"\n]+\.(?:cs|fs|vb)proj(?=")/g);
        return required('project', (projects ?? []).filter(isTestPath));
      },
    },
  ],
};

function bearing({ name: path, value }: Setting, file: string): Setting[] {
  const name = path.replace(/^Project\.(?:\w+Group\.)?/, '');
  if (SELECTS.test(path)) return [{ name, value }];
  if (name === 'IsTestProject') return /^false$/i.test(value) ? excluded(name, [value]) : [];
  if (name === 'Target.Name') return value === 'VSTest' ? excluded('Target', [value]) : [];
  if (name === 'PackageReference.Include')
    return TEST_SDK.test(value) ? required('package', [value]) : [];
  if (!isTestPath(file) && !isTestPath(value.replaceAll('\\', '/'))) return [];
  if (name === 'Compile.Include') return required(name, [value]);
  const leavesOut =
    /^(?:Compile\.(?:Remove|Exclude)|EnableDefault(?:Compile)?Items|DefaultItemExcludes)$/;
  return leavesOut.test(name) ? excluded(name, [value]) : [];
}
