const swcOptions = require('./tools/swc-options.cjs');
const { paths } = require('./tsconfig.base.json').compilerOptions;

module.exports = {
  roots: ['<rootDir>/apps', '<rootDir>/libs'],
  testMatch: ['**/*.spec.ts'],
  testEnvironment: 'node',
  testTimeout: 60_000,
  transform: { '\\.ts$': ['@swc/jest', swcOptions] },
  moduleNameMapper: Object.fromEntries(
    Object.entries(paths).map(([name, [file]]) => [`^${name}$`, `<rootDir>/${file}`]),
  ),
};
