import { randomBytes, randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { HubError, type Scope, scopes, sha256Hex } from '@repohub/core';
import { stateFiles } from '@repohub/core/hub';
import { eq } from 'drizzle-orm';
import { writePrivateFile } from '../state/claim-state.ts';
import { checkName } from '../state/names.ts';
import { tokens } from '../state/schema.ts';
import type { HubTables } from '../state/state-client.ts';
import type { Principal } from './principal.ts';

export type TokenRow = typeof tokens.$inferSelect;

export const TOKEN_PREFIX = 'rh_';
export const AGENT_SCOPES = scopes.filter(
  (scope) => scope !== 'hub.export' && scope !== 'hub.admin',
);

/** The two tokens whose secrets lie in the state directory. */
const BUILT_IN = [
  { name: 'default-agent', file: stateFiles.agentToken, scopes: AGENT_SCOPES },
  { name: 'default-admin', file: stateFiles.adminToken, scopes: [...scopes] },
];

/** Bearer tokens. The database holds only their hashes. */
export class TokenStore extends EventEmitter<{ revoked: [id: string] }> {
  private readonly byHash = new Map<string, TokenRow>();
  private readonly fromProfile = new Map<string, Principal>();

  constructor(
    private readonly tables: HubTables,
    readonly stateDirectory: string,
  ) {
    super();
    for (const row of tables.database.select().from(tokens).all()) this.byHash.set(row.hash, row);
  }

  /** Gives each built-in token a new secret, if its file does not hold a valid one. */
  async renewLostSecrets(): Promise<void> {
    for (const builtIn of BUILT_IN) {
      const file = path.join(this.stateDirectory, builtIn.file);
      const secret = existsSync(file) ? readFileSync(file, 'utf8').trim() : '';
      if (this.authenticate(secret)?.name !== builtIn.name) await this.renew(builtIn);
    }
  }

  authenticate(secret: string): Principal | undefined {
    const hash = sha256Hex(secret);
    const row = this.byHash.get(hash);
    return row && !isOver(row) ? row : this.fromProfile.get(hash);
  }

  hasExpired(secret: string): boolean {
    const row = this.byHash.get(sha256Hex(secret));
    return row !== undefined && isOver(row);
  }

  /** The token of the profile's `auth.token_file`, which is never stored. */
  acceptAlso({ secret, scopes: granted }: { secret: string; scopes: Scope[] }): void {
    this.fromProfile.set(sha256Hex(secret), {
      id: 'token_file',
      name: 'profile:token_file',
      scopes: granted,
      repositoryIds: null,
    });
  }

  list(): TokenRow[] {
    return [...this.byHash.values()];
  }

  /** Returns the secret, which cannot be had again. */
  async create(
    name: string,
    granted: Scope[],
    repositoryIds: string[] | null,
    expiresAt: string | null = null,
  ): Promise<string> {
    if (this.find(checkName(name, 'token'))) {
      throw new HubError(
        'invalid_argument',
        `A token named "${name}" already exists. Revoke it first.`,
      );
    }
    if (repositoryIds && granted.includes('hub.admin')) {
      throw new HubError(
        'invalid_argument',
        'hub.admin can lift any limit, so it cannot go with --project.',
      );
    }

    const secret = `${TOKEN_PREFIX}${randomBytes(32).toString('base64url')}`;
    const row: TokenRow = {
      id: randomUUID(),
      name,
      hash: sha256Hex(secret),
      scopes: [...new Set(granted)],
      repositoryIds,
      createdAt: new Date().toISOString(),
      expiresAt,
    };
    // The name is taken at once, so that a second call cannot pass the check above.
    this.byHash.set(row.hash, row);
    try {
      await this.tables.write([this.tables.database.insert(tokens).values(row)]);
    } catch (error) {
      this.byHash.delete(row.hash);
      throw error;
    }
    return secret;
  }

  /** A built-in token gets a new secret at once, so that no one is locked out. Returns its file. */
  async revoke(name: string): Promise<string | undefined> {
    if (!this.find(name)) {
      throw new HubError(
        'invalid_argument',
        `No token is named "${name}". See repohub token list.`,
      );
    }
    const builtIn = BUILT_IN.find((token) => token.name === name);
    if (builtIn) return this.renew(builtIn);
    await this.remove(name);
    return undefined;
  }

  private find(name: string): TokenRow | undefined {
    return this.list().find((row) => row.name === name);
  }

  /** Returns whether there was such a token. */
  async remove(name: string): Promise<boolean> {
    const row = this.find(name);
    if (!row) return false;
    await this.tables.write([this.tables.database.delete(tokens).where(eq(tokens.id, row.id))]);
    this.byHash.delete(row.hash);
    this.emit('revoked', row.id);
    return true;
  }

  private async renew(builtIn: (typeof BUILT_IN)[number]): Promise<string> {
    await this.remove(builtIn.name);
    const file = path.join(this.stateDirectory, builtIn.file);
    writePrivateFile(file, await this.create(builtIn.name, builtIn.scopes, null));
    return file;
  }
}

function isOver({ expiresAt }: TokenRow): boolean {
  return expiresAt !== null && Date.parse(expiresAt) <= Date.now();
}
