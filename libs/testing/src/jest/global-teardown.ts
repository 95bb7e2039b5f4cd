import { cleanUp } from '../cleanup';

export default function tearDown(): Promise<void> {
  return cleanUp();
}
