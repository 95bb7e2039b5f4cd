// npm runs this when it packs the checkout or installs it from git, and both need all that the package ships.
import { fail, succeeds } from './setup/run.mjs';

// It also runs it under `npm ci`, which a build follows anyway, and each time that `npx waybill` is used here.
const isPackaging = !['ci', 'exec'].includes(process.env.npm_command);

// npm 10 runs it even when told to ignore scripts.
if (isPackaging && process.env.npm_config_ignore_scripts !== 'true') {
  if (!succeeds('npm', ['run', '--silent', 'build'])) fail('The build failed. Its own messages are above.');
  await import('./package/declarations.mjs');
}
