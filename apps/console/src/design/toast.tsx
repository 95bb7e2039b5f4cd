import * as Radix from '@radix-ui/react-toast';
import { createContext, type ReactNode, use, useCallback, useState } from 'react';

type Toast = (text: string) => void;

const ToastContext = createContext<Toast | null>(null);

export function useToast(): Toast {
  return use(ToastContext) as Toast;
}

export function ToastHost({ children }: { children: ReactNode }): ReactNode {
  const [latest, setLatest] = useState({ text: '', serial: 0 });
  const toast = useCallback((text: string) => setLatest(({ serial }) => ({ text, serial: serial + 1 })), []);
  return (
    <Radix.Provider duration={4000}>
      <ToastContext value={toast}>{children}</ToastContext>
      {latest.text && (
        <Radix.Root key={latest.serial} className="toast">
          <Radix.Description>{latest.text}</Radix.Description>
        </Radix.Root>
      )}
      <Radix.Viewport className="toasts" />
    </Radix.Provider>
  );
}
