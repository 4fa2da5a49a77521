/** A language server as the oracle for references. It shares nothing with the hub. */
import { type ChildProcess, spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import {
  createMessageConnection,
  type MessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-jsonrpc/node';

const LANGUAGE_IDS: Record<string, string> = {
  '.ts': 'typescript',
  '.tsx': 'typescriptreact',
  '.py': 'python',
  '.go': 'go',
  '.rs': 'rust',
};
const SETTINGS = {
  cargo: { features: 'all', buildScripts: { enable: false } },
  procMacro: { enable: false },
  checkOnSave: false,
};

interface Location {
  uri: string;
  range: { start: { line: number } };
}

export class LanguageServer {
  private readonly opened = new Set<string>();

  private constructor(
    private readonly root: string,
    private readonly child: ChildProcess,
    private readonly connection: MessageConnection,
  ) {}

  static async start(root: string, [program = '', ...args]: string[]): Promise<LanguageServer> {
    const child = spawn(program, args, { cwd: root, stdio: ['pipe', 'pipe', 'ignore'] });
    const connection = createMessageConnection(
      new StreamMessageReader(child.stdout),
      new StreamMessageWriter(child.stdin),
    );
    connection.onRequest('workspace/configuration', ({ items }) => items.map(() => SETTINGS));
    connection.onRequest(() => null);
    // rust-analyzer answers at once, from whatever it has loaded so far.
    const loaded = new Promise<void>((resolve) =>
      connection.onNotification(
        'experimental/serverStatus',
        ({ quiescent }) => quiescent && resolve(),
      ),
    );
    connection.listen();
    const uri = pathToFileURL(root).href;
    await connection.sendRequest('initialize', {
      processId: process.pid,
      rootUri: uri,
      workspaceFolders: [{ uri, name: path.basename(root) }],
      initializationOptions: SETTINGS,
      capabilities: { experimental: { serverStatusNotification: true } },
    });
    await connection.sendNotification('initialized', {});
    if (program.includes('rust-analyzer')) await loaded;
    return new LanguageServer(root, child, connection);
  }

  /** Each as `path:line`, with the definitions. Empty if the server does not know the name. */
  references(file: string, line: number, name: string): Promise<string[]> {
    return this.ask('references', file, line, name, (word) => !word[1]);
  }

  /** Empty for code outside its build, and where it cannot tell a type. */
  definitions(file: string, line: number, name: string): Promise<string[]> {
    return this.ask('definition', file, line, name, (word) => Boolean(word[1]));
  }

  stop(): void {
    this.connection.dispose();
    this.child.kill();
  }

  /** A line may hold the name twice, so `isMeant` chooses by what leads it. */
  private async ask(
    method: string,
    file: string,
    line: number,
    name: string,
    isMeant: (word: RegExpExecArray) => boolean,
  ): Promise<string[]> {
    const text = readFileSync(path.join(this.root, file), 'utf8');
    const uri = pathToFileURL(path.join(this.root, file)).href;
    const textDocument = {
      uri,
      text,
      version: 1,
      languageId: LANGUAGE_IDS[path.extname(file)] ?? 'javascript',
    };
    if (!this.opened.has(file))
      await this.connection.sendNotification('textDocument/didOpen', { textDocument });
    this.opened.add(file);
    const words = (text.split('\n')[line - 1] ?? '').matchAll(/(\.|::)?([\w$#]+)/g);
    const fitting = [...words].filter((word) => word[2] === name);
    const word = fitting.find(isMeant) ?? fitting[0];
    const character = (word?.index ?? 0) + (word?.[1]?.length ?? 0);
    const input = {
      textDocument: { uri },
      position: { line: line - 1, character },
      context: { includeDeclaration: true },
    };
    const found = await this.connection
      .sendRequest<Location[] | null>(`textDocument/${method}`, input)
      .catch(() => null);
    const places = [found ?? []]
      .flat()
      .map(
        (each) =>
          `${path.relative(this.root, fileURLToPath(each.uri))}:${each.range.start.line + 1}`,
      );
    return [...new Set(places)];
  }
}
