/** What the programs that the hub starts for a repository get of its environment, and how they are found. */
import { accessSync, constants } from 'node:fs';
import path from 'node:path';
import { statIfPresent } from './files/if-present.ts';

const FALLBACK_PATH = '/usr/bin:/bin';
/** Who the user is, their locale, and where their toolchains are. */
const ALLOWED = new RegExp(
  '^(?:PATH|HOME|USER|LOGNAME|SHELL|TMPDIR|TZ|LANG|LANGUAGE|LC_[A-Z]+|' +
    'XDG_(?:CACHE|CONFIG|DATA|STATE)_HOME|SSL_CERT_(?:FILE|DIR)|NODE_EXTRA_CA_CERTS|' +
    'JAVA_HOME|GOROOT|GOPATH|GOCACHE|GOMODCACHE|CARGO_HOME|RUSTUP_HOME|' +
    'GOENV|GOPROXY|GOPRIVATE|GOSUMDB|GOTOOLCHAIN|RUSTUP_TOOLCHAIN|CARGO_TARGET_DIR|' +
    'M2_HOME|MAVEN_(?:USER_)?HOME|GRADLE_(?:USER_)?HOME|ANDROID_(?:HOME|SDK_ROOT)|' +
    'CC|CXX|CMAKE_(?:PREFIX_PATH|TOOLCHAIN_FILE|GENERATOR)|PKG_CONFIG_PATH|VCPKG_ROOT|' +
    'GEM_(?:HOME|PATH)|BUNDLE_PATH|RBENV_ROOT|COMPOSER_HOME|PHPRC|PHP_INI_SCAN_DIR|' +
    'DOTNET_(?:ROOT|CLI_HOME|CLI_TELEMETRY_OPTOUT)|NUGET_PACKAGES|' +
    'PYENV_ROOT|VIRTUAL_ENV|NVM_DIR|VOLTA_HOME|PNPM_HOME|ASDF_DATA_DIR|SDKROOT|DEVELOPER_DIR)$',
);

/** Reading `process.env` is slow, and it does not change. */
const INHERITED = Object.entries(process.env).filter(([name]) => ALLOWED.test(name));

export type Environment = Record<string, string>;

/** A program that the hub declares itself and keeps running for all agents, as it does a language server. */
export interface SharedProgram {
  /** It holds a colon, so no catalog entry can have it. */
  id: string;
  summary: string;
  /** The first of them that is installed runs. */
  commands: string[][];
}

/** A variable without a value is left out. */
export function environmentWith(
  more: Iterable<[name: string, value: string | undefined]>,
): Environment & { PATH: string } {
  const variables = [...INHERITED, ...more].filter(([, value]) => value !== undefined);
  const environment = Object.fromEntries(variables) as Environment;
  // A relative folder would let the repository supply any program.
  const folders = environment.PATH?.split(':').filter((folder) => folder.startsWith('/'));
  return { ...environment, PATH: folders?.join(':') || FALLBACK_PATH };
}

/** Every program of that name, in the order of the search path. */
export function programsOnPath(name: string, searchPath: string): string[] {
  return searchPath
    .split(':')
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, name))
    .filter(isProgram);
}

export function isProgram(file: string): boolean {
  try {
    if (!statIfPresent(file)?.isFile()) return false;
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
