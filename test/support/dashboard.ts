import type { HubProcess } from './hub-process.ts';

/** A signed-in browser's requests, without the browser. */
export class DashboardVisit {
  private constructor(
    private readonly hub: HubProcess,
    readonly cookie: string,
    readonly key: string,
  ) {}

  static async byLink(hub: HubProcess, link: string): Promise<DashboardVisit> {
    return DashboardVisit.after(hub, await fetch(new URL(link, hub.url), { redirect: 'manual' }));
  }

  /** Follows the redirects and fills in the provider's forms. Gives the hub's last answer. */
  static async signInAs(
    hub: HubProcess,
    login: string,
    alter = (url: URL): URL => url,
  ): Promise<Response> {
    const cookies = new Map<string, string>();
    let url = new URL('/dashboard/login', hub.url);
    let form: RequestInit = {};
    for (;;) {
      const response = await fetch(alter(url), {
        ...form,
        redirect: 'manual',
        headers: { cookie: [...cookies.values()].join('; ') },
      });
      for (const set of response.headers.getSetCookie())
        cookies.set(set.split('=')[0] ?? '', set.split(';')[0] ?? '');
      const next = response.headers.get('location');
      const prompt = /name="prompt" value="(\w+)"/.exec(await response.clone().text())?.[1];
      if (url.pathname === '/dashboard/callback' || !(next || prompt)) return response;
      form = next
        ? {}
        : {
            method: 'POST',
            body: new URLSearchParams({ prompt: prompt ?? '', login, password: 'any' }),
          };
      url = new URL(next ?? url, url);
    }
  }

  static after(hub: HubProcess, { headers }: Response): DashboardVisit {
    const cookie = headers
      .getSetCookie()
      .find((set) => set.startsWith('repohub-'))
      ?.split(';')[0];
    return new DashboardVisit(hub, cookie ?? '', headers.get('location')?.split('#key=')[1] ?? '');
  }

  post(view: string, input: object = {}, headers: Record<string, string> = {}): Promise<Response> {
    const own = { authorization: '', cookie: this.cookie, 'x-csrf-token': this.key };
    return this.hub.post(`/dashboard/api/${view}`, input, { ...own, ...headers });
  }

  async ask(view: string, input: object = {}): Promise<ReturnType<typeof JSON.parse>> {
    return (await this.post(view, input)).json();
  }
}
