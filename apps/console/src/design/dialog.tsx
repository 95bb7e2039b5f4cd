import * as Radix from '@radix-ui/react-dialog';
import { X } from 'lucide-react';
import { createContext, type ReactNode, use, useMemo, useRef, useState } from 'react';
import { Button, type ButtonProps } from './button';

interface Dialogs {
  /** Takes the place of the dialog that is open, if one is. */
  show: (dialog: ReactNode) => void;
  close: () => void;
}

const DialogContext = createContext<Dialogs | null>(null);

export function useDialogs(): Dialogs {
  return use(DialogContext) as Dialogs;
}

/** Holds the one open dialog, so that it outlives the row or menu that opened it. */
export function DialogHost({ children }: { children: ReactNode }): ReactNode {
  const [dialog, setDialog] = useState<ReactNode>(null);
  const opener = useRef<HTMLElement>(null);
  const dialogs = useMemo<Dialogs>(
    () => ({
      show(next) {
        opener.current ??= document.activeElement as HTMLElement;
        setDialog(next);
      },
      close() {
        const target = opener.current;
        opener.current = null;
        setDialog(null);
        // Until the dialog has gone, it would take the focus back.
        requestAnimationFrame(() => target?.focus());
      },
    }),
    [],
  );
  return (
    <DialogContext value={dialogs}>
      {children}
      {dialog}
    </DialogContext>
  );
}

export function DialogButton({ dialog, ...button }: ButtonProps & { dialog: ReactNode }): ReactNode {
  const { show } = useDialogs();
  return <Button aria-haspopup="dialog" onClick={() => show(dialog)} {...button} />;
}

export function Dialog({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const { close } = useDialogs();
  return (
    <Radix.Root open onOpenChange={close}>
      <Radix.Portal>
        {/* Radix's own overlay adds a style element, which the content security policy refuses. */}
        <div className="scrim">
          <Radix.Content
            className="dialog"
            aria-describedby={undefined}
            onOpenAutoFocus={focusFirstField}
            onInteractOutside={(event) => event.preventDefault()}
          >
            <header>
              <Radix.Title>{title}</Radix.Title>
              <Button look="ghost" icon={X} aria-label="Close" onClick={close} />
            </header>
            {children}
          </Radix.Content>
        </div>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** A dialog that only tells. */
export function ResultDialog({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const { close } = useDialogs();
  return (
    <Dialog title={title}>
      <div className="dialog-body stack">{children}</div>
      <div className="dialog-foot row">
        <Button look="primary" onClick={close}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}

function focusFirstField(event: Event): void {
  const field = (event.target as Element).querySelector<HTMLElement>('.input');
  if (!field) return;
  event.preventDefault();
  field.focus();
}
