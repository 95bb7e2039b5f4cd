import copy from 'copy-to-clipboard';
import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button';
import { useToast } from './toast';

/** Not `navigator.clipboard` alone, which a frame or a page on plain HTTP may not use. */
export function useCopy(): (text: string, what: string) => Promise<void> {
  const toast = useToast();
  return async (text, what) => toast((await copy(text)) ? `Copied the ${what}` : 'The browser did not allow copying');
}

export function CopyButton({ text, what }: { text: string; what: string }): ReactNode {
  const copyText = useCopy();
  return <Button look="ghost" icon={Copy} aria-label={`Copy the ${what}`} onClick={() => void copyText(text, what)} />;
}

export function Copyable({ text, what }: { text: string; what: string }): ReactNode {
  return (
    <span className="copyable">
      <code>{text}</code>
      <CopyButton text={text} what={what} />
    </span>
  );
}
