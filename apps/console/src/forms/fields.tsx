import { WaybillError } from '@waybill/client';
import { type ComponentProps, createContext, type ReactNode, use, useId } from 'react';
import { FieldError } from './form-values';

/** Why the form around a field was last refused. */
export const RefusalContext = createContext<Error | null>(null);

interface FieldProps {
  name: string;
  label: string;
  hint?: ReactNode;
  required?: boolean;
}

function faultOf(refusal: Error | null, name: string): string | undefined {
  if (refusal instanceof FieldError) return refusal.field === name ? refusal.message : undefined;
  return refusal instanceof WaybillError
    ? refusal.problem.errors?.find(({ field }) => field === name)?.message
    : undefined;
}

function useField({ name, label, hint, required }: FieldProps) {
  const id = useId();
  const fault = faultOf(use(RefusalContext), name);
  const control = {
    id,
    name,
    required,
    className: 'input',
    'aria-invalid': fault !== undefined,
    'aria-describedby': `${id}-note`,
  };
  const frame = (input: ReactNode) => (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {input}
      {(fault ?? hint) && (
        <p id={`${id}-note`} role={fault && 'alert'}>
          {fault ?? hint}
        </p>
      )}
    </div>
  );
  return { control, frame };
}

export function TextField({
  label,
  hint,
  suggestions,
  ...input
}: FieldProps & ComponentProps<'input'> & { suggestions?: string[] }): ReactNode {
  const { control, frame } = useField({ label, hint, ...input });
  const list = suggestions && `${control.id}-list`;
  return frame(
    <>
      <input autoComplete="off" list={list} {...input} {...control} />
      {suggestions && (
        <datalist id={list}>
          {suggestions.map((value) => (
            <option key={value} value={value} />
          ))}
        </datalist>
      )}
    </>,
  );
}

/** Takes code unless `spellCheck` is set. */
export function LinesField({ label, hint, ...input }: FieldProps & ComponentProps<'textarea'>): ReactNode {
  const { control, frame } = useField({ label, hint, ...input });
  return frame(<textarea rows={3} spellCheck={false} {...input} {...control} />);
}

export function SelectField({
  label,
  hint,
  options,
  ...input
}: FieldProps & ComponentProps<'select'> & { options: Record<string, string> }): ReactNode {
  const { control, frame } = useField({ label, hint, ...input });
  return frame(
    <select {...input} {...control}>
      {Object.entries(options).map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>,
  );
}

export function CheckField({ label, hint, ...input }: FieldProps & ComponentProps<'input'>): ReactNode {
  return (
    <div className="field">
      <label>
        <input type="checkbox" {...input} />
        {label}
      </label>
      {hint && <p>{hint}</p>}
    </div>
  );
}

export function ReasonField({
  required = true,
  defaultValue,
}: {
  required?: boolean;
  defaultValue?: string;
}): ReactNode {
  return (
    <TextField
      name="reason"
      label={required ? 'Reason' : 'Reason (optional)'}
      hint="Kept in the audit log, with who asked."
      required={required}
      defaultValue={defaultValue}
    />
  );
}

export function Fold({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <details className="fold">
      <summary>{title}</summary>
      <div className="stack">{children}</div>
    </details>
  );
}
