import { QueryClientProvider } from '@tanstack/react-query';
import { type ReactNode, StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { Router } from 'wouter';
import { queryClient } from '../data/query-client';
import '../design/styles/index.css';
import { ToastHost } from '../design/toast';
import { reloadOnNewToken } from '../session/token';

export function mount(base: string, app: ReactNode): void {
  reloadOnNewToken();
  createRoot(document.getElementById('root') as HTMLElement).render(
    <StrictMode>
      <QueryClientProvider client={queryClient}>
        <ToastHost>
          <Router base={base}>{app}</Router>
        </ToastHost>
      </QueryClientProvider>
    </StrictMode>,
  );
}
