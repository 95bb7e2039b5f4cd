import * as Radix from '@radix-ui/react-dropdown-menu';
import { Ellipsis } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { Button } from './button';
import { useDialogs } from './dialog';

interface MenuItem {
  label: string;
  dialog: ReactNode;
  danger?: boolean;
}

/** The less common actions on a thing. Each opens a dialog. */
export function ActionMenu({ items }: { items: (MenuItem | false)[] }): ReactNode {
  const { show } = useDialogs();
  const trigger = useRef<HTMLButtonElement>(null);
  const chosen = useRef<ReactNode>(null);

  // Only once the menu has closed, so that the dialog hands the focus back to the menu's button.
  function showChosen() {
    if (!chosen.current) return;
    trigger.current?.focus();
    show(chosen.current);
    chosen.current = null;
  }

  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>
        <Button ref={trigger} icon={Ellipsis} aria-label="More actions" />
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className="menu" align="end" sideOffset={4} collisionPadding={8} onCloseAutoFocus={showChosen}>
          {items
            .filter((item) => item !== false)
            .map(({ label, dialog, danger }) => (
              <Radix.Item
                key={label}
                data-tone={danger ? 'bad' : undefined}
                onSelect={() => {
                  chosen.current = dialog;
                }}
              >
                {label}
              </Radix.Item>
            ))}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
