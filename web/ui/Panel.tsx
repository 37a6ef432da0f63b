import { type ReactNode, useId } from 'react';

export function Panel({
  title,
  tools,
  className = '',
  children,
}: {
  title: string;
  tools?: ReactNode;
  className?: string;
  children: ReactNode;
}) {
  const id = useId();
  return (
    <section
      aria-labelledby={id}
      className={`isolate flex min-h-0 min-w-0 flex-col rounded-xl border bg-panel ${className}`}
    >
      <header className="flex min-h-9 flex-wrap items-center gap-x-3 px-3">
        <h2 id={id} className="mr-auto font-semibold">
          {title}
        </h2>
        {tools}
      </header>
      {children}
    </section>
  );
}
