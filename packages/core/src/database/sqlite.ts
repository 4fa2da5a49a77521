import { createRequire } from 'node:module';
import type Sqlite from 'better-sqlite3';
import { HubError, messageOf } from '../errors.ts';

export type { Sqlite };

/**
 * better-sqlite3 13 brings its binaries along, but crashes Node 20. Version 12 has to be compiled,
 * and then aborts some releases of Node 24. So each Node gets the one that works on it.
 */
const BINDING = process.versions.node.startsWith('20.')
  ? {
      name: 'better-sqlite3-node20',
      remedy:
        'Use Node 22 or newer. Or install repohub again with this Node, which needs install ' +
        'scripts, optional dependencies, a C++ compiler, make and Python.',
    }
  : {
      name: 'better-sqlite3',
      remedy: 'Install repohub again. Its binaries are for x64 and arm64, on Linux and macOS.',
    };

let loaded: typeof Sqlite | undefined;

/** The one way to a connection, since importing the wrong version would end the process. */
export function connectSqlite(file: string, options?: Sqlite.Options): Sqlite.Database {
  loaded ??= loadBinding();
  return new loaded(file, options);
}

function loadBinding(): typeof Sqlite {
  try {
    const binding: typeof Sqlite = createRequire(import.meta.url)(BINDING.name);
    // The native part loads with the first connection.
    new binding(':memory:').close();
    return binding;
  } catch (error) {
    const [cause] = messageOf(error).split('\n');
    const problem = `SQLite does not load on Node ${process.versions.node}: ${cause}`;
    const { remedy } = BINDING;
    throw new HubError('backend_unavailable', `${problem}\n${remedy}`, { problem, remedy });
  }
}
