// npm runs scripts in the package's folder. The hub should see the folder that the person is in.
process.chdir(process.env.INIT_CWD ?? '.');
process.argv.splice(2, 0, 'serve');
await import(new URL('../dist/repohub.js', import.meta.url).href);
