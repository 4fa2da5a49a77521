import { createHmac, randomBytes } from 'node:crypto';
import { readIfPresent } from '@repohub/core/files';
import writeFileAtomic from 'write-file-atomic';

/** Hashes a variable's value with a key that no archive has, since a short secret could be guessed. */
export class Seal {
  private key: string | undefined;

  constructor(private readonly keyFile: string) {}

  of(value: string): string {
    this.key ??= readIfPresent(this.keyFile) || this.makeKey();
    return createHmac('sha256', this.key).update(value).digest('hex');
  }

  private makeKey(): string {
    const key = randomBytes(32).toString('hex');
    writeFileAtomic.sync(this.keyFile, key, { mode: 0o600 });
    return key;
  }
}
