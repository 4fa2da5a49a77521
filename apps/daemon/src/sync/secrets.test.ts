import { expect, it } from 'vitest';
import { secretIn } from './secrets.ts';

const random = (length: number): string => 'q7Zk2Rm9'.repeat(10).slice(0, length);

it.each([
  [`-----BEGIN OPENSSH ${'PRIVATE'} KEY-----`, 'a private key'],
  [`id AKIA${random(16).toUpperCase()}`, 'an AWS key'],
  [`sk-proj-${random(48)}`, 'an API key'],
  [`REPOHUB=rh_${random(43)}`, 'a repohub token'],
  [`eyJ${random(20)}.eyJ${random(20)}.${random(20)}`, 'a signed token'],
  ['postgres://app:opensesame@db.invalid/app', 'a password in a URL'],
  [`curl -H "Authorization: Bearer ${random(30)}"`, 'an authorization header'],
  [`  "client_secret": "${random(12)}",`, 'a password or key'],
  ['The staging password is hunter22.', 'a password or key'],
])('finds the secret in %s', (text, what) => {
  expect(secretIn(text)).toBe(what);
});

it.each([
  'const token = await readToken(file2);',
  'password: process.env.DB_PASSWORD2,',
  'apiKey = config.v2.apiKey',
  'TOKEN=$GITHUB_TOKEN_2',
  'The token is refreshed after 3600 seconds.',
  'postgres://postgres:postgres@localhost/test',
  'https://user:<password>@example.invalid',
  'Fixed in 3f786850e387550fdab836ed7e6dc881de23001b, see task-management-and-other-long-words',
  'Bearer authentication-is-required-here',
])('lets %s pass', (text) => {
  expect(secretIn(text)).toBeUndefined();
});
