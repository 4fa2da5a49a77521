export function bearer(token: string): { authorization: string } {
  return { authorization: `Bearer ${token}` };
}
