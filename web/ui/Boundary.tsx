import { Component, type ReactNode } from 'react';
import { Button } from './Button.tsx';

/** Keeps a part's failure from the rest of the page. */
export class Boundary extends Component<{ name: string; children: ReactNode }, { error?: string }> {
  override state: { error?: string } = {};

  static getDerivedStateFromError = (error: unknown) => ({
    error: error instanceof Error ? error.message : String(error),
  });

  override render() {
    if (this.state.error === undefined) return this.props.children;
    return (
      <div role="alert" className="flex flex-wrap items-center gap-3 rounded-xl border bg-panel p-3">
        <p className="min-w-0 flex-1 wrap-anywhere">
          {this.props.name} could not be shown. <span className="text-muted">{this.state.error}</span>
        </p>
        <Button onClick={() => this.setState({ error: undefined })}>Try again</Button>
      </div>
    );
  }
}
