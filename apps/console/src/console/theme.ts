const THEME_ITEM = 'waybill.theme';

export function restoreTheme(): void {
  document.documentElement.dataset.theme = localStorage.getItem(THEME_ITEM) ?? 'system';
}

/** Switching back to what the system has means following the system again. */
export function switchTheme(): void {
  const other = matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark';
  localStorage.setItem(THEME_ITEM, document.documentElement.dataset.theme === other ? 'system' : other);
  restoreTheme();
}
