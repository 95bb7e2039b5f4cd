import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { transformFile } from '@swc/core';
import swcOptions from '../swc-options.cjs';
import { isOutdated, root } from './workspace.mjs';

const { paths } = JSON.parse(readFileSync(`${root}/tsconfig.base.json`, 'utf8')).compilerOptions;
const options = { ...swcOptions, sourceMaps: false, jsc: { ...swcOptions.jsc, baseUrl: root, paths } };

/** Compiles a project's TypeScript and copies its other source files (SQL, templates). `tsc` checks the types. */
export async function compileProject(project) {
  const from = join(root, project, 'src');
  const to = join(root, 'dist', project, 'src');
  const sources = filesUnder(from).filter((file) => !/\.(spec|fixture|d)\.ts$/.test(file));
  const outputs = new Map(sources.map((file) => [join(to, relative(from, file)).replace(/\.ts$/, '.js'), file]));

  for (const file of filesUnder(to)) if (!outputs.has(file) && !file.endsWith('.tmp')) rmSync(file, { force: true });
  for (const [output, source] of outputs) {
    if (!isOutdated(output, source)) continue;
    replace(output, source.endsWith('.ts') ? await compile(source) : readFileSync(source));
  }
}

async function compile(source) {
  const { code } = await transformFile(source, options);
  // `export *` becomes a getter on a getter, which an event passes through dozens of times.
  return /libs\/[^/]+\/src\/index\.ts$/.test(source)
    ? `${code}module.exports = { __esModule: true, ...exports };\n`
    : code;
}

function filesUnder(folder) {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

// By rename, so that a service which starts during a build never loads half a file.
function replace(file, content) {
  const draft = `${file}.${process.pid}.tmp`;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, content);
  renameSync(draft, file);
}
