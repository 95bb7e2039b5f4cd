/** The servers that jest's global set-up started, or was given. */
export function testServerUrl(name: 'TEST_DATABASE_URL' | 'TEST_AMQP_URL'): string {
  const url = process.env[name];
  if (!url) throw new Error(`${name} is not set. Run the tests with "npm test".`);
  return url;
}
