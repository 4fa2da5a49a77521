/** The two documents of the dashboard. All else is drawn by its script, which writes only text. */
import escapeHtml from 'escape-html';

function page(body: string, script: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>repohub</title>
<link rel="icon" href="/dashboard/assets/icon.svg">
<link rel="stylesheet" href="/dashboard/assets/app.css">
<script type="module" src="/dashboard/assets/${script}"></script>
</head>
<body>${body}</body>
</html>
`;
}

export const APP_PAGE = page(
  '<div id="app"></div><noscript>The dashboard needs JavaScript.</noscript>',
  'app.js',
);

export function signInPage(hasProvider: boolean, problem?: string): string {
  return page(
    `<main class="sign-in">
<img src="/dashboard/assets/icon.svg" alt="" width="48" height="48">
<h1>Sign in to repohub</h1>
${problem ? `<p class="notice bad" role="alert">${escapeHtml(problem)}</p>` : ''}
${hasProvider ? '<a class="button primary" href="/dashboard/login">Sign in with your team account</a>' : ''}
<p>${hasProvider ? 'Or, on' : 'On'} the hub's machine, run <code>repohub open</code>.</p>
</main>`,
    'signed-out.js',
  );
}
