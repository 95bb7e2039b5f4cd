import type { ReactNode } from 'react';
import { Button } from '../design/button';
import { useUrlState } from './url-state';

/** How often to fetch the list again, while the tail is on. */
export function useTailInterval(): number | undefined {
  return useUrlState().get('live') ? 1500 : undefined;
}

export function LiveTail(): ReactNode {
  const { get, set } = useUrlState();
  const isOn = get('live') !== undefined;
  return (
    <Button className="live" aria-pressed={isOn} onClick={() => set({ live: isOn ? undefined : '1' })}>
      Live
    </Button>
  );
}
