import * as Radix from '@radix-ui/react-dialog';
import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from './button';

interface PanelProps {
  title: string;
  badge?: ReactNode;
  onClose: () => void;
  children: ReactNode;
}

/** The detail of a row. On a wide screen the table beside it stays in use. */
export function Panel({ title, badge, onClose, children }: PanelProps): ReactNode {
  const [coversPage] = useState(() => matchMedia('(max-width: 720px)').matches);

  function close() {
    const row = document.querySelector<HTMLElement>('tr[aria-current] .row-link');
    onClose();
    requestAnimationFrame(() => row?.focus());
  }

  return (
    <Radix.Root open modal={coversPage} onOpenChange={close}>
      <Radix.Portal>
        <Radix.Content
          className="panel"
          aria-describedby={undefined}
          onOpenAutoFocus={focusPanel}
          onInteractOutside={(event) => event.preventDefault()}
        >
          <header>
            <Radix.Title>{title}</Radix.Title>
            {badge}
            <Button look="ghost" icon={X} aria-label="Close" onClick={close} />
          </header>
          <div className="panel-body stack">{children}</div>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

function focusPanel(event: Event): void {
  event.preventDefault();
  (event.target as HTMLElement).focus();
}
