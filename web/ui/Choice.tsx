import { useId } from 'react';

interface Props {
  legend: string;
  labels: string[];
  chosen: string | undefined;
  onChoose: (label: string) => void;
}

/** A row of radio buttons that looks like tabs. */
export function Choice({ legend, labels, chosen, onChoose }: Props) {
  const name = useId();
  return (
    <fieldset className="flex rounded-lg bg-sunken p-0.5">
      <legend className="sr-only">{legend}</legend>
      {labels.map((label) => (
        <label
          key={label}
          className="relative grid min-h-7 place-items-center rounded-md px-2.5 text-center leading-tight font-medium text-muted outline-accent has-checked:bg-panel has-checked:text-ink has-checked:shadow has-focus-visible:outline-2"
        >
          <input
            type="radio"
            name={name}
            className="absolute inset-0 size-full cursor-pointer opacity-0"
            checked={label === chosen}
            onChange={() => onChoose(label)}
          />
          {label}
        </label>
      ))}
    </fieldset>
  );
}
