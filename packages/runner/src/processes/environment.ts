/** What a run sees of the hub's environment, and which values must not be shown. */
import type { Execution } from '../catalog/manifest.ts';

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
const SECRET_NAME =
  /SECRET|PASSW(?:OR)?D|PASSPHRASE|CREDENTIAL|PRIVATE|(?:TOKEN|KEY)S?(?:_|$)|(?:^|_)(?:PASS|PAT|AUTH|AUTHORIZATION|COOKIE|DSN)(?:_|$)|_PWD$/i;
/** Such a variable says where a secret is, and is not one. */
const PLACE_NAME = /_(?:FILE|PATH|DIR|SOCK)$|^GOPRIVATE$/i;
const URL_PASSWORD = /:\/\/[^/:@\s]*:([^/@\s]+)@/;
/** Masking a shorter value would blot out ordinary output. */
const MIN_SECRET_LENGTH = 4;

/** Reading `process.env` is slow, and it does not change. */
const HUB_VARIABLES = new Map(Object.entries(process.env as Environment));
const INHERITED = [...HUB_VARIABLES].filter(([name]) => ALLOWED.test(name));
/** They are masked even where a run is not given them, since it may come by them in another way. */
const HUB_SECRETS = [...HUB_VARIABLES].flatMap(([name, value]) => secretsOf(name, value));

export type Environment = Record<string, string>;

/** The variables that an entry names in `env` and in preflight, with their values. */
export function namedVariables({ env, preflight }: Execution): Map<string, string | undefined> {
  const checked = preflight.filter((check) => check.kind === 'environment');
  const named = new Map<string, string | undefined>();
  for (const entry of [...checked.map((check) => check.ref?.split('=')[0] ?? ''), ...env]) {
    const [name = '', ...value] = entry.split('=');
    named.set(name, value.length > 0 ? value.join('=') : HUB_VARIABLES.get(name));
  }
  return named;
}

export function environmentFor(execution: Execution): Environment & { PATH: string } {
  const variables = [...INHERITED, ...namedVariables(execution)];
  const environment = Object.fromEntries(variables.filter(([, value]) => value !== undefined));
  // A relative folder would let the repository supply any program.
  const folders = environment.PATH?.split(':').filter((folder) => folder.startsWith('/'));
  return { ...environment, PATH: folders?.join(':') || FALLBACK_PATH };
}

export function secretsIn(environment: Environment): string[] {
  const own = Object.entries(environment).flatMap(([name, value]) => secretsOf(name, value));
  return [...new Set([...HUB_SECRETS, ...own])];
}

function secretsOf(name: string, value: string): string[] {
  const isSecret = SECRET_NAME.test(name) && !PLACE_NAME.test(name);
  // A key of several lines is often printed with other line ends.
  const parts = isSecret ? [value.trim(), ...value.split(/\r?\n/)] : [];
  const password = URL_PASSWORD.exec(value)?.[1] ?? '';
  return [...parts, password].filter(
    (part) => part.trim().length >= MIN_SECRET_LENGTH && !/^(?:true|false)$/i.test(part),
  );
}
