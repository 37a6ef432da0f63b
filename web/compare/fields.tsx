import type { ReactNode } from 'react';

export function Field({ label, children }: { label: string; children: ReactNode }) {
  return (
    <label className="flex max-w-full items-center gap-1.5 whitespace-nowrap text-muted">
      {label}
      {children}
    </label>
  );
}

export function SeedField({
  label,
  seed,
  onChange,
}: {
  label: string;
  seed: number;
  onChange: (seed: number) => void;
}) {
  return (
    <Field label={label}>
      <input
        type="number"
        min={0}
        required
        className="field w-16"
        defaultValue={seed}
        onChange={({ target }) => target.validity.valid && onChange(target.valueAsNumber)}
      />
    </Field>
  );
}
