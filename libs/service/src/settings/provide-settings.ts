import type { Provider } from '@nestjs/common';
import { Runtime } from '../start/runtime';
import { readSettings, type SettingsClass } from './setting';

export function provideSettings(owner: SettingsClass): Provider {
  return { provide: owner, inject: [Runtime], useFactory: ({ env }: Runtime) => readSettings(owner, env) };
}
