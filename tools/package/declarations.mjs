// Writes the type declarations of what the package exports into dist/types.
import { rmSync } from 'node:fs';
import ts from 'typescript';
import { root } from '../build/workspace.mjs';

const outDir = `${root}/dist/types`;
const { config } = ts.readConfigFile(`${root}/tsconfig.base.json`, ts.sys.readFile);
const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, root);

rmSync(outDir, { recursive: true, force: true });
const { diagnostics } = ts
  .createProgram([`${root}/libs/client/src/publishing/package.ts`], {
    ...options,
    noEmit: false,
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: `${root}/libs/client/src`,
    outDir,
  })
  .emit();
if (diagnostics.length > 0) throw new Error(ts.formatDiagnostics(diagnostics, ts.createCompilerHost(options)));
