// Builds the projects named on the command line (`apps/receiver`), or all of them, into dist/.
import { readdirSync } from 'node:fs';
import { compileProject } from './build/compile.mjs';
import { buildConsole } from './build/console.mjs';
import { generatePrismaClient } from './build/prisma.mjs';
import { root } from './build/workspace.mjs';

const allProjects = ['libs', 'apps'].flatMap((kind) => readdirSync(`${root}/${kind}`).map((name) => `${kind}/${name}`));
const projects = process.argv.length > 2 ? process.argv.slice(2) : allProjects;

if (projects.includes('libs/ledger')) generatePrismaClient();
await Promise.all(projects.map((project) => (project === 'apps/console' ? buildConsole() : compileProject(project))));
